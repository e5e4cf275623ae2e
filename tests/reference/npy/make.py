"""Writes the files of this folder, which tests/array/test_npy.lua reads. It was run with NumPy 2.4.6."""

import os

import numpy as np

os.chdir(os.path.dirname(os.path.abspath(__file__)))
ramp = np.arange(6).reshape(2, 3)
values = {"f": ramp - 2.5, "c": ramp - 2.5 + 1j * ramp, "b": ramp % 2}
for code in ["f2", "f4", "f8", "c8", "c16", "b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8"]:
    array = values.get(code[0], ramp).astype(code)
    if code[0] in "iu":
        array[0, 0], array[1, 2] = np.iinfo(code).min, min(np.iinfo(code).max, 2**63 - 1)
    np.save(code, array.astype("<" + code))
    if code in ("f2", "c16", "i2", "u8"):
        np.save(code + "_big", array.astype(">" + code))

for major in (2, 3):
    with open(f"version_{major}.npy", "wb") as file:
        np.lib.format.write_array(file, values["f"], version=(major, 0))
np.save("fortran", np.asfortranarray(np.arange(24).reshape(2, 3, 4).astype(">i2")))
np.save("scalar", np.float64(2.5))
np.save("empty", np.zeros((0, 3), "f4"))
np.save("list", np.arange(3.0))

np.save("too_large", np.array([1, 2**63], "u8"))
np.save("pickled", np.array([{}, 1], object))
np.save("structured", np.zeros(2, [("q", "f8"), ("I", "f8")]))
np.save("strings", np.array(["q", "I"]))
np.savez("archive", q=ramp)
