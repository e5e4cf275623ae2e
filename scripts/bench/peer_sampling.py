"""Times bumps' DREAM, with sasmodels, on one fit: peer_sampling.py MODEL COLUMNS SETTING...

COLUMNS is a file of q, I, dI and dq. A setting is NAME=VALUE, or NAME=START:MIN:MAX if it is free.
Prints the evaluations and their seconds, then each free name with its 2.5, 16, 50, 84 and 97.5 % points.
"""

import sys
import time

import numpy as np
from bumps.fitproblem import FitProblem
from bumps.fitters import fit
from sasmodels.bumps_model import Experiment, Model
from sasmodels.core import load_model
from sasmodels.data import Data1D


class Counted(Experiment):
    evaluations = 0

    def nllf(self):
        Counted.evaluations += 1
        return super().nllf()


name, columns, *settings = sys.argv[1:]
q, intensity, error, dq = np.loadtxt(columns, unpack=True)
model = Model(load_model(name, dtype="double", platform="dll"))  # quicker than OpenCL for so few points
for setting in settings:
    key, numbers = setting.split("=")
    value, *bounds = map(float, numbers.split(":"))
    getattr(model, key).value = value
    if bounds:
        getattr(model, key).range(*bounds)
problem = FitProblem(Counted(Data1D(x=q, y=intensity, dx=dq, dy=error), model))
problem.nllf()  # builds the model

np.random.seed(1)
Counted.evaluations, start = 0, time.perf_counter()
result = fit(problem, method="dream", burn=500, samples=40000)
print(Counted.evaluations, time.perf_counter() - start)
draws = result.state.draw()
for label, column in zip(draws.labels, draws.points.T, strict=True):
    print(label, *np.percentile(column, [2.5, 15.87, 50, 84.13, 97.5]))
