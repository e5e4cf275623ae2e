"""sasmodels, bumps and SasView's models, computing with halo. Their own engine gives the expected values."""

import copy
import os
import pickle
import re
from pathlib import Path

import numpy as np
import pytest
from bumps.fitters import fit
from bumps.names import FitProblem
from sasmodels import bumps_model, core, sasview_model
from sasmodels.data import Data1D
from sasmodels.direct_model import call_Fq, call_kernel

import halosas as halo

ORIGINAL = core.build_model
Q = np.geomspace(0.002, 0.1, 30)
PLANE = [Q * np.cos(np.arange(30)), Q * np.sin(np.arange(30))]
SPREAD = {"radius_pd": 0.2, "radius_pd_n": 9, "radius_pd_type": "schulz"}


@pytest.fixture(autouse=True)
def _leave_sasmodels_as_it_was():
    yield
    core.build_model = ORIGINAL


def kernels(expression, q):
    core.build_model = ORIGINAL
    theirs = core.load_model(expression, dtype="double", platform="dll").make_kernel(q)
    halo.use_in_sasmodels()
    return core.load_model(expression).make_kernel(q), theirs


def is_halo(model):
    return type(model).__module__.startswith("halosas")


CASES = [
    ("sphere", [Q], SPREAD),
    ("core_multi_shell", [Q], {"n": 2, "thickness2": 13, "thickness2_pd": 0.1, "thickness2_pd_n": 4, "sld2": 3}),
    ("vesicle@hayter_msa", [Q], {**SPREAD, "structure_factor_mode": 1}),
    ("sphere@hayter_msa", [Q], {"radius_effective_mode": 0, "radius_effective": 70}),
    ("hayter_msa", [Q], {"charge": 30}),
    ("sphere+cylinder@hardsphere*power_law", [Q], {"C_radius": 80, "A_length": 100, "B_power": 1}),
    ("cylinder", PLANE, {**SPREAD, "theta": 30, "theta_pd": 8, "theta_pd_n": 5, "phi_pd": 3, "phi_pd_n": 3}),
    ("core_shell_sphere", PLANE, {"sld_core_M0": 2, "sld_core_mtheta": 40, "sld_core_mphi": -70, "up_frac_f": 0.3}),
    ("sphere@hardsphere", PLANE, {"sld_M0": -2, "sld_mtheta": 140, "up_theta": 20, "up_frac_i": 0.9}),
]


@pytest.mark.parametrize(("expression", "q", "pars"), CASES)
def test_a_curve_is_that_of_sasmodels(expression, q, pars):
    ours, theirs = kernels(expression, q)
    assert is_halo(ours) or "+" in expression
    for settings in (pars, {}, pars):  # none outlasts its call
        np.testing.assert_allclose(call_kernel(ours, settings), call_kernel(theirs, settings), rtol=1e-6)


@pytest.mark.parametrize("name", core.list_models() if os.environ.get("HALO_ALL_MODELS") else ["vesicle", "dab"])
def test_the_moments_are_those_of_sasmodels(name):
    ours, theirs = kernels(name, [Q[:6]])
    assert is_halo(ours)
    pars = {"radius_effective_mode": len(ours.info.radius_effective_modes or ())}
    for got, want in zip(call_Fq(ours, dict(pars)), call_Fq(theirs, dict(pars)), strict=True):
        assert got is want is None or got == pytest.approx(want, rel=1e-6)


def test_sasview_gets_the_parts_of_a_product():
    ours, theirs = kernels("vesicle@hardsphere", [Q])
    for kernel in (ours, theirs):
        call_kernel(kernel, {**SPREAD, "structure_factor_mode": 1})
    got, want = ours.results(), theirs.results()
    assert list(got) == list(want)
    for name, value in want.items():
        np.testing.assert_allclose(*(v[1] if isinstance(v, tuple) else v for v in (got[name], value)), rtol=1e-6)


def test_values_with_no_curve_give_nan():
    ours, theirs = kernels("capped_cylinder", [Q])
    assert np.isnan(call_kernel(ours, {"radius": 50, "radius_cap": 20})).all()
    np.testing.assert_allclose(call_kernel(ours, {"length": 50}), call_kernel(theirs, {"length": 50}), rtol=1e-6)


def test_an_edited_model_stays_with_sasmodels():
    halo.use_in_sasmodels()
    info = core.load_model_info("sphere")
    assert is_halo(core.build_model(info))
    info.valid = "radius < 55"
    assert not is_halo(core.build_model(info, platform="dll"))


def test_a_bumps_fit_has_the_same_result():
    exact = call_kernel(kernels("cylinder", [Q])[1], {"radius": 25, "length": 150})
    noisy = exact * (1 + 0.02 * np.random.default_rng(1).standard_normal(30))
    results = []
    for use_halo in (False, True):
        core.build_model = ORIGINAL
        if use_halo:
            halo.use_in_sasmodels()
        kernel = core.load_model("cylinder", dtype="double", platform="dll")
        assert is_halo(kernel) == use_halo
        model = bumps_model.Model(kernel, radius=20, length=200)
        model.radius.range(5, 50)
        model.length.range(50, 500)
        problem = FitProblem(bumps_model.Experiment(Data1D(x=Q, y=noisy, dx=0.03 * Q, dy=0.02 * exact), model))
        problem.chisq()
        results.append(fit(pickle.loads(pickle.dumps(copy.deepcopy(problem))), method="lm"))
    np.testing.assert_allclose(results[1].x, results[0].x, rtol=1e-5)
    np.testing.assert_allclose(results[1].dx, results[0].dx, rtol=1e-3)


def test_the_file_of_the_manual_turns_sasview_over(tmp_path):
    manual = (Path(__file__).parents[2] / "docs/python.md").read_text()
    (tmp_path / "use_halo.py").write_text(re.search(r"```python use_halo.py\n(.*?)```", manual, re.DOTALL)[1])
    for name in ("sphere", "hardsphere"):
        sasview_model.MODELS[name] = sasview_model.make_model_from_info(core.load_model_info(name))
    sphere = sasview_model.MODELS["sphere"]()
    before = sphere.evalDistribution(Q)
    assert np.isfinite(sasview_model.load_custom_model(str(tmp_path / "use_halo.py"))().evalDistribution(Q)).all()
    np.testing.assert_allclose(sphere.evalDistribution(Q), before, rtol=1e-5)  # its own may be in f32
    assert is_halo(sphere._model)
    product = sasview_model.MultiplicationModel(sphere, sasview_model.MODELS["hardsphere"]())
    assert "S(Q)" in product.calculate_Iq(Q)[1]()
    assert is_halo(product._model)
