"""Plug-ins as users write them, each against sasmodels."""

import textwrap

import numpy as np
import pytest
from sasmodels.core import build_model, load_model_info
from sasmodels.direct_model import call_kernel

import halosas as halo

Q = np.geomspace(0.002, 0.4, 25)
QX, QY = Q * np.cos(np.arange(25)), Q * np.sin(np.arange(25))
HEAD = """
import numpy as np
from numpy import inf
name, title, description = "own", "A title", "Ein Modell für Kugeln"
"""
SIZED = """
parameters = [["radius", "Ang", 30, [0, inf], "volume", ""], ["sld", "1e-6/Ang^2", 2, [-inf, inf], "", ""]]
"""
PLAIN = SIZED.replace("volume", "")
ANGLES = "".join(f'["{name}", "degrees", 10, [-360, 360], "orientation", ""],' for name in ("theta", "phi", "psi"))
SPREAD = {"radius_pd": 0.2, "radius_pd_n": 7}
pytestmark = pytest.mark.filterwarnings("ignore")


def write(folder, name, text):
    path = folder / f"{name}.py"
    path.write_text(HEAD + textwrap.dedent(text))
    return str(path)


def agree(expression, pars, planar=False, rtol=1e-9):
    theirs = build_model(load_model_info(expression), dtype="double", platform="dll")
    want = call_kernel(theirs.make_kernel([QX, QY] if planar else [Q]), pars, cutoff=0)
    assert np.all(np.isfinite(want))
    np.testing.assert_allclose(
        halo.Model(expression)(**({"qx": QX, "qy": QY} if planar else {"q": Q}), **pars), want, rtol
    )


LIBRARY = {
    "bessel": ("polevl sas_J0 sas_J1 sas_JN", "3 + sas_J0(-x) + sas_J1(-x) + sas_JN(3, x) + sas_2J1x_x(x)"),
    "gamma": ("sas_gamma sas_gammainc", "sas_gamma(x) + sas_gammaln(x) + sas_gammainc(3, x) + 2 * sas_gammaincc(x, 4)"),
    "erf": ("polevl sas_erf", "sas_erf(x) + 3 * sas_erfc(x / 4) + clip(x, 1, 2) + cube(x) + powr(x, 0.3) + 7 / 2"),
    "pieces": (
        "sas_3j1x_x sphere_form core_shell",
        "sphere_form(q, radius, 1, 3) + core_shell_fq(q, radius, 9, 1, 2, 4)",
    ),
    "chains": ("sas_gamma fractal_sq wrc_cyl", "fractal_sq(q, radius, 2.2, 300) + Sk_WR(q, 900, 2 * radius)"),
    "spheroid": ("sas_3j1x_x gfn", "gfn4(0.3, radius, 20, 50, 60, 1, 2, q)"),
    "rules": ("gauss20 gauss150 gauss76", "x + Gauss20Z[3] * Gauss150Wt[40] + GAUSS_N * GAUSS_W[5] * GAUSS_Z[70]"),
}


@pytest.mark.parametrize("kind", LIBRARY)
def test_the_library_is_that_of_sasmodels(kind, tmp_path):
    files, formula = LIBRARY[kind]
    source = [f"lib/{name}.c" for name in files.split()]
    agree(
        write(tmp_path, kind, f'{PLAIN}source = {source}\nIq = "double x = q * radius; return {formula};"'),
        {},
        rtol=1e-7,
    )


def test_the_functions_of_vectors(tmp_path):
    body = """double a[3], b[3], c[3];
        SET_VEC(a, q, 2, 3); SET_VEC(b, 0.5, -q, 4); ORTH_VEC(c, a, b); SCALE_VEC(c, 3); ADD_VEC(b, c, a);
        return 50 + SCALAR_VEC(a, c) + MAG_VEC(b) + c[0] + 2 * c[1] + 3 * c[2];"""
    agree(write(tmp_path, "vectors", f'{PLAIN}Iq = """{body}"""'), {})


def test_a_pattern_that_takes_its_angles(tmp_path):
    (tmp_path / "old.c").write_text("""
        double Iq(double q, double r) { return exp(-q * r); }
        double Iqxy(double qx, double qy, double r, double theta, double phi, double psi) {
            double q, s, c, x, y, z;
            ORIENT_SYMMETRIC(qx, qy, theta, phi, q, s, c);
            ORIENT_ASYMMETRIC(qx, qy, theta, phi, psi, q, x, y, z);
            return 30 + q * r + s + 2 * c + 3 * x + 5 * y + 7 * z;
        }""")
    path = write(
        tmp_path, "old", f'source = ["old.c"]\nparameters = [["radius", "Ang", 30, [0, inf], "", ""], {ANGLES}]'
    )
    agree(path, {"theta": 35, "phi": 70, "psi": 20}, planar=True)


