"""Checks the electron scattering factors of src/data/elements.c: python3 scripts/tools/elements.py

They must be those of International Tables for Crystallography C, table 4.3.2.2, as gemmi gives them.
They are also held to the Mott-Bethe formula on the X-ray factors of table 6.1.1.4, which are a separate fit.
"""

import re
from pathlib import Path

import gemmi
import numpy as np

s = np.linspace(0.3, 1.5, 25)  # below 0.3, Z - f cancels too far for the X-ray fit
errors: dict[str, float] = {}
table = Path("src/data/elements.c").read_text(encoding="utf-8")
for name, *lists in re.findall(r'\{"(\w+)", [\d.]+, \{(\d\..*?)\}, \{(.*?)\}', table):
    element = gemmi.Element(name)
    a, b = (np.array(text.split(","), float) for text in lists)
    assert np.allclose([a, b], [element.c4322.a, element.c4322.b], rtol=0, atol=6e-5), name
    electron = np.exp(-np.outer(s * s, b)) @ a
    xray = np.exp(-np.outer(s * s, element.it92.b)) @ element.it92.a + element.it92.c
    errors[name] = np.abs(electron / (0.023934 * (element.atomic_number - xray) / (s * s)) - 1).max()
worst = sorted(errors, key=errors.__getitem__, reverse=True)[:5]
print(
    f"{len(errors)} elements against Mott-Bethe: median {np.median(list(errors.values())):.1%}; worst",
    ", ".join(f"{name} {errors[name]:.1%}" for name in worst),
)
