"""halo.h, as ctypes has it."""

import ctypes as c
from typing import Any

from _halosas_files import FOLDER, offer_driver

EINVAL, ERANGE, ENOMEM, EIO, EDEVICE, ENUMERIC, ESCRIPT, ECANCELLED = range(1, 9)
NIL, BOOLEAN, NUMBER, STRING, ARRAY, MEMORY, TABLE, CALLBACK, OBJECT = range(9)
INTEGER, LIST = 1, 2


class Error(c.Structure):
    _fields_ = (("status", c.c_int), ("message", c.c_char * 2048))


class Value(c.Structure):
    pass


class Entry(c.Structure):
    pass


Callback = c.CFUNCTYPE(c.c_int, c.c_void_p, c.c_void_p, c.POINTER(Value), c.c_size_t, c.POINTER(Error))
Listener = c.CFUNCTYPE(None, c.c_void_p, c.c_char_p)
Writer = c.CFUNCTYPE(None, c.c_void_p, c.c_void_p, c.c_size_t)

Value._fields_ = (
    ("type", c.c_int), ("flags", c.c_uint), ("number", c.c_double), ("integer", c.c_int64), ("count", c.c_size_t),
    ("text", c.POINTER(c.c_char)), ("entries", c.POINTER(Entry)), ("dtype", c.c_char_p), ("axes", c.c_size_t),
    ("shape", c.c_size_t * 8), ("data", c.c_void_p), ("handle", c.c_void_p), ("offset", c.c_size_t),
    ("callback", Callback), ("reserved", c.c_void_p * 2),
)  # fmt: skip
Entry._fields_ = (("name", c.c_char_p), ("value", Value))


class Options(c.Structure):
    _fields_ = (
        ("size", c.c_size_t), ("warn", Listener), ("user", c.c_void_p), ("output", Writer),
        ("memory_limit", c.c_size_t), ("queue", c.c_void_p), ("share_buffers", c.c_int), ("sandbox", c.c_int),
        ("notice", Listener), ("model_path", c.c_char_p), ("sigint_cancels", c.c_int),
    )  # fmt: skip


offer_driver()
lib = c.CDLL(str(FOLDER / "libhalo.so"))
_P, _TEXT, _SIZE = c.c_void_p, c.c_char_p, c.c_size_t
_ARGUMENTS: dict[str, tuple[Any, ...]] = {
    "host_new": (_P, _P, _P),
    "host_run": (_P, _TEXT, _TEXT, _P),
    "host_call": (_P, _TEXT, _P, _SIZE, _P, _SIZE, _P),
    "host_keep": (_P, Value, _P),
    "host_release": (_P, Value, _P),
    "host_return": (_P, Value, _P),
    "host_resume": (_P,),
    "host_traceback": (_P,),
    "curve_new": (_P, _TEXT, Value, Value, _P, _P),
    "curve_set": (_P, _TEXT, Value, _P),
    "curve_reset": (_P,),
    "curve_set_grid": (_P, Value, _P),
    "curve_eval": (_P, _P, _SIZE, _P),
    "curve_moments": (_P, c.c_uint, _P, _P, _SIZE, _P, _P),
    "curve_free": (_P,),
}
for _name, _types in _ARGUMENTS.items():
    getattr(lib, "halo_" + _name).argtypes = _types
lib.halo_host_traceback.restype = _TEXT
