"""Writes frames.lua: pyFAI's curve, with no splitting of pixels, of the frame that test_frames.lua makes."""

import tempfile
from pathlib import Path

import numpy as np
import pyFAI
from pyFAI.detectors import Detector
from pyFAI.integrator.azimuthal import AzimuthalIntegrator

row, column = np.mgrid[:60, :80]
frame, mask = 1 + (row * 37 + column * column * 11) % 1000, (row + 3 * column) % 17 == 0
peer = AzimuthalIntegrator(0.05, 0.011, 0.037, 0.2, -0.3, 0.4, detector=Detector(4e-4, 5e-4), wavelength=1.2e-10)
curve = peer.integrate1d(
    frame, 25, mask=mask, unit="q_A^-1", error_model="poisson", method=("no", "histogram", "cython")
)
with tempfile.TemporaryDirectory() as folder:
    peer.save(f"{folder}/a.poni")
    poni = "".join(line for line in Path(folder, "a.poni").read_text().splitlines(True) if line[0] != "#")

print(f"-- Written by frames.py, with pyFAI {pyFAI.version}.\n-- luacheck: no max line length")
print(f"return {{\n  poni = [[\n{poni}]],")
for name, values in dict(q=curve.radial, I=curve.intensity, dI=curve.sigma).items():
    print(f"  {name} = {{", ", ".join(f"{value:.9g}" for value in values), "},")
print("}")
