"""What halo raises. Each is also the built-in exception that Python would raise."""


class HaloError(Exception):
    """A failure in halo. `lua_traceback` says where in Lua it arose."""

    lua_traceback = ""


class InputError(HaloError, ValueError):
    """A value is wrong, or past a stated limit."""


class FileError(HaloError, OSError):
    """A file cannot be read or written."""


class OutOfMemoryError(HaloError, MemoryError):
    """The host or the device has no more memory."""


class DeviceError(HaloError, RuntimeError):
    """OpenCL failed, or no device suits."""


class ConvergenceError(HaloError, ArithmeticError):
    """A solver or an integral did not converge."""


class HaloWarning(UserWarning):
    """Something to distrust in a result."""
