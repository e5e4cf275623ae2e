"""Times pyopencl.array as arrays.lua times halo: peer_arrays.py DEVICE COUNT [pool]

Prints each operation's name and its median seconds, with a wait after each call.
"""

import statistics
import sys
import time

import numpy as np
import pyopencl as cl
import pyopencl.array as arrays
import pyopencl.tools

device = next(d for p in cl.get_platforms() for d in p.get_devices() if sys.argv[1] in d.name)
queue = cl.CommandQueue(cl.Context([device]))
pool = cl.tools.MemoryPool(cl.tools.ImmediateAllocator(queue)) if sys.argv[3:] else None
random = np.random.default_rng(1)
a, b = (arrays.to_device(queue, random.random(int(sys.argv[2]), np.float32), pool) for _ in "ab")

operations = {
    "maximum": lambda: arrays.maximum(a, b),
    "a * b + a": lambda: a * b + a,
    "sum": lambda: arrays.sum(a).get(),
    "dot": lambda: arrays.dot(a, b).get(),
}
for name, operation in operations.items():
    times = []
    while len(times) < 6 or (sum(times[1:]) < 0.5 and len(times) < 500):
        start = time.perf_counter()
        result = operation()
        queue.finish()
        times.append(time.perf_counter() - start)
    print(f"{name}\t{statistics.median(times[1:])}")
