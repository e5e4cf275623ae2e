"""Times the peers of order.lua: peer_order.py DEVICE

Prints a name, its peer and the median seconds on each line.
"""

import statistics
import sys
import time
from collections.abc import Callable

import numpy as np
import pyopencl as cl
import pyopencl.array as arrays
from pyFAI.detectors import Detector
from pyFAI.integrator.azimuthal import AzimuthalIntegrator
from pyopencl.algorithm import RadixSort

place, device = next(
    ((i, j), d)
    for i, p in enumerate(cl.get_platforms())
    for j, d in enumerate(p.get_devices())
    if sys.argv[1] in d.name
)
queue = cl.CommandQueue(cl.Context([device]))
random = np.random.default_rng(1)
x = random.random(1 << 24, np.float32)


def report(name: str, peer: str, call: Callable[[], object]) -> None:
    times = []
    for _ in range(4):
        start = time.perf_counter()
        call()
        queue.finish()
        times.append(time.perf_counter() - start)
    print(f"{name}\t{peer}\t{statistics.median(times[1:])}")


if device.type & cl.device_type.GPU:
    keys, order = arrays.to_device(queue, x), arrays.arange(queue, len(x), dtype=np.uint32)
    alone = RadixSort(queue.context, "float *x", "as_uint(x[i])", ["x"])  # which orders positive floats
    paired = RadixSort(queue.context, "float *x, unsigned *order", "as_uint(x[i])", ["x", "order"])
    report("sort", "pyopencl", lambda: alone(keys, key_bits=32))
    report("argsort", "pyopencl", lambda: paired(keys, order, key_bits=32))
else:
    report("sort", "NumPy", lambda: np.sort(x))
    report("argsort", "NumPy", lambda: np.argsort(x))

frame = random.poisson(50, (2048, 2048)).astype(np.uint16)
peer = AzimuthalIntegrator(2, 0.08, 0.07, detector=Detector(75e-6, 75e-6), wavelength=1e-10)
method = ("no", "csr", "opencl", place)
assert peer.integrate1d(frame, 1000, error_model="poisson", method=method).method.impl_lower == "opencl"
report("a frame of 2048 x 2048", "pyFAI", lambda: peer.integrate1d(frame, 1000, error_model="poisson", method=method))
