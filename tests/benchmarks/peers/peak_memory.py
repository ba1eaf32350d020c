"""Run a command, then print its peak memory in bytes: 0 on Windows, which does not tell."""

import subprocess
import sys

subprocess.run(sys.argv[1:], check=True)
if sys.platform == "win32":
    print(0)
else:
    import resource

    print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024))
