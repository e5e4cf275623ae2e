-- Products and solutions of matrices, by the host's BLAS and LAPACK in f64. lua/types/order.lua documents them.
local check = require "halo.util.check"
local concatenate = require "halo.array.arrange".concatenate
local core = require "halo.core"
local operands = require "halo.array.operands"

local ops, typed, host = core.ops, operands.typed, core.host

---@type table<string, function>
local matrix = {}

---Two operands as stacks of matrices with three axes. A stack is of one matrix, or of as many as the result.
---@class halo.array.Matrices
---@field a halo.Buffer
---@field b halo.Buffer
---@field count integer
---@field dtype halo.Dtype
---@field finish fun(x: halo.Buffer): any gives a stack the result's shape, dtype and place

---@param name string
---@param a halo.Buffer
---@param b halo.Buffer
---@param solves boolean b goes with the rows of a, and not with its columns
---@return halo.array.Matrices
local function matrices(name, a, b, solves)
  local device = core.device_of(a, b)
  a, b = operands.placed(a, "operand 1 of " .. name, device), operands.placed(b, "operand 2 of " .. name, device)
  local left, right, stack, count = a.shape, b.shape, {}, 1
  local said = ("%s is given shapes of %s and %s"):format(name, operands.say(left), operands.say(right))
  local sides = #right > 1 and table.remove(right) or nil
  local length, columns, rows = table.remove(right), table.remove(left), table.remove(left)
  if length ~= (solves and rows or not solves and columns) then
    check.fail("%s; expected as many rows in the second as the first has %s", said, solves and "rows" or "columns")
  end
  for k = math.max(#left, #right) - 1, 0, -1 do
    local m, n = left[#left - k] or 1, right[#right - k] or 1
    if m ~= n and m ~= 1 and n ~= 1 then check.fail("%s; expected stacks of matrices that broadcast", said) end
    stack[#stack + 1] = m == 1 and n or m
    count = count * stack[#stack]
  end
  local function shape(...) return table.move({ ... }, 1, select("#", ...), #stack + 1, { table.unpack(stack) }) end
  local function stacked(x, own, m, n)
    if #own == 0 and not solves then return x:reshape(1, m, n) end
    return operands.broadcast(#own == 0 and x:reshape(m, n) or x, shape(m, n), name):reshape(count, m, n)
  end
  local dtype, result = core.promote(a.dtype, b.dtype), shape()
  if operands.whole[dtype] then dtype = solves and "f64" or core.is_mask(a) and core.is_mask(b) and "i64" or dtype end
  result[#result + 1] = solves and columns or rows
  result[#result + 1] = sides
  return {
    a = stacked(a, left, rows or 1, columns), b = stacked(b, right, length, sides or 1), count = count, dtype = dtype,
    finish = function(x)
      x = typed(x, dtype):to(device)
      return result[1] and x:reshape(result) or x:reshape(1)[1]
    end,
  }
end

---A complex system as a real one: a becomes [[re, -im], [im, re]], and b has its imaginary part below.
---@param m halo.array.Matrices
---@param solve fun(a: halo.Buffer, b: halo.Buffer): halo.Buffer
---@return any
local function as_real(m, solve)
  if not operands.real_type[m.dtype] then return m.finish(solve(m.a, m.b)) end
  local a, b = typed(m.a, m.dtype), typed(m.b, m.dtype)
  local upper, lower = concatenate({ ops.real(a), -ops.imag(a) }, 3), concatenate({ ops.imag(a), ops.real(a) }, 3)
  local x = solve(concatenate({ upper, lower }, 2), concatenate({ ops.real(b), ops.imag(b) }, 2))
  local n = x.shape[2] // 2
  x = typed(x, operands.real_type[m.dtype]):to(a.device)
  return m.finish(ops.complex(x:slice(1, n, { axis = 2 }), x:slice(n + 1, 2 * n, { axis = 2 })))
end

function matrix.matmul(a, b)
  local m = matrices("matmul", a, b, false)
  local n, rows, inner = m.count, m.a.shape[2], m.a.shape[3]
  local columns = m.b.shape[3]
  if operands.whole[m.dtype] and inner > 0 and m.a:astype "f64":norm() * m.b:astype "f64":norm() >= 2 ^ 52 then
    return m.finish(m.a:reshape(#m.a, rows, inner, 1):dot(m.b:reshape(#m.b, 1, inner, columns), 3))
  end
  return as_real(m, function(left, right)
    local product = host:zeros("f64", { n, left.shape[2], columns })
    if product.size > 0 and inner > 0 then
      core.matmul(typed(left:to(host), "f64"), typed(right:to(host), "f64"), product)
    end
    return typed(product, operands.whole[m.dtype] and "i64" or nil)
  end)
end

---@param x halo.Buffer
---@param what string
---@param rows? integer to which it is padded
---@return halo.Buffer # a new stack by columns, on the host
local function for_lapack(x, what, rows)
  if x.size == 0 or not x:isfinite():all() then
    check.fail("%s is empty, or not finite; expected finite values", what)
  end
  local shape = x.shape
  return host:zeros("f64", { shape[1], shape[3], rows or shape[2] }):copy_from(typed(x:transpose(1, 3, 2):to(host),
    "f64"), {})
end

---@param x halo.Buffer by columns, on the host
---@param m halo.array.Matrices
---@return halo.Buffer
local function from_lapack(x, m)
  return typed(x, operands.real_type[m.dtype] or m.dtype):to(m.a.device):transpose(1, 3, 2)
end

function matrix.solve(a, b)
  local m = matrices("solve", a, b, true)
  if m.a.shape[2] ~= m.a.shape[3] then
    check.fail("the matrix is %d x %d; expected a square one, or least_squares", m.a.shape[2], m.a.shape[3])
  end
  return as_real(m, function(left, right)
    local sides = for_lapack(right, "operand 2 of solve")
    local x = host:zeros("f64", sides.shape)
    core.solve(for_lapack(left, "the matrix"), sides, x)
    return from_lapack(x, m)
  end)
end

function matrix.least_squares(a, b)
  local m, rank = matrices("least_squares", a, b, true), 0
  if #a.shape > 2 or #b.shape > 2 then check.fail "least_squares is given a stack of matrices; expected one" end
  local x = as_real(m, function(left, right)
    local shape = left.shape
    local sides = for_lapack(right, "operand 2 of least_squares", math.max(shape[2], shape[3]))
    rank = core.least_squares(for_lapack(left, "the matrix"), sides)
    return from_lapack(sides, m):slice(1, shape[3], { axis = 2 }):copy()
  end)
  return x, operands.real_type[m.dtype] and rank // 2 or rank
end

return matrix
