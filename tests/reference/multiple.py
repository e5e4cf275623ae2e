"""Writes multiple.lua: multiple scattering at p = 0.5, by NumPy's FFT on one large lattice."""
import math

import numpy as np
from scipy.special import erfc, j1, spherical_jn

SIDE, STEP, MEAN, ORDERS = 4096, 0.005, math.log(2), 4
axis = np.fft.fftfreq(SIDE, 1 / (SIDE * STEP))
qx, qy = axis[None, :] + 1e-12, axis[:, None]
q = np.hypot(qx, qy)


def write(name, single, plane, total, nodes):
    g = np.fft.rfft2(plane) * STEP**2 / total
    series = sum(MEAN ** (k - 1) * g**k / math.factorial(k) for k in range(2, ORDERS + 1))
    whole = single + np.fft.irfft2(series) * total / STEP**2
    print(f"  {name} = {{")
    for x, y in nodes:
        print(f"    {{ {x * STEP:.3f}, {y * STEP:.3f}, {whole[y, x]:.11e} }},")
    print("  },")


def ball(radius):
    return 4 * np.pi * radius**2 * spherical_jn(1, q * radius) / q


print(f"-- Written by multiple.py, with NumPy {np.__version__}. A row is qx, qy and I.\nreturn {{")
ray = [(x, 0) for x in (0, 1, 4, 10, 15, 18, 25, 31, 44, 70, 100)]

# Radius 50 and unit contrast. The tail beyond the lattice counts only in T, which has a closed form.
I = 1e-4 * ball(50) ** 2 / (4 / 3 * np.pi * 50**3)
write("sphere", I, I, 1e-4 * 4 * np.pi**2 * 1.5 * 50, ray)

# The shell of that sphere from radius 40, with q_limit = 0.8.
I = 1e-4 * (ball(50) - ball(40)) ** 2 / (4 / 3 * np.pi * 50**3)
plane = I * erfc(8 * (q / 0.8 - 1)) / 2
write("shell", I, plane, plane.sum() * STEP**2, ray)

# Radius 20, length 100 and unit contrast, at theta = 70 and phi = 30, with q_limit = 0.4.
along = np.sin(np.radians(70)) * (qx * np.cos(np.radians(30)) + qy * np.sin(np.radians(30)))
across = 20 * np.sqrt(q**2 - along**2)
I = 1e-4 * np.pi * 20**2 * 100 * (np.sinc(50 * along / np.pi) * 2 * j1(across) / across) ** 2
plane = I * erfc(8 * (q / 0.4 - 1)) / 2
write("cylinder", I, plane, plane.sum() * STEP**2, [(0, 0), (3, 1), (-7, 12), (12, 7), (40, -5), (-20, -31), (0, 38)])
print("}")
