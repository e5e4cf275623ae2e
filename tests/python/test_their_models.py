"""Each model file of sasmodels, as a plug-in of halo's, against sasmodels itself. HALO_ALL_MODELS=1 takes them all."""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import sasmodels.models
from sasmodels.core import build_model, load_model_info
from sasmodels.direct_model import call_kernel

import halosas as halo
from _halosas_files import FOLDER as BUILD

FOLDER = Path(sasmodels.models.__file__).parent
ALL = sorted(path.stem for path in FOLDER.glob("[a-z]*.py"))
SAMPLE = [
    "cylinder",
    "core_multi_shell",
    "hollow_cylinder",
    "hardsphere",
    "spherical_sld",
    "broad_peak",
    "poly_gauss_coil",
]
Q = np.geomspace(0.001, 0.5, 40)
QX, QY = Q[:30] * np.cos(np.arange(30)), Q[:30] * np.sin(np.arange(30))
pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.mark.parametrize("name", ALL if os.environ.get("HALO_ALL_MODELS") else SAMPLE)
def test_a_model_file_gives_the_curve_of_sasmodels(name, tmp_path):
    path = FOLDER / f"{name}.py"
    info = load_model_info(name)
    if os.environ.get("HALO_COPY_MODELS") and info.compiled:  # and so without lib/
        for file in [path.name, *(source for source in info.source if not source.startswith("lib/"))]:
            shutil.copy(FOLDER / file, tmp_path)
        path = tmp_path / path.name
    theirs, model = build_model(info, dtype="double", platform="dll"), halo.Model(path)
    if info.compiled and name not in ("rpa", "spherical_sld"):  # which compute their rows
        subprocess.run([BUILD / "halo", "models", path], check=True, capture_output=True)
    sizes = [p.id for p in info.parameters.call_parameters if p.type == "volume" and p.units == "Ang" and p.default > 0]
    pars = {"background": 0.0}
    if sizes and not info.structure_factor:
        pars |= {f"{sizes[0]}_pd": 0.1, f"{sizes[0]}_pd_n": 3}
    np.testing.assert_allclose(model(Q, **pars), call_kernel(theirs.make_kernel([Q]), pars, cutoff=0), rtol=1e-6)
    if info.parameters.orientation_parameters:
        pars |= {p.id: 20.0 + 15 * k for k, p in enumerate(info.parameters.orientation_parameters)}
        pars |= {"theta_pd": 5, "theta_pd_n": 3}
    if info.parameters.orientation_parameters or info.Iqxy or not info.compiled:
        want = call_kernel(theirs.make_kernel([QX, QY]), pars, cutoff=0)
        np.testing.assert_allclose(model(qx=QX, qy=QY, **pars), want, rtol=1e-6)
