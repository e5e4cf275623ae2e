---@meta
-- The array functions: src/array/ops.c and lua/halo/array.

---A buffer, or a number that stands for every element.
---@alias halo.Operand halo.Buffer|halo.Element

---@class halo.Into
---@field out? halo.Buffer takes the result, whose dtype and shape it must have; it may be an operand

---An axis, or `{axis = n}`. The first is 1, and the last is also -1.
---@alias halo.Along integer|{axis?: integer}

---@alias halo.Unary fun(x: halo.Buffer, options?: halo.Into): halo.Buffer
---@alias halo.Binary fun(a: halo.Operand, b: halo.Operand, options?: halo.Into): halo.Buffer
---@alias halo.Reduction fun(x: halo.Buffer, along?: halo.Along): any

---Each array function is `halo.NAME(x, ...)`, and also `x:NAME(...)`. Those that work element by element broadcast and
---promote as NumPy does. A reduction gives a number or, along an axis, a buffer without that axis.
---@class halo.Arrays
---@field negative halo.Unary -x
---@field square halo.Unary x * x
---@field sign halo.Unary -1, 0 or 1
---@field abs halo.Unary the absolute value, which is real
---@field sqrt halo.Unary the square root
---@field cbrt halo.Unary the cube root
---@field exp halo.Unary e to the power x
---@field expm1 halo.Unary exp(x) - 1, accurate near 0
---@field log halo.Unary the natural logarithm
---@field log1p halo.Unary log(1 + x), accurate near 0
---@field log2 halo.Unary the logarithm to base 2
---@field log10 halo.Unary the logarithm to base 10
---@field sin halo.Unary of radians
---@field cos halo.Unary of radians
---@field tan halo.Unary of radians
---@field asin halo.Unary in radians
---@field acos halo.Unary in radians
---@field atan halo.Unary in radians
---@field sinh halo.Unary the hyperbolic sine
---@field cosh halo.Unary the hyperbolic cosine
---@field tanh halo.Unary the hyperbolic tangent
---@field asinh halo.Unary the inverse of sinh
---@field acosh halo.Unary the inverse of cosh
---@field atanh halo.Unary the inverse of tanh
---@field erf halo.Unary the error function
---@field erfc halo.Unary 1 - erf(x), accurate for large x
---@field gamma halo.Unary the gamma function
---@field floor halo.Unary rounds down
---@field ceil halo.Unary rounds up
---@field round halo.Unary rounds to the nearest whole number, and a half to the even one
---@field trunc halo.Unary rounds towards 0
---@field real halo.Unary the real part
---@field imag halo.Unary the imaginary part
---@field conj halo.Unary the complex conjugate
---@field angle halo.Unary the phase, in radians
---@field isnan halo.Unary 1 where x is NaN, else 0
---@field isinf halo.Unary 1 where x is infinite, else 0
---@field isfinite halo.Unary 1 where x is neither infinite nor NaN, else 0
---@field logical_not halo.Unary 1 where x is 0, else 0
---@field add halo.Binary a + b
---@field subtract halo.Binary a - b
---@field multiply halo.Binary a * b
---@field divide halo.Binary a / b, which is a float
---@field floor_divide halo.Binary a // b
---@field mod halo.Binary a % b, which has the sign of b
---@field power halo.Binary a ^ b
---@field maximum halo.Binary the larger, or NaN if either is
---@field minimum halo.Binary the smaller, or NaN if either is
---@field atan2 halo.Binary the angle of the point (b, a)
---@field hypot halo.Binary sqrt(a^2 + b^2), with no overflow on the way
---@field complex halo.Binary a + ib
---@field eq halo.Binary 1 where a equals b, else 0
---@field ne halo.Binary 1 where a differs from b, else 0
---@field lt halo.Binary 1 where a < b, else 0
---@field le halo.Binary 1 where a <= b, else 0
---@field gt halo.Binary 1 where a > b, else 0
---@field ge halo.Binary 1 where a >= b, else 0
---@field logical_and halo.Binary 1 where neither is 0, else 0
---@field logical_or halo.Binary 1 where either is not 0, else 0
---@field bitwise_and halo.Binary a & b
---@field bitwise_or halo.Binary the bits that are set in either
---@field bitwise_xor halo.Binary a ~ b
---@field left_shift halo.Binary a << b
---@field right_shift halo.Binary a >> b, which keeps the sign
---@field sum halo.Reduction the sum; floats keep their accuracy at any length, and whole numbers are summed in i64
---@field mean halo.Reduction the mean
---@field min halo.Reduction the least, or NaN if there is one
---@field max halo.Reduction the greatest, or NaN if there is one
---@field argmin halo.Reduction the index of the first minimum; with no axis, among all elements in their order
---@field argmax halo.Reduction the index of the first maximum; with no axis, among all elements in their order
---@field norm halo.Reduction the square root of the sum of the squared absolute values
---@field any halo.Reduction whether any element is not 0: a boolean, or along an axis a buffer of 0 and 1
---@field all halo.Reduction whether no element is 0: a boolean, or along an axis a buffer of 0 and 1
---@field cumsum halo.Reduction the running sums; with no axis, of all elements in their order
local Arrays = {}

