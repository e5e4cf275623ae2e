"""The package as a scientist uses it. It needs no OpenCL driver, but for the last two tests."""

import gc
import multiprocessing
import os
import pickle
import pydoc
import signal
import subprocess
import sys
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import halosas as halo

Q = np.geomspace(0.002, 0.3, 80)


def ball(q, radius):
    x = q * radius
    return 1e-4 * 25 * 4 / 3 * np.pi * radius**3 * (3 * (np.sin(x) - x * np.cos(x)) / x**3) ** 2 + 0.001


def measured(radius):
    return halo.Data(q=Q, I=ball(Q, radius), dI=0.02 * ball(Q, radius), title="ball", meta={"temperature": 20})


def radius_of(data, model):
    return halo.fit(data, model, free={"radius": (None, 10, 200)}).best.radius


def test_a_model_is_a_function_of_q():
    model, q = halo.Model("sphere"), Q.copy()
    np.testing.assert_allclose(model(q, radius=60), ball(Q, 60), rtol=1e-9)
    q *= 1.5
    np.testing.assert_allclose(model(q, radius=np.int64(60)), ball(1.5 * Q, 60), rtol=1e-9)
    np.testing.assert_allclose(model(qx=Q[:, None], qy=Q[:3]), ball(np.hypot(Q[:, None], Q[:3]), 50), rtol=1e-6)
    assert model(0.01).shape == ()
    assert not np.allclose(model(Q, dq=0.01), ball(Q, 50))


def test_a_parameter_may_have_the_name_of_a_field_of_grids():
    model = halo.Model("teubner_strey")
    np.testing.assert_array_equal(model(Q, xi=55), model.eval(halo.grid(q=Q), xi=55))


@pytest.mark.parametrize("dtype", ["?", "u1", "i1", "i2", "u2", "i4", "u4", "i8", "f2", "f4", ">f8", "c8", "c16"])
def test_an_array_comes_back_as_it_went(dtype):
    array = (np.arange(24).reshape(2, 3, 4) % 5).astype(dtype).transpose(2, 0, 1)[::2]
    np.testing.assert_array_equal(halo.lua("...", array), array)


def test_other_values_do_too():
    value = {"a": [1, 2], "b": [0.5], "c": {"d": [True, "ü\0"]}, "e": 2**62 + 1}
    assert halo.lua("...", value) == value
    assert halo.lua("1, nil, {}") == (1, None, [])
    for wrong in ({1: 2}, object(), np.ma.masked_less(Q, 0.1)):
        with pytest.raises((TypeError, ValueError)):
            halo.lua("...", wrong)


def test_a_fit_has_its_fields_and_methods():
    fit = halo.fit(measured(61), "sphere", free={"radius": (60.5, 20, 200), "scale": None})
    assert fit.best == pytest.approx({"radius": 61, "scale": 1})
    assert fit.warnings == []
    assert fit.data.dq is None
    np.testing.assert_allclose(fit.model(Q, **fit.pars), fit.curve)
    assert fit.sample(seed=1).converged
    assert "sigma" in dir(fit)
    assert "<td" in fit._repr_html_()
    with pytest.raises(AttributeError, match="bset"):
        _ = fit.bset
    with pytest.raises(ValueError, match="read-only"):
        fit.data.I[0] = 0


def test_a_list_of_results_counts_from_0():
    ranking = halo.identify(measured(61), models=["cylinder", "sphere"])
    assert ranking[0].model.name == next(iter(ranking)).model.name == "sphere"
    assert len(ranking[:]) == len(ranking)


def test_users_text_stays_text_in_a_notebook():
    data = halo.Data(q=Q, I=ball(Q, 50), dI=1, title="<script>")
    fit = halo.fit(
        model="sphere", free={"radius": 49}, parts=[{"data": data, "name": "a"}, {"data": data, "name": "b"}]
    )
    assert "&lt;script&gt;" in fit._repr_html_()


