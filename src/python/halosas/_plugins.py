"""Runs a plug-in of sasmodels that only Python can read. lua/halo/model/sasmodels makes the model from its globals."""

import types
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from ._objects import lua

_BODIES = ("Iq", "Iqac", "Iqabc", "Iqxy", "form_volume", "shell_volume", "c_code", "valid", "title", "description")
_PLAIN = ("source", "have_Fq", "radius_effective_modes", "structure_factor", "single")


def _rows_of(table: Any) -> list[list[Any]]:
    """Of a ParameterTable."""
    return [
        [p.name, p.units, p.default, [p.choices] if p.choices else p.limits, p.type, p.description]
        for p in table.kernel_parameters
    ]


def _globals_of(info: Any, path: str) -> dict[str, Any]:
    """What would make this ModelInfo."""
    if info.composition:
        raise ValueError(f"{path} computes a sum or product; expected load_model_info of one plain string")
    if not info.translation:
        return {**vars(info), "parameters": _rows_of(info.parameters)}
    old = {p.name for p in info.base.kernel_parameters}
    base = Path(info.basefile)
    return {
        "model_info": {
            "callee": "reparameterize",
            "named": {
                "base": base.stem if base.parent == _own_models() else str(base),
                "parameters": [row for row in _rows_of(info.parameters) if row[0] not in old],
                "translation": info.translation,
            },
        }
    }


def _on_host(found: dict[str, Any]) -> dict[str, Callable[..., Any]]:
    """Its functions, which take the parameters by position, as halo's, which take them by name."""
    names = [row[0].partition("[")[0] for row in found["parameters"]]
    sizes = [name for name, row in zip(names, found["parameters"], strict=True) if row[4] == "volume"]

    def values(p: dict[str, Any], wanted: list[str]) -> list[Any]:
        return [np.array(p[name], float)[()] for name in wanted]

    def at_points(function: Any) -> Callable[..., Any]:
        def curve(*given: Any) -> Any:
            *q, p = given
            rest = values(p, names)
            if getattr(function, "vectorized", False):
                return np.asarray(function(*q, *rest), float)
            return np.array([function(*point, *rest) for point in zip(*q, strict=True)], float).T

        return curve

    def of_sizes(function: Any) -> Callable[..., float]:
        return lambda p, *mode: np.asarray(function(*mode, *values(p, sizes)), float).item()

    own = {name: function for name, function in found.items() if callable(function)}
    both = found.get("have_Fq") and "Fq" in own and at_points(own["Fq"])
    functions = {"intensity": (lambda q, p: tuple(both(q, p)[::-1])) if both else at_points(own["Iq"])}
    if "Iqxy" in own:
        functions["pattern"] = at_points(own["Iqxy"])
    if "ER" in own:
        own.setdefault("radius_effective", lambda _, *given: own["ER"](*given))
        found["radius_effective_modes"] = found.get("radius_effective_modes") or ["ER"]
    for name, theirs in (("volume", "form_volume"), ("shell_volume", "shell_volume")):
        if theirs in own and sizes:
            functions[name] = of_sizes(own[theirs])
    if "radius_effective" in own and found.get("radius_effective_modes"):
        functions["effective_radius"] = of_sizes(own["radius_effective"])
    found["have_Fq"] = bool(both)
    return functions


def _execute(path: str, text: str) -> dict[str, Any]:
    module = types.ModuleType(Path(path).stem)
    module.__file__ = str(Path(path).absolute())
    exec(compile(text, path, "exec"), vars(module))
    found = _globals_of(module.model_info, path) if hasattr(module, "model_info") else dict(vars(module))
    if "model_info" in found:
        return found
    values = {"parameters": found.get("parameters")}
    if values["parameters"] is not None and (callable(found.get("Iq")) or callable(found.get("Fq"))):
        values["on_host"] = _on_host(found)
    values.update((name, found[name]) for name in _BODIES if found.get(name) and isinstance(found[name], str))
    return values | {name: found.get(name) for name in _PLAIN}


def _own_models() -> Path | None:
    spec = find_spec("sasmodels")
    return Path(spec.origin).with_name("models") if spec and spec.origin else None


def install() -> None:
    lua("_python.run_plugins(...)", _execute, _own_models())
