"""Writes arrays.lua: what NumPy gives for each element-wise operation, and how it promotes."""

import math
import warnings

import numpy as np

warnings.simplefilter("ignore")
DTYPES = dict(f16="f2", f32="f4", f64="f8", c64="c8", c128="c16", i32="i4", u32="u4", i64="i8", u8="u1")
DTYPES |= dict(i8="i1", u16="u2", i16="i2")
NAMES = {np.dtype(code): name for name, code in DTYPES.items()} | {np.dtype(bool): "u8"}
RENAMED = dict(eq="equal", ne="not_equal", lt="less", le="less_equal", gt="greater", ge="greater_equal")
INF, NAN, LEAST = math.inf, math.nan, -(2**31)

# dtype: first operands, second operands, unary operations, binary operations
CASES = {
    "f32": (
        [0.001, 1e20, -2.5, 0.5, 0, 1, -7, 3e9, INF, NAN, 2, -0.75],
        [3, 65519.9, 2, 0, 0, 0.1, -2, -7, 2, 1, NAN, INF],
        "negative square sign abs sqrt cbrt exp expm1 log log1p log2 log10 sin cos tan asin acos atan sinh cosh tanh"
        " asinh acosh atanh floor ceil round trunc real imag conj angle isnan isinf isfinite logical_not",
        "add subtract multiply divide floor_divide mod power maximum minimum atan2 hypot eq ne lt le gt ge"
        " logical_and logical_or",
    ),
    "i32": (
        [7, -7, 7, -7, 5, LEAST, 2**31 - 1, 0, -1, 3],
        [2, 2, -2, -2, 0, -1, 2, 0, 33, 31],
        "negative sign abs sqrt",
        "add multiply divide floor_divide mod maximum lt bitwise_and bitwise_or bitwise_xor left_shift right_shift",
    ),
    "u8": ([0, 1, 200, 255, 16], [1, 0, 100, 255, 2], "negative", "subtract floor_divide power"),
    "i8": (
        [7, -7, -128, 127, 5, -128, 3],
        [2, 2, -1, 127, 0, 7, 9],
        "negative square sign abs sqrt",
        "add subtract multiply divide floor_divide mod minimum ge left_shift right_shift",
    ),
    "i16": (
        [7, -7, -32768, 32767, 5, 300, -3],
        [2, 2, -1, 32767, 0, 15, 17],
        "negative square sign abs sqrt",
        "add subtract multiply divide floor_divide mod minimum ge left_shift right_shift",
    ),
    "u16": (
        [0, 1, 65535, 40000, 5, 300],
        [1, 0, 65535, 2, 16, 3],
        "negative square sign abs sqrt",
        "add subtract multiply divide floor_divide mod power maximum lt left_shift right_shift",
    ),
    "c128": (
        [3 + 4j, -4, -0.5 + 0.25j, 0, 1e-3 - 2j],
        [1j, 0.5, 2 - 1j, 2, 7 - 5j],
        "abs angle conj sqrt exp log sin cos tan sinh cosh tanh",
        "add multiply divide power eq",
    ),
}


def lua(value):
    if isinstance(value, (list, np.ndarray)):
        return "{ " + ", ".join(map(lua, value)) + " }"
    if np.iscomplexobj(value):
        return lua([value.real, value.imag])
    if not isinstance(value, np.floating):
        return str(int(value))
    return str(float(value) if value.dtype == "f2" else value).replace("nan", "0 / 0").replace("inf", "1 / 0")


print(f"-- Written by arrays.py, with NumPy {np.__version__}.")
print("-- luacheck: no max line length\nreturn {\n  promoted = {")
for name, code in DTYPES.items():
    results = {other: np.result_type(code, DTYPES[other]) for other in DTYPES}
    results |= {"whole": np.result_type(code, 1), "float": np.result_type(code, 1.0)}
    print(f"    {name} = {{", ", ".join(f'{key} = "{NAMES[result]}"' for key, result in results.items()), "},")
print("  },\n  operations = {")
for name, (a, b, unary, binary) in CASES.items():
    a, b = np.array(a, DTYPES[name]), np.array(b, DTYPES[name])
    print(f'    {{ dtype = "{name}", a = {lua(a)}, b = {lua(b)},')
    for operation in (unary + " " + binary).split():
        operands = (a, b) if operation in binary.split() else (a,)
        result = getattr(np, RENAMED.get(operation, operation))(*operands)
        print(f'      {{ "{operation}", {len(operands)}, "{NAMES[result.dtype]}", {lua(result)} }},')
    print("    },")
print("  },\n}")
