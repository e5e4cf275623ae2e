"""halo as an engine of sasmodels: its KernelModel and Kernel. Resolution and distributions stay with sasmodels."""

import functools
import math
import sys
import warnings
from collections import OrderedDict
from typing import Any

import numpy as np

from ._curve import Array, Curve, Settings, plain
from ._host import host, log
from ._model import Model
from ._objects import Grid, lua
from .errors import ConvergenceError, HaloWarning, InputError

_SPIN = ("up_frac_i", "up_frac_f", "up_theta", "up_phi")


def _essence(info: Any) -> list[Any]:
    functions = (info.Iq, info.Fq, info.Iqxy, info.Iqac, info.Iqabc, info.form_volume, info.shell_volume)
    return [info.filename, info.source, info.c_code, info.valid, info.translation, info.radius_effective, *functions]


def _expression_of(info: Any) -> str | None:
    """halo's name for one of sasmodels' own models, or for P@S of two; None for any other, or one that was edited."""
    from sasmodels import core

    if info.composition:
        kind, parts = info.composition
        names = [_expression_of(part) for part in parts] if kind == "product" else [None]
        return None if None in names else "@".join(map(str, names))
    is_built_in = info.id in _built_in() and _essence(info) == _essence(core.load_model_info(info.id))
    return str(info.id) if is_built_in else None


@functools.cache
def _built_in() -> set[str]:
    from sasmodels import core

    return set(core.list_models()) & set(lua("halo.models()"))


class KernelModel:
    dtype = np.dtype(float)

    def __init__(self, info: Any, expression: str, options: dict[str, Any]) -> None:
        self.info, self.expression, self.options = info, expression, options
        table = info.parameters
        rows = table.call_parameters[: 2 + table.npars]
        self.names = [p.id for p in rows]
        self.angles = [p.id for p in rows if p.type == "orientation"]
        self.slds = [p.id for p in rows if p.type == "sld"]
        self.dispersed = [(k - 2, p.id, p.type == "orientation") for k, p in enumerate(rows) if p.polydisperse]
        self.first_point = table.nvalues

    def __reduce__(self) -> Any:
        return KernelModel, (self.info, self.expression, self.options)

    @functools.cached_property
    def curve(self) -> Curve:
        return Curve(self.expression, self.options)

    @functools.cached_property
    def model(self) -> Model:
        return Model(self.expression, self.options)

    def make_kernel(self, q_vectors: list[Array]) -> "Kernel":
        return Kernel(self, q_vectors)

    def release(self) -> None:
        pass


