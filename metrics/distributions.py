"""scipy's special functions, without the tools that importing them would load.

scipy reads every name in numpy as it loads. That would import numpy's Fortran compiler and test tools, which
take longer than a small score does. They get stand-ins here, which load them only if somebody uses them.
"""

from importlib import import_module
from types import ModuleType

import numpy as np


class _OnFirstUse(ModuleType):
    def __getattr__(self, name: str) -> object:
        return getattr(import_module(self.__name__), name)


for _tool in ("f2py", "testing"):
    vars(np).setdefault(_tool, _OnFirstUse(f"numpy.{_tool}"))

special = import_module("scipy.special")
