"""What stays in Lua, as Python sees it. Fields, methods and pages are looked up there."""

import base64
import functools
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ._host import Kept, host
from .errors import HaloError


@functools.lru_cache(256)
def compiled(source: str) -> "Object":
    function: Object = host.invoke(b"_python.compile", (source,))[0]
    return function


def lua(source: str, *arguments: Any) -> Any:
    """Runs Lua, as statements or an expression, and gives its results. It has the arguments as `...`."""
    return host.call(compiled(source), *arguments)


def picture(what: Any, options: dict[str, Any]) -> bytes:
    """A plot, as PNG."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "plot.png")
        lua("halo.plot(...)", what, {**options, "file": path})
        return path.read_bytes()


class _Page:
    """A docstring that is halo's help on the instance."""

    def __init__(self, of_class: str | None) -> None:
        self.of_class = of_class

    def __get__(self, instance: Any, owner: type) -> Any:
        return self.of_class if instance is None else lua("_python.help(...)", instance)


class Object(Kept, serves=""):
    """One of halo's objects or functions, such as a fit. Keywords of a call become its last argument, a table."""

    __doc__ = _Page(__doc__)

    def __init_subclass__(cls, serves: str | None = None) -> None:
        super().__init_subclass__(serves)
        cls.__doc__ = _Page(cls.__doc__)  # type: ignore[assignment]

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return host.call(self, *arguments, options) if options else host.call(self, *arguments)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        try:
            value, is_method = lua("_python.get(...)", self, name)
        except HaloError as error:
            raise AttributeError(str(error)) from None
        if value is None and name not in dir(self):
            raise AttributeError(f"there is no {name!r} in {str(self).splitlines()[0]}")
        if isinstance(value, np.ndarray):
            value.flags.writeable = False  # a change to this copy would be lost
        return _Method(value, self) if is_method else value

    def __setattr__(self, name: str, value: Any) -> None:
        lua("local object, name, value = ...; object[name] = value", self, name, value)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *lua("_python.names(...)", self)]

    def __len__(self) -> int:
        return int(lua("#...", self))

    def __bool__(self) -> bool:
        return True

    def __getitem__(self, index: int | slice | str) -> Any:
        """Positions count from 0."""
        if isinstance(index, str):
            return getattr(self, index)
        position = range(1, len(self) + 1)[index]
        if isinstance(position, range):
            return [self[k - 1] for k in position]
        value = lua("(...)[select(2, ...)]", self, position)
        if value is None:
            raise TypeError("it is no list")
        return value

    def __iter__(self) -> Iterator[Any]:
        return (self[k] for k in range(len(self)))

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return str(lua("tostring(...)", self))

    def __reduce__(self) -> Any:
        raise TypeError("only a data set, a grid and a Model can be pickled; expected plain values, as fit.totable()")

    def _repr_html_(self) -> str:
        text: str = lua("_python.html(...)", self)
        try:
            png = base64.b64encode(picture(self, {})).decode()
        except HaloError:  # it has no plot, or there is no gnuplot
            return text
        return f'{text}<img width="640" src="data:image/png;base64,{png}">'


class _Method:
    __doc__ = property(lambda self: self.function.__doc__)

    def __init__(self, function: Object, owner: Object) -> None:
        self.function, self.owner = function, owner

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return self.function(self.owner, *arguments, **options)


class Device(Object, serves="halo.Device"):
    """A device. The buffers that it makes stay on it."""

    _holds_buffers = True


class Buffer(Object, serves="halo.Buffer"):
    """An array that stays on its device, as do the results of calls that take one. `np.asarray` copies it out."""

    _holds_buffers = True
    __array_priority__ = 1

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(host.invoke(b"_python.contents", (self,))[0], dtype)

    def __neg__(self) -> Any:
        return lua("-...", self)


def _operator(formula: str) -> Callable[[Buffer, Any], Any]:
    return lambda a, b: lua(f"local a, b = ...; return {formula}", a, b)


for _name, _sign in {
    "add": "+",
    "sub": "-",
    "mul": "*",
    "truediv": "/",
    "floordiv": "//",
    "mod": "%",
    "pow": "^",
}.items():
    setattr(Buffer, f"__{_name}__", _operator(f"a {_sign} b"))
    setattr(Buffer, f"__r{_name}__", _operator(f"b {_sign} a"))


class _Points(Object):
    _maker: ClassVar[str]

    def __new__(cls, fields: dict[str, Any] | None = None, /, **more: Any) -> Any:
        return lua(cls._maker, {**(fields or {}), **more})

    def __reduce__(self) -> Any:
        return type(self), (lua("_python.fields(...)", self),)


class Grid(_Points, serves="halo.Grid"):
    """Points and their resolution: Grid(q=q, dq=dq). See halosas.help("GridFields")."""

    _maker = "halo.grid(...)"


class Data(_Points, serves="halo.Data"):
    """A data set: Data(q=q, I=I, dI=dI). See halosas.help("DataFields")."""

    _maker = "halo.data(...)"


class _Fitter(Object):
    """Takes `data` and `model` by position too, and a tuple (start, min, max) for a free value."""

    def __call__(self, data: Any = None, model: Any = None, **spec: Any) -> Any:
        spec = {**data, **spec} if isinstance(data, dict) else {"data": data, **spec}
        return host.call(self, _with_ranges(spec if model is None else {**spec, "model": model}))


def _with_ranges(spec: dict[str, Any]) -> dict[str, Any]:
    spec = dict(spec)
    if isinstance(spec.get("free"), (list, tuple, set)):
        spec["free"] = dict.fromkeys(spec["free"])
    if isinstance(spec.get("free"), dict):
        spec["free"] = {name: _range_of(name, given) for name, given in spec["free"].items()}
    if isinstance(spec.get("parts"), (list, tuple)):
        spec["parts"] = [_with_ranges(part) for part in spec["parts"]]
    return spec


def _range_of(name: str, given: Any) -> Any:
    if not isinstance(given, (list, tuple)):
        return {} if given is None else given
    if len(given) != 3:
        raise ValueError(f"{name} is {given}; expected (start, min, max), with None for any of them")
    return dict(zip(("start", "min", "max"), given, strict=True))


class _Plotter(Object):
    """In a notebook, a plot with no `file` is a picture."""

    def __call__(self, what: Any, options: dict[str, Any] | None = None, **more: Any) -> None:
        options = {**(options or {}), **more}
        shell = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()
        if "file" in options or not hasattr(shell, "kernel"):
            host.call(self, what, options)
        else:
            display = sys.modules["IPython.display"]
            display.display(display.Image(picture(what, options), width=640))


_SPECIAL: dict[str, type[Object]] = {"fit": _Fitter, "fit_all": _Fitter, "problem": _Fitter, "plot": _Plotter}


def public(name: str) -> Any:
    """The field of Lua's `halo`, or None."""
    value = lua("halo[...]", name)
    if name in _SPECIAL:
        object.__setattr__(value, "__class__", _SPECIAL[name])
    return value
