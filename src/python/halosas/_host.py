"""The process's one host. Threads take turns at it."""

import codecs
import ctypes as c
import itertools
import logging
import os
import sys
import threading
import warnings
from collections.abc import Callable, Sequence
from typing import Any

from . import _c, errors
from ._c import lib
from ._values import Handle, Writer, read

_ERRORS: dict[int, type[errors.HaloError]] = {
    _c.EINVAL: errors.InputError,
    _c.ERANGE: errors.InputError,
    _c.ENOMEM: errors.OutOfMemoryError,
    _c.EIO: errors.FileError,
    _c.EDEVICE: errors.DeviceError,
    _c.ENUMERIC: errors.ConvergenceError,
}
_MOST_RESULTS = 8

log = logging.getLogger("halosas")


class Kept(Handle):
    """Lua keeps its object for as long as this lives. A subclass may serve one class of Lua's."""

    def __init_subclass__(cls, serves: str | None = None) -> None:
        if serves is not None:
            _classes[serves] = cls

    def __del__(self) -> None:
        host.released.append(self._handle)  # the collector may run anywhere, so the next call releases it


_classes: dict[str, type[Kept]] = {}


class Host:
    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.released: list[int] = []
        self.closed: list[c.c_void_p] = []  # curves
        self.warnings: list[str] = []
        self.pointer, self._error = c.c_void_p(), _c.Error()
        self.error = c.addressof(self._error)
        self._functions: dict[int, Callable[..., Any]] = {}
        self._numbers = itertools.count()
        self._raised: BaseException | None = None
        self._callback = _c.Callback(self._answer)
        decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._options = _c.Options(
            size=c.sizeof(_c.Options),
            warn=_c.Listener(lambda _, text: self.warnings.append(text.decode(errors="replace"))),
            notice=_c.Listener(lambda _, text: log.info("%s", text.decode(errors="replace"))),
            output=_c.Writer(lambda _, text, length: print(decode(c.string_at(text, length)), end="")),
            sigint_cancels=True,
        )
        self.check(lib.halo_host_new(c.byref(self._options), c.byref(self.pointer), self.error))
        self.check(lib.halo_host_run(self.pointer, b'_python = require "halo.python"', b"halosas", self.error))
        os.register_at_fork(
            before=self.lock.acquire, after_in_parent=self.lock.release, after_in_child=self.lock.release
        )

    def check(self, status: int) -> None:
        """Raises for a status: what a Python function raised within halo, if one did."""
        raised, self._raised = self._raised, None
        if not status:
            return
        if self.pointer and lib.halo_host_resume(self.pointer):
            raise KeyboardInterrupt
        if raised:
            raise raised
        error = _ERRORS.get(status, errors.HaloError)(self._error.message.decode(errors="replace"))
        error.lua_traceback = lib.halo_host_traceback(self.pointer).decode(errors="replace") if self.pointer else ""
        raise error

    def begin(self) -> None:
        """Ctrl-C may have left the host cancelled."""
        lib.halo_host_resume(self.pointer)
        while self.released:
            lib.halo_host_release(self.pointer, _c.Value(_c.OBJECT, handle=self.released.pop()), None)
        while self.closed:
            lib.halo_curve_free(self.closed.pop())

    def value_of(self, value: Any) -> tuple[_c.Value, Writer]:
        """The second keeps the first valid."""
        writer = Writer(self._wrap)
        return writer.write(_c.Value(), value), writer

    def invoke(self, name: bytes | None, arguments: Sequence[Any], count: int = 1) -> list[Any]:
        """The results of a function of that name. With no name, the first argument is called."""
        with self.lock:
            writer, values = Writer(self._wrap), (_c.Value * len(arguments))()
            for out, argument in zip(values, arguments, strict=True):
                writer.write(out, argument)
            results = (_c.Value * (count if name else 1 + _MOST_RESULTS))()
            path = name or (b"_python.call_boxed" if writer.holds_buffers else b"_python.call")
            try:
                self.begin()
                self.check(
                    lib.halo_host_call(self.pointer, path, values, len(values), results, len(results), self.error)
                )
                return self._read(results[:] if name else results[1 : 1 + results[0].integer])
            finally:
                if self.warnings:
                    self.pass_warnings()

    def call(self, function: Any, *arguments: Any) -> Any:
        """Its result, a tuple of several, or None."""
        results = self.invoke(None, (function, *arguments))
        return results[0] if len(results) == 1 else tuple(results) or None

    def pass_warnings(self) -> None:
        said, self.warnings = self.warnings, []
        frame, level = sys._getframe(), 1
        while frame.f_back and frame.f_globals.get("__package__") == __package__:
            frame, level = frame.f_back, level + 1
        for message in said:
            warnings.warn(message, errors.HaloWarning, stacklevel=level)

    def _read(self, values: list[_c.Value]) -> list[Any]:
        made: list[Kept] = []

        def keep(value: _c.Value) -> Kept:
            self.check(lib.halo_host_keep(self.pointer, value, self.error))
            made.append(object.__new__(_classes[""]))
            vars(made[-1])["_handle"] = value.handle
            return made[-1]

        copies = [read(value, keep) for value in values]
        for kept, name in zip(made, self.invoke(b"_python.classes", [made])[0] if made else (), strict=True):
            object.__setattr__(kept, "__class__", _classes.get(name, _classes[""]))
        return copies

    def _wrap(self, function: Callable[..., Any]) -> Handle:
        number = next(self._numbers)
        self._functions[number] = function
        wrapped, forgotten = self.invoke(b"_python.wrap", (self._callback, number), 2)
        for gone in forgotten:
            del self._functions[gone]
        assert isinstance(wrapped, Handle)
        return wrapped

    def _answer(self, _host: int, _user: int, values: Any, count: int, error: Any) -> int:
        try:
            number, *arguments = self._read(values[:count])
            results = self._functions[number](*arguments)
            for result in results if isinstance(results, tuple) else (results,):
                value, _alive = self.value_of(result)
                self.check(lib.halo_host_return(self.pointer, value, self.error))
        except BaseException as raised:
            self._raised = raised
            error.contents.message = f"{type(raised).__name__}: {raised}".encode(errors="replace")[:2000]
            return _c.ESCRIPT if isinstance(raised, Exception) else _c.ECANCELLED
        return 0


host = Host()
