"""A model as a function of q."""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._host import host
from ._objects import Grid, Object, lua


class Model(Object, serves="halo.Model"):
    """Model("cylinder", precision="f32") takes what `model` does. Then call it: model(q, dq=dq, radius=20)."""

    def __new__(cls, expression: Any, options: dict[str, Any] | None = None, /, **more: Any) -> "Model":
        options = {**(options or {}), **more}
        model: Model = lua("halo.model(...)", expression, options)
        vars(model)["_recipe"] = expression, options
        return model

    def __call__(self, q: Any = None, /, **settings: Any) -> NDArray[Any]:
        """The intensity at q, at qx= and qy=, or on a grid or a data set. Other keywords are widths and parameters."""
        if isinstance(q, Object):
            intensity: NDArray[Any] = host.invoke(b"_python.eval", (self, q, settings))[0]
            return intensity
        fields = {name: settings.pop(name) for name in self._grid_fields & settings.keys()}
        if q is not None:
            fields["q"] = q
        grid, shape = self._grid_of(fields)
        return self(grid, **settings).reshape(shape)

    @functools.cached_property
    def _grid_fields(self) -> set[str]:
        return set(lua('require "halo.core".grid_fields')) - {row.name for row in self.parameters}

    def _grid_of(self, fields: dict[str, Any]) -> tuple[Grid, tuple[int, ...]]:
        """The last one is kept, since it holds the plan of its resolution."""
        arrays = {name: np.asarray(v, float) for name, v in fields.items() if name != "sector" and v is not None}
        key = fields.get("sector") and dict(fields["sector"]), {n: (v.shape, v.tobytes()) for n, v in arrays.items()}
        last = vars(self).get("_last")
        if not last or last[0] != key:
            sector, q_range = key[0], arrays.pop("q_range", None)
            flat = dict(zip(arrays, np.broadcast_arrays(*arrays.values()), strict=True))
            grid = Grid({name: values.ravel() for name, values in flat.items()}, sector=sector, q_range=q_range)
            last = vars(self)["_last"] = key, grid, next(iter(flat.values())).shape
        return last[1], last[2]

    def __reduce__(self) -> Any:
        return (Model, vars(self)["_recipe"]) if "_recipe" in vars(self) else super().__reduce__()
