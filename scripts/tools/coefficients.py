"""Write kernels/math/polynomials.cl: python3 coefficients.py

Each polynomial interpolates its function at Chebyshev points in 40-digit arithmetic (mpmath), and
has the lowest degree whose error, scaled as it enters the result, is under the precision's target.
Even and odd powers are summed apart: a CPU waits on the latency of one long chain.
"""

import mpmath as mp

mp.mp.dps = 40
TARGETS = {"f64": mp.mpf("4e-16"), "f32": mp.mpf("5e-8")}
SPLIT = 8  # J0, J1 and Si change form here


def ball(z):
    x = mp.sqrt(z)
    return 3 * (mp.sin(x) - x * mp.cos(x)) / x**3


def disc(t):
    x = SPLIT * mp.sqrt((t + 1) / 2)
    return 2 * mp.besselj(1, x) / x


def ring(t):
    return mp.besselj(0, SPLIT * mp.sqrt((t + 1) / 2))


def hankel(n, y):
    """Hn(x) at x = 1/sqrt(y), over its leading term sqrt(2/(pi x)) exp(i (x - (2n + 1) pi/4))."""
    x = 1 / mp.sqrt(y)
    return mp.hankel1(n, x) * mp.sqrt(mp.pi * x / 2) * mp.expj((2 * n + 1) * mp.pi / 4 - x)


def modulus(n, factor):
    return lambda y: factor * mp.sqrt(2 / mp.pi) * abs(hankel(n, y))


def phase(n):
    return lambda y: mp.arg(hankel(n, y)) / mp.sqrt(y)


def sine_integral(t):
    x = SPLIT * mp.sqrt((t + 1) / 2)
    return mp.si(x) / x


def auxiliary(t):
    """x f(x) and x^2 g(x), where Si(x) = pi/2 - f cos x - g sin x (Abramowitz and Stegun 5.2.8)."""
    x = 2 * SPLIT / (t + 1)
    both = mp.e1(1j * x) * mp.expj(x)
    return -x * both.imag, x * x * both.real


QUARTER, FAR = (0, (mp.pi / 2) ** 2 * 1.01), (0, mp.mpf(1) / SPLIT**2)
# name, what it is, function, interval, the most that the result multiplies its error by
FUNCTIONS = [
    ("sine", "(sin(x) - x)/x^3 in t = x^2, |x| <= pi/2", lambda z: (mp.sinc(mp.sqrt(z)) - 1) / z, QUARTER, 3.9),
    ("cosine", "(cos(x) - 1)/x^2 in t = x^2, |x| <= pi/2", lambda z: (mp.cos(mp.sqrt(z)) - 1) / z, QUARTER, 2.5),
    ("ball", "3 j1(x)/x in t = x^2, |x| <= 1", ball, (0, 1), 1),
    ("disc", "2 J1(x)/x in t = x^2/32 - 1, |x| <= 8", disc, (-1, 1), 1),
    ("modulus", "x^(3/2) times the envelope of 2 J1(x)/x in t = 1/x^2, x >= 8", modulus(1, 2), FAR, 0.07),
    ("phase", "x times the phase of J1(x), less x - pi/4, in t = 1/x^2, x >= 8", phase(1), FAR, 0.01),
    ("j0", "J0(x) in t = x^2/32 - 1, |x| <= 8", ring, (-1, 1), 1),
    ("j0_modulus", "sqrt(x) times the envelope of J0(x) in t = 1/x^2, x >= 8", modulus(0, 1), FAR, 0.36),
    ("j0_phase", "x times the phase of J0(x), less x + pi/4, in t = 1/x^2, x >= 8", phase(0), FAR, 0.036),
    ("integral", "Si(x)/x in t = x^2/32 - 1, |x| <= 8", sine_integral, (-1, 1), 1),
    ("integral_cosine", "x f(x) of Si(x) in t = 16/x - 1, x >= 8", lambda t: auxiliary(t)[0], (-1, 1), 0.08),
    ("integral_sine", "x^2 g(x) of Si(x) in t = 16/x - 1, x >= 8", lambda t: auxiliary(t)[1], (-1, 1), 0.01),
]


def fit(function, interval, limit):
    for count in range(2, 30):
        coefficients, error = mp.chebyfit(lambda t: function(t + mp.mpf("1e-12") ** 2), interval, count, error=True)
        if error < limit:
            return coefficients
    raise ArithmeticError("no degree under 30 is enough")


print("/* The polynomials of the special functions. Written by scripts/tools/coefficients.py. */")
print("#ifndef HALO_POLYNOMIALS\n#define HALO_POLYNOMIALS")
for precision, target in TARGETS.items():
    print("\n#if HALO_F64" if precision == "f64" else "\n#else")
    for name, meaning, function, interval, gain in FUNCTIONS:
        with mp.workdps(70):
            coefficients = fit(function, interval, target / gain)
        digits = 17 if precision == "f64" else 9
        print(f"\n/* {meaning} */\nINLINE realv {name}_polynomial(realv t) {{")
        print("    realv u = t * t, even, odd;")
        for power, coefficient in zip(range(len(coefficients) - 1, -1, -1), coefficients, strict=True):
            chain = "odd" if power % 2 else "even"
            before = f"{chain} * u + " if power < len(coefficients) - 2 else ""
            print(f"    {chain} = {before}R({mp.nstr(coefficient, digits)});")
        print("    return odd * t + even;\n}")
print("\n#endif\n#endif")
