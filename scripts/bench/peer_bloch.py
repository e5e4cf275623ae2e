"""Times the square residual of a pattern folder at t = 13: peer_bloch.py FOLDER scipy|torch

Prints a name, its seconds and the residual on each line. torch prints nothing without PyTorch and a GPU.
"""

import glob
import statistics
import sys
import time

import numpy as np

folder, peer = sys.argv[1:]
T = 13
tilts = range(len(glob.glob(glob.escape(folder) + "/Diag_*.txt")))
index = np.loadtxt(f"{folder}/Ar_0.txt").astype(int)  # every tilt of the set has the same
diagonals = np.array([np.loadtxt(f"{folder}/Diag_{k}.txt") for k in tilts])
observed = np.array([np.loadtxt(f"{folder}/Intensities_{k}.txt") for k in tilts]).clip(0)
u = np.loadtxt(f"{folder}/ug.txt") @ [1, 1j]
u[0] = 0
np.fill_diagonal(index, 0)


def report(name, call, repeats):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        square = call()
        times.append(time.perf_counter() - start)
    print(name, statistics.median(times), square)


def time_scipy():
    from scipy.linalg import expm

    def residual():
        couplings = u[index]
        psi = np.array([expm(1j * T * (couplings + np.diag(d)))[:, 0] for d in diagonals])
        return ((observed - abs(psi) ** 2) ** 2).sum()

    report("residual", residual, 1)


def time_torch():
    try:
        import torch
    except ImportError:
        return
    if not torch.cuda.is_available():
        return
    places, d, seen, factors = (torch.tensor(a, device="cuda") for a in (index, diagonals, observed, u))

    def residual(with_gradient):
        free = factors.detach().requires_grad_(with_gradient)
        psi = torch.linalg.matrix_exp(1j * T * (free[places] + torch.diag_embed(d)))[:, :, 0]
        square = ((seen - psi.abs() ** 2) ** 2).sum()
        if with_gradient:
            square.backward()
        torch.cuda.synchronize()
        return square.item()

    report("residual", lambda: residual(False), 9)
    report("gradient", lambda: residual(True), 9)


{"scipy": time_scipy, "torch": time_torch}[peer]()
