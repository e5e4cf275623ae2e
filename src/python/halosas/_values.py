"""Values, between Python and halo.h."""

import ctypes as c
import os
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from . import _c

_DTYPES = {
    name.encode(): np.dtype(code)
    for name, code in zip(
        ("f16", "f32", "f64", "c64", "c128", "i32", "u32", "i64", "u8", "i8", "u16", "i16"),
        ("f2", "f4", "f8", "c8", "c16", "i4", "u4", "i8", "u1", "i1", "u2", "i2"),
        strict=True,
    )
}
_NAMES = {dtype: name for name, dtype in _DTYPES.items()}
_DEEPEST = 16


class Table(dict[Any, Any]):
    """A table of Lua's. A field is also an attribute: `fit.best.radius` is `fit.best["radius"]`."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"there is no {name!r}; expected one of {list(self)}") from None

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *(key for key in self if isinstance(key, str))]

    def __eq__(self, other: object) -> bool:
        """Lua cannot tell an empty table from an empty list."""
        return not self if isinstance(other, list) and not other else super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other


class Handle:
    """What stays in Lua."""

    _handle: int
    _holds_buffers = False


class Writer:
    """Fills values, and keeps alive what they point to."""

    def __init__(self, wrap: Callable[[Callable[..., Any]], Handle]) -> None:
        self.wrap = wrap
        self.alive: list[Any] = []
        self.holds_buffers = False

    def write(self, out: _c.Value, value: Any, depth: int = 0) -> _c.Value:
        if isinstance(value, float):
            out.type, out.number = _c.NUMBER, value
        elif isinstance(value, Handle):
            out.type, out.handle = _c.OBJECT, value._handle
            self.holds_buffers |= value._holds_buffers
            self.alive.append(value)
        elif isinstance(value, (bool, np.bool_)):
            out.type, out.number = _c.BOOLEAN, bool(value)
        elif isinstance(value, int):
            out.type, out.flags, out.number, out.integer = _c.NUMBER, _c.INTEGER, value, value
        elif isinstance(value, (dict, Mapping)):
            self._write_table(out, [(_key(key), item) for key, item in value.items()], depth)
        elif isinstance(value, (str, bytes, os.PathLike)):
            text = value.encode(errors="surrogateescape") if isinstance(value, str) else os.fsencode(value)
            out.type, out.count, out.text = _c.STRING, len(text), c.create_string_buffer(text)
        elif isinstance(value, (list, tuple, range)):
            self._write_table(out, [(None, item) for item in value], depth)
        elif isinstance(value, _c.Callback):
            out.type, out.callback = _c.CALLBACK, value
        elif hasattr(value, "__array__"):
            self._write_array(out, value)
        elif callable(value):
            self.write(out, self.wrap(value))
        elif value is not None:
            raise TypeError(f"halo cannot take a {type(value).__name__}")
        return out

    def _write_table(self, out: _c.Value, items: list[tuple[bytes | None, Any]], depth: int) -> None:
        if depth > _DEEPEST:
            raise ValueError(f"lists and dicts lie within each other more than {_DEEPEST} deep")
        entries = (_c.Entry * len(items))()
        for entry, (name, item) in zip(entries, items, strict=True):
            entry.name = name
            self.write(entry.value, item, depth + 1)
        out.type, out.count, out.entries = _c.TABLE, len(items), entries

    def _write_array(self, out: _c.Value, value: Any) -> None:
        if isinstance(value, np.ma.MaskedArray) and value.mask.any():
            raise ValueError("halo would not see an array's mask; expected its .compressed(), or a data set's mask()")
        array = np.asarray(value)
        if array.ndim == 0 or array.dtype.kind in "OUS":
            self.write(out, array.tolist(), _DEEPEST - 2)
            return
        holding = (dtype for dtype in ("u1", "i4", "i8", "f4", "f8", "c16") if np.can_cast(array.dtype, dtype))
        dtype = array.dtype if array.dtype in _NAMES else next(holding, None)
        if dtype is None or array.ndim > len(out.shape):
            raise TypeError(f"halo cannot take an array of {array.dtype} with {array.ndim} axes")
        array = np.ascontiguousarray(array, dtype)
        self.alive.append(array)
        out.type, out.dtype, out.data = _c.ARRAY, _NAMES[array.dtype], array.ctypes.data
        out.count, out.axes, out.shape = array.size, array.ndim, array.shape


def _key(key: Any) -> bytes:
    if not isinstance(key, str) or "\0" in key:
        raise TypeError(f"a dict has the key {key!r}; expected names")
    return key.encode()


def read(value: _c.Value, keep: Callable[[_c.Value], Any]) -> Any:
    """A copy of a value. `keep` takes those that stay in Lua."""
    kind = value.type
    if kind == _c.NUMBER:
        return value.integer if value.flags & _c.INTEGER else value.number
    if kind == _c.ARRAY:
        array = np.empty(value.shape[: value.axes], _DTYPES[value.dtype])
        c.memmove(array.ctypes.data, value.data, array.nbytes)
        if value.flags & _c.LIST:
            return array.astype(int if value.flags & _c.INTEGER else float).tolist()
        return array
    if kind == _c.STRING:
        return c.string_at(value.text, value.count).decode(errors="surrogateescape")
    if kind == _c.TABLE:
        entries = value.entries[: value.count] if value.count else []
        if entries and entries[-1].name is None:
            return [read(entry.value, keep) for entry in entries]
        return Table((k if e.name is None else e.name.decode(), read(e.value, keep)) for k, e in enumerate(entries))
    return keep(value) if kind == _c.OBJECT else bool(value.number) if kind == _c.BOOLEAN else None