class Kernel:
    dtype = np.dtype(float)

    def __init__(self, model: KernelModel, q_vectors: list[Array]) -> None:
        self.model, self.info, self.q = model, model.info, q_vectors
        self.dim = "2d" if len(q_vectors) == 2 else "1d"
        vectors = [np.asarray(q, float) for q in q_vectors]
        fields = {"qx": vectors[0], "qy": vectors[1]} if self.dim == "2d" else {"q": abs(vectors[0])}
        self.grid: Settings = {name: values.tobytes() for name, values in fields.items()}
        self.count = vectors[0].size

    def _settings(self, details: Any, values: Array, magnetic: bool) -> Settings:
        model, planar = self.model, self.dim == "2d"
        settings: Settings = dict(zip(model.names, values[: len(model.names)].tolist(), strict=True))
        if model.dispersed:
            offsets, lengths = details.offset.tolist(), details.length.tolist()
        for k, name, is_angle in model.dispersed:
            start = model.first_point + offsets[k]
            if lengths[k] == 1 and not is_angle:
                settings[name] = values.item(start)
            elif not is_angle or (planar and (lengths[k] != 1 or values[start] != 0)):
                weights = start + int(details.num_weights)
                settings[name + "_pd_type"] = "array"
                settings[name + "_pd_values"] = values[start : start + lengths[k]].astype(float).tobytes()
                settings[name + "_pd_weights"] = values[weights : weights + lengths[k]].astype(float).tobytes()
        if magnetic and planar:
            rest = values[len(model.names) : model.first_point].tolist()
            settings.update(zip(_SPIN, rest, strict=False))
            for name, x, y, z in zip(model.slds, rest[4::3], rest[5::3], rest[6::3], strict=True):
                settings[name + "_M0"] = math.hypot(x, y, z)
                settings[name + "_mtheta"] = math.degrees(math.atan2(math.hypot(x, y), z))
                settings[name + "_mphi"] = math.degrees(math.atan2(y, x))
        return settings

    def Iq(self, call_details: Any, values: Array, cutoff: float, magnetic: bool) -> Array:
        """Values that have no curve give NaN, from which a fit steps back."""
        settings = self._settings(call_details, values, magnetic)
        if self.info.composition:
            self.results = functools.partial(self._parts, settings)
        with host.lock:
            curve = self.model.curve
            try:
                curve.move(self.grid, settings)
                return curve.intensity()
            except (InputError, ConvergenceError) as error:
                return self._nothing(error)

    __call__ = Iq

    def Fq(
        self, call_details: Any, values: Array, cutoff: float, magnetic: bool, radius_effective_mode: int = 0
    ) -> Any:
        settings, with_mean = self._settings(call_details, values, magnetic), self.info.have_Fq and self.dim == "1d"
        with host.lock:
            curve = self.model.curve
            try:
                curve.move(self.grid, settings)
                mode = int(radius_effective_mode) if self.info.radius_effective_modes else 0
                mean, square, (volume, shell, radius) = curve.moments(mode, with_mean)
            except (InputError, ConvergenceError) as error:
                return self._nothing(error) if with_mean else None, self._nothing(error), math.nan, math.nan, math.nan
        return mean, square, radius, shell, volume / shell if shell else 1.0

    def _nothing(self, error: Exception) -> Array:
        if self.count:
            log.warning("%s gives NaN: %s", self.model.expression, error)
        return np.full(self.count, math.nan)

    def _parts(self, settings: Settings) -> OrderedDict[str, Any]:
        """What SasView plots beside P@S."""
        with host.lock, warnings.catch_warnings():
            warnings.simplefilter("ignore", HaloWarning)
            try:
                parts = self.model.model.parts(Grid(plain(self.grid)), plain(settings))
            except (InputError, ConvergenceError):
                return OrderedDict()
        results: OrderedDict[str, Any] = OrderedDict({"P(Q)": (self.q, parts.P), "volume": parts.shell_volume})
        results["volume_ratio"] = parts.volume / parts.shell_volume
        results["radius_effective"], results["S(Q)"] = parts.radius_effective, (self.q, parts.S)
        if settings.get("structure_factor_mode"):
            results["beta(Q)"], results["S_eff(Q)"] = (self.q, parts.beta), (self.q, 1 + parts.beta * (parts.S - 1))
        return results

    def release(self) -> None:
        pass


def use_in_sasmodels(device: Any = "cpu", **options: Any) -> None:
    """From now on sasmodels, and so bumps and SasView, compute their built-in models with halo.

    The options are those of `Model`. Plug-ins and edited models stay with sasmodels' own engines.
    """
    from sasmodels import core

    original = getattr(core.build_model, "__wrapped__", core.build_model)
    Model("sphere", options, device=device)  # a wrong option fails here

    @functools.wraps(original)
    def build_model(model_info: Any, *arguments: Any, **keywords: Any) -> Any:
        expression = _expression_of(model_info)
        model = expression and KernelModel(model_info, expression, {**options, "device": device})
        if model and set(model.names) <= {row.name for row in model.model.parameters}:
            return model
        return original(model_info, *arguments, **keywords)

    for name, module in list(sys.modules.items()):  # some have it under their own name
        if (
            (name == "__main__" or name.startswith("sasmodels"))
            and vars(module).get("build_model") is core.build_model
            and module is not core
        ):
            vars(module)["build_model"] = build_model
    core.build_model = build_model
    for kind in getattr(sys.modules.get("sasmodels.sasview_model"), "MODELS", {}).values():
        kind._model = None
