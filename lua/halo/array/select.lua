-- Reading and writing by a mask, and writing by indices. lua/types/order.lua documents them.
local blame = require "halo.util.blame"
local check = require "halo.util.check"
local core = require "halo.core"
local kernels = require "halo.array.kernels"
local operands = require "halo.array.operands"

local ops, placed, typed = core.ops, operands.placed, operands.typed

---@type table<string, function>
local selection = {}

---The values where a mask is not 0 or, with none, the positions of those places.
---@param mask halo.Buffer
---@param values? halo.Buffer
---@return halo.Buffer
local function kept(mask, values)
  local device, dtype = mask.device --[[@as halo.Device]], values and values.dtype or "i64"
  if mask.size == 0 then return core.empty(device, dtype, 0) end
  local n = mask.size
  if n >> 32 > 0 then check.fail("the mask has %d elements; expected fewer than 2^32", n) end
  local program, team = kernels.in_teams(device, "select",
    { T = kernels.BITS[kernels.width(dtype)], INDICES = not values, RUN = 16 })
  local span = -(-n // (2048 * (team == 1 and 64 or 2048))) * 2048 -- of whole tiles
  local spans = -(-n // span)
  local counts <close> = core.empty(device, "i64", spans)
  program.tally:run(spans * team, mask, n, span, counts)
  local result = core.empty(device, dtype, core.reduce(counts, "add", 0))
  if result.size > 0 then program.keep:run(spans * team, mask, n, span, counts, values or mask, result) end
  return result
end

---@param x halo.Buffer
---@param mask any
---@param device halo.Device
---@return halo.Buffer mask
---@return integer[] # the shape of x with the mask's axes as one
local function mask_of(x, mask, device)
  mask = placed(mask, "the mask", device)
  if mask.dtype ~= "u8" then check.fail("the mask is a buffer of %s; expected u8, as from :ne(0)", mask.dtype) end
  local shape, own = x.shape, mask.shape
  if #own > #shape or table.concat(shape, " ", 1, #own) ~= table.concat(own, " ") then
    check.fail("the shape of the mask is %s; expected %s, or its first axes", operands.say(own),
      operands.say(shape))
  end
  return mask, { mask.size, table.unpack(shape, #own + 1) }
end

function selection.nonzero(x)
  x = placed(x, "the operand of nonzero")
  return kept(x.dtype == "u8" and x or ops.ne(x, 0))
end

function selection.select(x, mask)
  local device = core.device_of(x, mask)
  x = placed(x, "the operand of select", device)
  local truth, rows = mask_of(x, mask, device)
  return #rows > 1 and x:reshape(rows):take(kept(truth)) or core.like(kept(truth, x), { x })
end

---@param indices halo.Buffer
---@param length integer
---@return halo.Buffer order u32: the places of the indices, from those of index 1 on
---@return halo.Buffer starts where each index starts in that, and where the last ends
local function grouped(indices, length)
  local device, flat = indices.device --[[@as halo.Device]], indices:reshape(indices.size)
  local least, most = flat.size > 0 and flat:min() or 1, flat.size > 0 and flat:max() or 0
  if least < 1 or most > length then
    check.fail("an index is %d; expected 1 to %d", least < 1 and least or most, length)
  end
  local order <close> = flat:argsort()
  local sorted <close> = flat:take(order)
  return order:astype "u32", sorted:searchsorted(device:arange("i64", 1, length + 2))
end

---@param values halo.Buffer on the device of the next two, as outer x length x inner
---@param order halo.Buffer
---@param starts halo.Buffer
---@return halo.Buffer
local function sum_groups(values, order, starts)
  if operands.real_type[values.dtype] then
    return ops.complex(sum_groups(ops.real(values), order, starts), sum_groups(ops.imag(values), order, starts))
  end
  local device, groups = values.device --[[@as halo.Device]], #starts - 1
  local outer, length, inner = table.unpack(values.shape)
  local dtype, source = operands.summed[values.dtype] or values.dtype, typed(values, values.dtype == "f16" and "f32"
    or nil)
  local sums = core.empty(device, dtype, { outer, groups, inner })
  if sums.size == 0 or length == 0 then return sums:fill(0) end
  local defines = { V = kernels.STORED[source.dtype], T = dtype == "i64" and "ulong" or kernels.STORED[dtype],
    TEAM = (inner > 1 or length < 32 * groups) and 1 or nil }
  local program, team = kernels.in_teams(device, "groups", defines, kernels.precision(dtype))
  program.sum_groups
    :run({ global = sums.size * team, group = team > 1 and team or nil }, source, order, starts, sums, sums.size,
      groups, length, inner)
  return sums
end

function selection.groups(indices, count)
  local device = core.device_of(indices)
  indices, count = operands.indices(indices, device), check.whole(count, "count", 0, 1 << 40)
  local own, size, order, starts = indices.shape, indices.size, grouped(indices, count)
  return function(values)
    values = placed(values, "values", device)
    local shape = values.shape
    local leading = #shape - #own
    if leading < 0 or table.concat(shape, " ", leading + 1) ~= table.concat(own, " ") then
      check.fail("the shape of values is %s; expected it to end in %s, that of the indices", operands.say(shape),
        operands.say(own))
    end
    shape = table.move(shape, 1, leading, 1, { [leading + 1] = count })
    local view <close> = values:reshape((operands.lines(shape, #shape)), size, 1)
    return sum_groups(view, order, starts):reshape(shape)
  end
end

---What is to be written into x, which must keep its value there, but for the rounding of a float.
---@param x halo.Buffer
---@param values any
---@param device halo.Device
---@return halo.Buffer
local function source_for(x, values, device)
  if type(values) == "number" or type(values) == "table" then
    values = blame.within("values: ", core.host.buffer, core.host, x.dtype, type(values) == "number" and { values }
      or values)
  end
  values = placed(values, "values", device)
  if core.promote(values.dtype, x.dtype) ~= x.dtype then
    check.fail("values is a buffer of %s; expected %s or a narrower dtype, so convert it by :astype", values.dtype,
      x.dtype)
  end
  return typed(values, x.dtype)
end

---Makes a function that writes into entries of x along an axis, from one that gives all the new values.
---@param name string
---@param combine fun(old: halo.Buffer, values: halo.Buffer, order: halo.Buffer, starts: halo.Buffer): halo.Buffer
local function define(name, combine)
  selection[name] = function(x, indices, values, along)
    local device = core.device_of(x, indices, values)
    local old <close> = placed(x, "the operand of " .. name, device):reshape(x.shape)
    local shape, axis = x.shape, operands.axis(x, along) or 1
    local outer, length, inner = operands.lines(shape, axis)
    indices = operands.indices(indices, device)
    local taken = table.move(indices.shape, 1, #indices.shape, axis, { table.unpack(shape, 1, axis - 1) })
    table.move(shape, axis + 1, #shape, #taken + 1, taken)
    values = operands.broadcast(source_for(x, values, device), taken, "values")
    if indices.size == 0 then return x end
    local new <close> = combine(old:reshape(outer, length, inner), values:reshape(outer, indices.size, inner),
      grouped(indices, length))
    return x:copy_from(new:reshape(shape))
  end
end

define("put", function(old, values, order, starts)
  local first, last = starts:slice(1, #starts - 1), starts:slice(2, #starts) - 1
  return ops.where(last:ge(first):reshape(-1, 1), values:take(order:take(ops.maximum(last, 1)), 2), old)
end)

define("add_at", function(old, values, order, starts)
  return typed(sum_groups(values, order, starts) + old, old.dtype)
end)

function selection.assign(x, mask, values)
  core.check_buffer(x, "the operand of assign")
  local device = core.device_of(x, mask, values)
  local truth, rows = mask_of(x, mask, device)
  values = source_for(x, values, device)
  if values.size ~= 1 then
    selection.put(x:reshape(rows), kept(truth), values)
    return x
  end
  local shape = truth.shape
  for k = #shape + 1, #x.shape do shape[k] = 1 end
  return ops.where(#rows > 1 and truth:reshape(shape) or truth, values:reshape(1), x, { out = x })
end

return selection
