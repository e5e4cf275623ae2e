"""Writes the files of nxcansas/ with h5py: python nxcansas.py. tests/data/test_nxcansas.lua holds their values."""

import pathlib

import h5py
import numpy as np

FOLDER = pathlib.Path(__file__).with_suffix("")
Q, I = [0.1, 0.2, 0.3], [30.0, 20.0, 10.0]


def create(name, **options):
    return h5py.File(FOLDER / name, "w", libver=("v108", "v110"), **options)


def group(parent, name, kind="SASdata", **attributes):
    made = parent.create_group(name)
    made.attrs.update({"canSAS_class": kind, **attributes})
    return made


def array(parent, name, values, **attributes):
    parent[name] = values
    parent[name].attrs.update(attributes)


def curve(parent, name, **attributes):
    data = group(parent, name, **attributes)
    array(data, "Q", Q, units="1/A")
    array(data, "I", I)
    return data


with create("curves.h5", userblock_size=512) as file:
    entry = group(file, "b slit", "SASentry")
    data = curve(entry, "data", mask="bad", I_uncertainty="error")
    data["Q"].attrs["resolutions"] = ["dQw", "dQl"]
    data["error"], data["bad"], data["dQl"], data["dQw"] = [3, 2, 1], [False, True, False], 0.117, [1e-3] * 3

    entry = file.create_group("a older")  # strings of fixed length, some in arrays
    entry["title"], entry["run"], entry["start_time"] = np.array([b"silica  "]), 42, "2020-02-03T04:05:06"
    array(group(entry, "sample", "SASsample"), "temperature", np.float32(298.15), units="K")
    data = entry.create_group("anything")
    data.attrs.update(NX_class=np.bytes_("SASdata"), signal=np.array([b"counts"]))
    array(data, "Q", np.array([3, 1, 2, 0], ">f4"), unit=np.bytes_("1/nm"), resolutions="dQ")
    array(data, "counts", [100.0, 300, 200, 1], unit="1/m", uncertainty="sigma")
    data["sigma"], data["dQ"] = [10.0, 30, 20, 1], [0.3, 0.1, 0.2, 1]
    curve(entry, "plain NXdata", canSAS_class="", NX_class="NXdata")
    entry["loop"], entry["alias"] = entry, h5py.SoftLink("/b slit/data")

with create("series.h5") as file:
    entry = group(file, "entry", "SASentry")
    entry["title"], entry["start_time"] = "kinetics", "noon"
    array(group(entry, "sample", "SASsample"), "temperature", [20.0, 25.0], units="C")
    data = group(entry, "shared q", I_axes="Time,Q")
    array(data, "Q", Q, units="1/angstrom")
    array(data, "Time", [0.5, 1.5], units="s")
    data.create_dataset("I", data=[I, np.multiply(I, 2)], dtype="f4", chunks=(1, 2), compression="gzip")
    data["Idev"], data["Qdev"], data["mask"] = [[3.0, 2, 1], [6, 4, 2]], [0.01] * 3, [[0, 0, 0], [1, 0, 0]]
    data = group(entry, "their own q", I_axes=["Time", "Q"])
    data["Q"], data["I"] = [Q, np.multiply(Q, 2)], [I, I]

with create("patterns.h5") as file:
    qx, qy = np.meshgrid([0.0, 0.03, 0.04], [0.0, 0.04])
    data = group(file, "1 components", I_axes="Q,Q")
    array(data, "Qx", qx, resolutions="Qxdev")
    array(data, "Qy", qy, resolutions="Qydev")
    data["I"], data["Qxdev"], data["Qydev"] = [[1.0, 2, 3], [4, 5, 6]], 0 * qx + 0.002, 0 * qx + 0.001
    data["mask"] = qx > 0.035
    data = group(file, "2 vector")
    data["Q"], data["I"] = [qx + 1, qy, 0 * qx], [[1.0, 2, 3], [4, 5, 6]]
    data = group(file, "3 frames", I_axes="Time,Q,Q")
    data["Qx"], data["Qy"], data["I"] = qx + 1, qy, np.arange(12.0).reshape(2, 2, 3)

with create("faults.h5") as file:  # the first is sound, and those that link to series.h5 would be too
    other = "tests/reference/nxcansas/series.h5"
    curve(file, "a")["I"].attrs["uncertainties"] = "lost"
    broken = {name: curve(file, name) for name in "bcdefghi"}
    for name in "bcdefg":
        del broken[name]["I"]
    broken["b"]["I"] = h5py.ExternalLink(other, "/entry/shared q/Q")
    broken["c"].create_dataset("I", (3,), "f8", external=[(other, 0, 24)])
    layout = h5py.VirtualLayout((3,), "f8")
    layout[:] = h5py.VirtualSource(other, "/entry/shared q/Q", (3,))
    broken["d"].create_virtual_dataset("I", layout)
    broken["e"].create_dataset("I", (2**40,), "f8", chunks=(16,))
    broken["f"]["I"] = [1.0, 2.0]
    broken["g"]["I"] = ["a", "b", "c"]
    broken["h"]["Q"].attrs["units"] = "degree"
    del broken["i"]["I"]
    file["outside"] = h5py.ExternalLink(other, "/entry")
    broken["i"]["I"] = h5py.SoftLink("/outside/shared q/Q")

with create("extras.h5") as file:
    data = curve(file, "a scaled")
    data["I"].attrs["scaling_factor"] = "I_scaling"
    data["I_scaling"], data["Idev"] = 0.5, [3.0, 2.0, 1.0]
    data = group(file, "b packed")
    array(data, "Q", np.linspace(0.001, 0.1, 100), units="1/A")
    data.create_dataset("I", data=np.full(100, 7.0), compression="lzf")
    data = group(file, "c unknown filter")
    array(data, "Q", Q, units="1/A")
    packed = data.create_dataset("I", (3,), "f8", chunks=(3,), compression=399, allow_unknown_filter=True)
    packed.id.write_direct_chunk((0,), bytes(10))
    for name, q in ("d no unit", Q), ("e no unit, and wide", [1.0, 2.0, 3.0]):
        data = group(file, name)
        data["Q"], data["I"] = q, I