def test_a_mean_amplitude_serves_the_beta_approximation(tmp_path):
    path = write(tmp_path, "with_mean", SIZED + '''
have_Fq = True
radius_effective_modes = ["twice", "thrice"]
valid = "radius > 22"
c_code = """
    static double form_volume(double r) { return M_4PI_3 * cube(r); }
    static double radius_effective(int mode, double r) { return (1 + mode) * r; }
    static void Fq(double k, double *F1, double *F2, double a, double b) {
        double f = b * form_volume(a) * exp(-square(k * a) / 10);
        *F1 = 0.9e-2 * f;
        *F2 = 1e-4 * f * f;
    }"""
''')  # fmt: skip
    agree(path + "@hardsphere", {**SPREAD, "structure_factor_mode": 1, "radius_effective_mode": 2}, rtol=1e-7)


PYTHON = {
    "scalar": """
        def form_volume(r): return r**3
        def Iq(q, r, sld): return sld * r**6 * (1 if q * r < 1 else (q * r)**-4)
        def ER(r): return 2 * r""",
    "dropping": """
        def form_volume(r): return r**3
        def Iq(q, r, sld): return r**6 * np.exp(-q * r) * np.sqrt(r - 25)
        Iq.vectorized = True""",
    "amplitude": """
        have_Fq, radius_effective_modes = True, ["one", "two"]
        def form_volume(r): return r**3
        def shell_volume(r): return r**3 / 2
        def radius_effective(mode, r): return mode * r
        def Fq(q, r, sld): return 0.8 * r**3 / (1 + q * r), (r**3 / (1 + q * r))**2
        Fq.vectorized = True""",
}


@pytest.mark.parametrize("kind", PYTHON)
def test_a_plugin_in_python(kind, tmp_path):
    path = write(tmp_path, kind, SIZED + textwrap.dedent(PYTHON[kind]))
    agree(path, SPREAD)
    agree(path, SPREAD, planar=kind != "amplitude")  # sasmodels has no 2D of that
    agree(path + "@hardsphere", SPREAD | ({"structure_factor_mode": 1} if kind == "amplitude" else {}), rtol=1e-7)


def test_a_plugin_in_python_is_fitted_and_saved(tmp_path):
    path = write(tmp_path, "fitted", SIZED + "def Iq(q, r, sld): return sld / (1 + (q * r)**2)\nIq.vectorized = True")
    data = halo.Data(q=Q, I=2 / (1 + (Q * 47) ** 2), dI=0.01, dq=1e-6)
    halo.fit(data, path, free={"radius": 40}, fixed={"background": 0}).save(tmp_path / "fit.json")
    (tmp_path / "fitted.py").unlink()
    model, pars, _ = halo.load_model(tmp_path / "fit.json")
    assert pars.radius == pytest.approx(47, rel=1e-6)
    np.testing.assert_allclose(model(Q, **pars), data.I, rtol=1e-5)


def test_its_exception_comes_out_as_it_was(tmp_path):
    path = write(tmp_path, "faulty", SIZED + "def Iq(q, r, sld): return {}['key']")
    with pytest.raises(KeyError, match="key"):
        halo.fit(halo.Data(q=Q, I=Q, dI=1), path, free={"radius": 40})


INFOS = {
    "edited": """
        model_info = load_model_info("sphere")
        model_info.name = model_info.id = "edited"
        model_info.valid = "radius < 55"
        """,
    "literal": """
        model_info = reparameterize("ellipsoid", [["radius", "Ang", 30, [0, inf], "volume", ""]],
            "half = radius / 2\\nradius_polar = half + 3\\nradius_equatorial = cbrt(M_4PI_3) * half", __file__)
        """,
    "computed": """
        rows = [[name, "Ang", 30, [0, inf], "volume", ""] for name in ["radius"]]
        model_info = reparameterize("ellipsoid", rows, "radius_polar = %g * radius" % 1.5, __file__)
        """,
}


@pytest.mark.parametrize("kind", INFOS)
def test_a_plugin_that_sets_model_info(kind, tmp_path):
    head = "from sasmodels.core import load_model_info, reparameterize\n"
    agree(write(tmp_path, kind, head + textwrap.dedent(INFOS[kind])), SPREAD, rtol=1e-6)


def test_new_parameters_for_a_plugin_with_helper_c(tmp_path):
    base = write(tmp_path, "base", PLAIN + 'Iq = "return cube(1 / (1 + q * radius));"')
    (tmp_path / "helper.c").write_text("static double twice(double x) { return 2 * x; }")
    text = f"""
        from sasmodels.core import reparameterize
        model_info = reparameterize({base!r}, [["d", "Ang", 3, [0, inf], "", ""]], "radius = twice(cube(d))", __file__,
            source=["{tmp_path}/helper.c"])
        """
    agree(write(tmp_path, "derived", text), {"d": 2.5})


def test_a_sum_from_the_editor(tmp_path):
    text = """
        from sasmodels.core import load_model_info
        from sasmodels.sasview_model import make_model_from_info
        model_info = load_model_info('sphere@hardsphere+power_law*lorentz')
        model_info.name = 'summed'
        Model = make_model_from_info(model_info)
        """
    agree(write(tmp_path, "summed", text), {"C_radius": 70, "AB_scale": 1e-6}, rtol=1e-7)
