"""Times a fit by sasmodels and SciPy's least_squares: peer_fits.py PROBLEM.json dll|ocl

Prints the median seconds of the whole fit, those of the optimiser alone, and chi2.
"""

import json
import sys
import time

import numpy as np
from sasmodels.core import load_model
from sasmodels.data import Data1D, Data2D, empty_sesans
from sasmodels.direct_model import DirectModel
from scipy.optimize import least_squares


def data_of(rows):
    rows = {name: np.array(values) for name, values in rows.items()}
    if "xi" in rows:
        data = empty_sesans(rows["xi"])
    elif "qx" in rows:
        data = Data2D(x=rows["qx"], y=rows["qy"], z=rows["I"], dx=rows.get("dq"), dy=rows.get("dq_perp"), dz=rows["dI"])
    else:
        data = Data1D(x=rows["q"], y=rows["I"], dx=rows.get("dq"), dy=rows["dI"])
        if "slit_length" in rows:
            data.dxl, data.dxw = rows["slit_length"], 0 * rows["slit_length"]
    return data, rows["I"], rows["dI"]


def fit(problem, model):
    parts = [(part, *data_of(part["rows"])) for part in problem["parts"]]
    begun = time.perf_counter()
    calculators = [DirectModel(data, model, cutoff=0) for _, data, _, _ in parts]
    ready = time.perf_counter()

    def residuals(x):
        return np.concatenate(
            [
                (calculator(**part["fixed"], **{name: x[j - 1] for name, j in part["places"].items()}) - I) / dI
                for calculator, (part, _, I, dI) in zip(calculators, parts, strict=True)
            ]
        )

    found = least_squares(residuals, problem["start"], bounds=(problem["min"], problem["max"]), x_scale="jac")
    ended = time.perf_counter()
    return ended - begun, ended - ready, 2 * found.cost


def main():
    with open(sys.argv[1]) as file:
        problem = json.load(file)
    model = load_model(problem["model"], dtype="double", platform=sys.argv[2])
    runs = [fit(problem, model)]
    if runs[0][0] < 10:  # the first warms up
        runs = [fit(problem, model)]
    while len(runs) < 200 and sum(run[0] for run in runs) < 1:
        runs.append(fit(problem, model))
    print(*np.median(runs, axis=0))


main()
