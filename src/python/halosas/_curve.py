"""A halo_curve, which is told only what has changed since its last call."""

import ctypes as c
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _c
from ._c import lib
from ._host import host, log

Array = NDArray[np.float64]
# Doubles are kept as bytes, which compare quickly.
Settings = dict[str, float | str | bytes]


def plain(settings: Settings) -> dict[str, Any]:
    return {name: np.frombuffer(value) if isinstance(value, bytes) else value for name, value in settings.items()}


class Curve:
    """The caller holds the host's lock."""

    def __init__(self, expression: str, options: dict[str, Any]) -> None:
        self.pointer = c.c_void_p()
        self.grid: Settings = {}
        self.settings: Settings = {}
        self.out, self.address = np.empty(0), 0
        self.number, self.doubles = _c.Value(_c.NUMBER), _c.Value(_c.ARRAY, dtype=b"f64", axes=1)
        grid, chosen = host.value_of({"q": [1.0]}), host.value_of(options)
        host.begin()
        host.check(
            lib.halo_curve_new(host.pointer, expression.encode(), grid[0], chosen[0], c.byref(self.pointer), host.error)
        )

    def __del__(self) -> None:
        host.closed.append(self.pointer)

    def move(self, grid: Settings, settings: Settings) -> None:
        host.begin()
        if grid is not self.grid and grid != self.grid:
            fields = plain(grid)
            value, _alive = host.value_of(fields)
            host.check(lib.halo_curve_set_grid(self.pointer, value, host.error))
            self.out = np.empty_like(next(iter(fields.values())))
            self.address = self.out.ctypes.data
        self.grid, last, self.settings = grid, self.settings, {}
        if not last or not last.keys() <= settings.keys():
            lib.halo_curve_reset(self.pointer)
            last = {}
        for name, given in settings.items():
            if last.get(name) != given:
                self._set(name, given)
        self.settings = settings

    def _set(self, name: str, given: float | str | bytes) -> None:
        if isinstance(given, float):
            value, value.number = self.number, given
        elif isinstance(given, bytes):
            value = self.doubles
            value.data, value.count = c.cast(c.c_char_p(given), c.c_void_p), len(given) // 8
        else:
            value, _alive = host.value_of(given)
        if status := lib.halo_curve_set(self.pointer, name.encode(), value, host.error):
            host.check(status)

    def _finish(self, status: int) -> None:
        while host.warnings:  # of settings that do nothing, which sasmodels always gives
            log.info("%s", host.warnings.pop(0))
        host.check(status)

    def intensity(self) -> Array:
        if (status := lib.halo_curve_eval(self.pointer, self.address, len(self.out), host.error)) or host.warnings:
            self._finish(status)
        return self.out.copy()

    def moments(self, radius_mode: int, with_mean: bool) -> tuple[Array | None, Array, list[float]]:
        """The means of F and of its square; and those of the volume, the shell's volume and the radius."""
        mean, volumes = np.empty_like(self.out) if with_mean else None, (c.c_double * 3)()
        self._finish(
            lib.halo_curve_moments(
                self.pointer, radius_mode, None if mean is None else mean.ctypes.data, self.address, len(self.out),
                volumes, host.error,
            )
        )  # fmt: skip
        return mean, self.out.copy(), list(volumes)
