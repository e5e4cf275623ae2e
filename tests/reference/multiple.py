"""Writes multiple.lua: multiple scattering by NumPy, mostly at p = 0.5 by an FFT on one large lattice."""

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


# The sphere with sld_M0 = 2 and the polarisation along x, no spin flip, p = 0.1 and q_limit = 0.3.
# The pattern has no limit at 0, so the nodes lie half a step off, and two steps are extrapolated.
def magnetic(x, y):
    q = np.hypot(x, y)
    form = (4 * np.pi * 50**2 * spherical_jn(1, q * 50) / q) ** 2 / (4 / 3 * np.pi * 50**3)
    return 1e-4 * form * (1 - 2 * (y / q) ** 2) ** 2


def twice(x, y, step):
    u = (np.arange(-round(0.6 / step), round(0.6 / step)) + 0.5) * step
    u, v = u[None, :], u[:, None]

    def plane(x, y):
        return magnetic(x, y) * erfc(8 * (np.hypot(x, y) / 0.3 - 1)) / 2

    return (plane(u, v) * plane(x - u, y - v)).sum() / plane(u, v).sum()


print("  magnetic = {")
for x, y in [(0.02, 0), (0, 0.03), (0.02, 0.02), (0.1, -0.05)]:
    added = -math.log(0.9) / 2 * (4 * twice(x, y, 0.0005) - twice(x, y, 0.001)) / 3
    print(f"    {{ {x}, {y}, {magnetic(x, y) + added:.11e} }},")
print("  },\n}")