---`a` where the condition is not 0, and `b` elsewhere.
---@param condition halo.Operand
---@param a halo.Operand
---@param b halo.Operand
---@param options? halo.Into
---@return halo.Buffer
function Arrays.where(condition, a, b, options) end

---`a` where `test` is above 0, and `b` elsewhere.
---@param test halo.Operand
---@param a halo.Operand
---@param b halo.Operand
---@param options? halo.Into
---@return halo.Buffer
function Arrays.if_positive(test, a, b, options) end

---`x`, limited to the range from `least` to `most`.
---@param x halo.Buffer
---@param least halo.Operand
---@param most halo.Operand
---@param options? halo.Into
---@return halo.Buffer
function Arrays.clip(x, least, most, options) end

---The sum of `a * b`, with no conjugate. The shapes must agree or, along an axis, broadcast.
---@param a halo.Buffer
---@param b halo.Buffer
---@param along? halo.Along
---@return any
function Arrays.dot(a, b, along) end

---A new buffer with the axes reversed, or in the order given.
---@param x halo.Buffer
---@param ... integer|integer[]
---@return halo.Buffer
function Arrays.transpose(x, ...) end

---The entries at those indices along an axis, by default the first.
---@param x halo.Buffer
---@param indices halo.Buffer|integer[]
---@param along? halo.Along
---@return halo.Buffer
function Arrays.take(x, indices, along) end

---@class halo.HistogramOptions
---@field range? [number, number] of bins given by their count; by default from the least value to the greatest
---@field weights? halo.Buffer one for each value

---How many values, or what weight of them, fall in each bin. The last bin includes its end.
---@param x halo.Buffer
---@param bins? integer|number[]|halo.Buffer how many, by default 10; or their edges
---@param options? halo.HistogramOptions
---@return halo.Buffer sums
---@return halo.Buffer edges
function Arrays.histogram(x, bins, options) end

---@class halo.RotateOptions
---@field interpolation? "nearest"|"linear" the first by default. "linear" gives f32 for up to 16 bits, else f64.
---@field centre? number[] the x, y and z that stay, counted from 1; by default `n // 2 + 1` along each axis

---A volume `[z][y][x]`, turned about its middle voxel. What comes from outside it is 0.
---@param volume halo.Buffer
---@param rotation number[]|number[][]|halo.Buffer a quaternion `{w, x, y, z}`, or the rows of a matrix
---@param options? halo.RotateOptions
---@return halo.Buffer
function Arrays.rotate(volume, rotation, options) end

---@class halo.ArrayBuilders
local Builders = {}

---The buffers joined along an axis, by default the first.
---@param buffers halo.Buffer[]
---@param along? halo.Along
---@return halo.Buffer
function Builders.concatenate(buffers, along) end

---@class halo.BuilderOptions
---@field dtype? halo.Dtype buffers are converted to it; by default they are promoted to a common one
---@field preamble? string OpenCL C that goes first, such as includes and functions
---@field name? string for `halo.profile`

---An element-wise function from one expression of OpenCL C. It broadcasts, and takes `out`, as the built-in ones do.
---@param arguments string their names, such as "x, width"
---@param expression string
---@param options? halo.BuilderOptions
---@return fun(...): halo.Buffer
function Builders.elementwise(arguments, expression, options) end

---A reduction from an expression of OpenCL C that combines `a` and `b`, in any order and grouping.
---@param expression string
---@param neutral number the value that changes nothing when it is combined
---@param options? halo.BuilderOptions
---@return halo.Reduction
function Builders.reduction(expression, neutral, options) end
