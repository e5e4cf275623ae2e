"""halo from Python: small-angle scattering, and all else that its Lua offers, with NumPy arrays in and out.

    import halosas as halo
    fit = halo.fit(halo.load("run.dat"), "cylinder", free={"radius": (20, 5, 100), "length": None})

Any function of Lua's `halo` is one of this module. `halo.help()` lists them.
"""

from typing import Any

from . import _objects, _plugins
from ._model import Model
from ._objects import Buffer, Data, Grid, Object, lua
from ._sasmodels import use_in_sasmodels
from ._values import Table
from .errors import ConvergenceError, DeviceError, FileError, HaloError, HaloWarning, InputError, OutOfMemoryError

__all__ = [
    "Buffer", "ConvergenceError", "Data", "DeviceError", "FileError", "Grid", "HaloError", "HaloWarning", "InputError",
    "Model", "Object", "OutOfMemoryError", "Table", "lua", "use_in_sasmodels",
]  # fmt: skip
__version__: str = lua("halo.version")

_plugins.install()


def __getattr__(name: str) -> Any:
    value = None if name.startswith("_") else _objects.public(name)
    if value is None:
        raise AttributeError(f"halosas has no {name!r}", name=name)
    globals()[name] = value
    return value


def __dir__() -> list[str]:
    return [*__all__, *lua("_python.names(halo)")]
