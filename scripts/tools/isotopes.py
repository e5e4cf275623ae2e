"""Writes lua/halo/analysis/isotopes.lua: python3 scripts/tools/isotopes.py

It needs periodictable 2.1.0, which is in the public domain, and XrayDB, whose licence is MIT.
"""

import textwrap
from pathlib import Path
from typing import Any

import numpy as np
import periodictable
import xraydb
from periodictable import cromermann

HEAD = """\
-- Written by scripts/tools/isotopes.py.
-- Masses and neutron data are those of periodictable 2.1.0 (P. Kienzle; public domain), after Rauch and Waschkowski,
-- Neutron Data Booklet (2003). X-ray factors are Chantler's, J. Phys. Chem. Ref. Data 29, 597 (2000), from XrayDB
-- (M. Newville; MIT). f0 is Waasmaier and Kirfel's, Acta Cryst. A51, 416 (1995), from periodictable.

---@class halo.analysis.Nuclide
---@field [1] number its mass, in g/mol
---@field [2] number|false the bound coherent scattering length, in fm, if it is known
---@field [3] number the incoherent cross section, in barn
---@field [4] number that of absorption at 1.798 Ang
---@field [5] true? its length depends on the wavelength

---@class halo.analysis.Element: halo.analysis.Nuclide
---@field Z integer
---@field isotopes table<integer, halo.analysis.Nuclide> by mass number
---@field f0 number[] c, five a and five b: the form factor is c plus the sum of a exp(-b s^2), for s = q/4 pi
---@field xray? string keV, f1 and f2 in turn; between them f1 and log f2 are linear in log keV

---@type table<string, halo.analysis.Element>
return {
"""


def nuclide(atom: Any) -> str:
    n = atom.neutron
    numbers = [
        f"{atom.mass:.7g}",
        "false" if n.b_c is None else f"{n.b_c:g}",
        f"{n.incoherent or 0:g}",
        f"{n.absorption or 0:g}",
    ]
    return ",\0".join(numbers + ["true"] * bool(n.is_energy_dependent))


def kept(x: np.ndarray, rows: np.ndarray, first: int, last: int) -> list[int]:
    """The points after the first that keep interpolation within 1 of each row (Douglas and Peucker)."""
    span = slice(first, last + 1)
    miss = np.max([abs(np.interp(x[span], x[[first, last]], row[[first, last]]) - row[span]) for row in rows], axis=0)
    worst = first + int(miss.argmax())
    return [last] if miss.max() <= 1 else kept(x, rows, first, worst) + kept(x, rows, worst, last)


def xray(element: Any) -> str:
    ev = np.unique(np.r_[1e3, xraydb.chantler_energies(element.symbol, 1e3, 1e5).clip(1e3, 1e5), 1e5])
    f1 = element.number + xraydb.f1_chantler(element.symbol, ev)
    f2 = np.maximum(xraydb.f2_chantler(element.symbol, ev), 1e-12)
    points = [0, *kept(np.log(ev), np.array([f1 / (0.001 * element.number), np.log(f2) / 0.01]), 0, len(ev) - 1)]
    return " ".join(f"{ev[k] / 1e3:.7g} {f1[k]:.5g} {f2[k]:.3g}" for k in points)


def wrapped(text: str) -> str:
    return textwrap.fill(text, 120, initial_indent="    ", subsequent_indent="    ").replace("\0", " ")


blocks = []
for element in (e for e in periodictable.elements if 1 <= e.number <= 96):
    known = [k for k in element.isotopes if element[k].neutron.b_c is not None]
    isotopes = " ".join(f"[{k}]\0=\0{{\0{nuclide(element[k])}\0}}," for k in known)
    block = f"  {element.symbol} = {{\n" + wrapped(
        f"{nuclide(element)}, Z\0=\0{element.number}, isotopes\0=\0{{ {isotopes} }},"
    )
    f0 = cromermann.getCMformula(element.symbol)
    block += "\n" + wrapped(f"f0\0=\0{{ {', '.join(f'{x:.9g}' for x in (f0.c, *f0.a, *f0.b))} }},")
    if element.number <= 92:
        block += "\n" + wrapped(f"xray\0=\0[[{xray(element)}]],")
    blocks.append(block + "\n  },\n")
Path("lua/halo/analysis/isotopes.lua").write_text(HEAD + "".join(blocks) + "}\n", encoding="utf-8")