def test_each_failure_has_its_exception(tmp_path):
    with pytest.raises(ValueError, match='did you mean "radius"'):
        halo.Model("sphere")(Q, radios=3)
    with pytest.raises(OSError, match=r"absent\.dat"):
        halo.load(tmp_path / "absent.dat")
    with pytest.raises(halo.HaloError, match="nil") as caught:
        halo.lua("local function inner() return nil + 1 end inner()")
    assert not isinstance(caught.value, ValueError)
    assert "inner" in caught.value.lua_traceback


def test_a_warning_is_at_the_users_line():
    with pytest.warns(halo.HaloWarning, match="theta") as caught:
        halo.Model("cylinder")(Q, theta=3)
    assert caught[0].filename == __file__


def test_what_lua_prints_goes_to_sys_stdout(capsys):
    halo.help("sphere")
    assert "radius" in capsys.readouterr().out


def test_docstrings_are_the_pages_of_help():
    assert "Guinier's law" in pydoc.render_doc(halo.guinier)
    assert "Multiplies I and dI" in measured(50).scale.__doc__
    assert "sld_solvent" in halo.Model("sphere").__doc__
    assert "fit_all" in dir(halo)


def test_a_function_is_a_model():
    rows = [["radius", "Ang", 50, [0, np.inf], "volume"]]
    model = halo.Model({"parameters": rows, "intensity": lambda q, p: ball(q, p.radius) - 0.001})
    assert radius_of(measured(73), model) == pytest.approx(73)


def test_what_is_let_go_is_collected():
    def function():
        pass

    seen = weakref.ref(function)
    halo.lua("held = setmetatable({}, {__mode = 'v'})")
    model = halo.Model("sphere")
    halo.lua("held[1], held[2] = ...", model, function)
    del model, function
    gc.collect()
    assert halo.lua("collectgarbage(); collectgarbage(); return #held") == 0
    halo.lua("nil", print)
    assert seen() is None


def test_h5py_lives_beside_halos_own_hdf5(tmp_path):
    measured(50).save(tmp_path / "ball.h5")
    import h5py

    np.testing.assert_array_equal(h5py.File(tmp_path / "ball.h5")["sasentry01/sasdata/I"], ball(Q, 50))
    assert halo.load(tmp_path / "ball.h5").title == "ball"


def test_ctrl_c_stops_lua_and_leaves_it_usable():
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):  # noqa: PT012
        halo.lua("while true do end")
        time.sleep(5)
    assert halo.lua("1 + 1") == 2


def test_threads_take_turns():
    model = halo.Model("sphere")
    with ThreadPoolExecutor(4) as pool:
        curves = list(pool.map(lambda r: model(Q * r / 100, radius=r), range(20, 220)))
    np.testing.assert_allclose(curves, [ball(Q * r / 100, r) for r in range(20, 220)], rtol=1e-7)


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_processes_fit(method):
    model = halo.Model("sphere")
    assert radius_of(measured(40), model) == pytest.approx(40)
    assert pickle.loads(pickle.dumps(measured(40))).meta == {"temperature": 20}
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.starmap(radius_of, [(measured(r), model) for r in (50, 60)]) == pytest.approx([50, 60])


def test_a_driver_buffers_stay_on_their_device():
    buffer = halo.device().buffer("f32", np.arange(6))
    result = halo.sqrt(np.float32(3) + buffer * buffer)
    assert isinstance(result, halo.Buffer)
    np.testing.assert_allclose(np.asarray(result), np.sqrt(3 + np.arange(6) ** 2), rtol=1e-6)


def test_a_driver_in_the_child_of_a_fork_fails_at_once():
    script = """if True:
        import os, halosas as halo
        model = halo.Model("sphere", precision="f32")
        model(0.1)
        if os.fork() == 0:
            for each in (model, halo.Model("sphere")):
                try:
                    print(each(0.1) > 0, flush=True)
                except halo.DeviceError as error:
                    print(error, flush=True)
        else:
            assert os.wait()[1] == 0"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120, check=True)
    assert "does not outlive fork" in done.stdout
    assert done.stdout.endswith("True\n")
