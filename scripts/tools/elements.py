"""Writes lua/halo/bloch/elements.lua, and checks it: python3 scripts/tools/elements.py > FILE

The coefficients are those of International Tables for Crystallography C, table 4.3.2.2, as gemmi gives them.
They are held to the Mott-Bethe formula on the X-ray factors of table 6.1.1.4, which are a separate fit.
"""
import sys

import gemmi
import numpy as np

HEAD = """\
-- Elastic electron scattering factors of neutral atoms: f(s) is the sum of a exp(-b s^2), in Ang, for s = |g|/2 from
-- 0 to 2/Ang. From International Tables for Crystallography C, table 4.3.2.2, after L.-M. Peng, G. Ren, S. L. Dudarev
-- and M. J. Whelan, Acta Cryst. A52, 257 (1996). Written by scripts/tools/elements.py.
-- luacheck: no max line length
return {"""

s = np.linspace(0.3, 1.5, 25)  # below 0.3, Z - f cancels too far for the X-ray fit
errors = {}
print(HEAD)
for z in range(1, 99):
    element = gemmi.Element(z)
    a, b = ([f"{x:.4f}" for x in part] for part in (element.c4322.a, element.c4322.b))
    print(f"  {element.name} = {{ Z = {z}, a = {{ {', '.join(a)} }}, b = {{ {', '.join(b)} }} }},")
    electron = np.exp(-np.outer(s * s, np.double(b))) @ np.double(a)
    xray = np.exp(-np.outer(s * s, element.it92.b)) @ element.it92.a + element.it92.c
    errors[element.name] = np.abs(electron / (0.023934 * (z - xray) / (s * s)) - 1).max()
print("}")
worst = sorted(errors, key=errors.get, reverse=True)[:5]
print(f"against Mott-Bethe: median {np.median(list(errors.values())):.1%}; worst",
      ", ".join(f"{name} {errors[name]:.1%}" for name in worst), file=sys.stderr)
