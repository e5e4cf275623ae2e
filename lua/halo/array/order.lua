-- Stable sorts, and the search of what is sorted. lua/types/order.lua documents them.
local check = require "halo.util.check"
local core = require "halo.core"
local kernels = require "halo.array.kernels"
local operands = require "halo.array.operands"

local SHORT_LINE, MOST_SORTED = 96, (1 << 32) - 1
local FRACTION = { f16 = 10, f32 = 23, f64 = 52 }

---@type table<string, function>
local order = {}

---@param x halo.Buffer
---@param with_order boolean
---@return table<string, halo.Kernel>
---@return table<string, any> defines
local function program_for(x, with_order)
  local device, width = x.device --[[@as halo.Device]], kernels.width(x.dtype)
  local team = core.team(device)
  local defines = { -- an odd run keeps a team out of each other's banks of local memory
    T = kernels.BITS[width], WIDTH = width, FRACTION = FRACTION[x.dtype] or 0, SIGNED = x.dtype:sub(1, 1) == "i",
    ORDER = with_order, TEAM = team, RUN = 15, DIGIT_BITS = team == 1 and 11 or 4,
  }
  return kernels.in_teams(device, "order", defines), defines
end

---Sorts all elements, from the lowest digit up. Whole numbers take only the digits in which they differ.
---@param x halo.Buffer
---@param with_order boolean
---@return halo.Buffer # the values or, with_order, their positions in u32
local function by_digits(x, with_order)
  local program, defines = program_for(x, with_order)
  local device, n, least, span = x.device --[[@as halo.Device]], x.size, 0, -1 >> 64 - defines.WIDTH
  if n > MOST_SORTED then check.fail("there are %d values to sort; expected at most %d", n, MOST_SORTED) end
  if operands.whole[x.dtype] then
    least = x:min()
    span = x:max() - least | 1
  end
  local tiles = defines.TEAM == 1 and math.min(n // 65536 + 1, 4 * device.compute_units)
    or -(-n // (defines.TEAM * defines.RUN))
  local counts <close> = core.empty(device, "i64", tiles << defines.DIGIT_BITS)
  local values, positions, shift = x, core.empty(device, "u32", 1), 0
  while span >> shift ~= 0 do
    program.tally:run(tiles * defines.TEAM, values, n, least, shift, counts)
    local ends <close> = core.scan(counts)
    local moved, placed = core.empty(device, x.dtype, n), core.empty(device, "u32", with_order and n or 1)
    program.move:run(tiles * defines.TEAM, values, n, least, shift, ends, moved, positions, placed)
    if shift > 0 then values:close() end
    positions:close()
    values, positions, shift = moved, placed, shift + defines.DIGIT_BITS
  end
  local _ <close> = with_order and values or positions
  return with_order and positions or values
end

---Long lines are sorted all together, and then by the line that each value is of.
---@param x halo.Buffer
---@param axis integer
---@param with_order boolean
---@return halo.Buffer
local function by_lines(x, axis, with_order)
  local outer, length, inner = operands.lines(x.shape, axis)
  local all <close> = by_digits(x, true)
  local from <close> = all - 1
  local lines <close> = from // (length * inner) * inner + from % inner
  local grouped <close> = all:take(by_digits(lines, true))
  local result <close> = with_order and (grouped:astype "i64" - 1) // inner % length + 1 or x:reshape(-1):take(grouped)
  return result:reshape(outer, inner, length):transpose(1, 3, 2):reshape(x.shape)
end

for name, with_order in pairs { sort = false, argsort = true } do
  order[name] = function(x, along)
    x = operands.reals(x, "the operand of " .. name)
    local axis = operands.axis(x, along) or #x.shape
    local outer, length, inner = operands.lines(x.shape, axis)
    local result
    if length <= SHORT_LINE or x.size == 0 then
      result = core.empty(x.device, with_order and "i64" or x.dtype, x.shape)
      if x.size > 0 then program_for(x, with_order).rank_lines:run(x.size, x, x.size, length, inner, result) end
    elseif outer * inner > 1 then
      result = by_lines(x, axis, with_order)
    else
      local flat <close> = by_digits(x, with_order)
      result = operands.typed(flat:reshape(x.shape), with_order and "i64" or nil)
    end
    return with_order and result or core.like(result, { x })
  end
end

function order.searchsorted(sorted, values, options)
  local side = check.options(options, { side = "string" }).side or "left"
  core.choose(side, "side", { "left", "right" })
  local device, lone = core.device_of(sorted, values), type(values) == "number"
  sorted, values = operands.reals(sorted, "sorted", device), operands.reals(lone and { values } or values, "values",
    device)
  local n, dtype = sorted.size, core.promote(sorted.dtype, values.dtype)
  local before, after = sorted:slice(1, math.max(#sorted - 1, 0)), sorted:slice(math.min(2, #sorted + 1), #sorted)
  if #sorted.shape > 1 or not (before:le(after) | after:isnan()):all() then
    check.fail "sorted is not a list in order; expected values that never fall, as from :sort()"
  end
  local found = core.empty(device, "i64", values.shape):fill(1)
  if n > 0 and found.size > 0 then
    sorted, values = operands.typed(sorted, dtype), operands.typed(values, dtype)
    program_for(sorted, false).search:run(found.size, sorted, n, values, found.size, side == "right" and 1 or 0, found)
  end
  return lone and found[1] or found
end

return order
