import subprocess
import sys

SCRIPT = """
import sys
import numpy as np
from metrics.distributions import special
print(special.ndtri(0.5), "numpy.testing" in sys.modules, "numpy.f2py" in sys.modules)
np.testing.assert_equal(1, 1)
print(np.testing is sys.modules["numpy.testing"])
"""


def test_numpys_tools_load_only_when_they_are_used():
    printed = subprocess.check_output([sys.executable, "-c", SCRIPT], text=True)
    assert printed.split() == ["0.0", "False", "False", "True"]
