-- The set of rotations: made for an angle or a count, or taken from a file, a list or a buffer.
local check = require "halo.util.check"
local core = require "halo.core"
local rows = require "halo.dock.rows"

local MOST = 8000000 -- enough for one degree
local MEGABYTES = 64 -- of a file, which then has too little room for more

-- The covering angles, in degrees, and the sizes of the sets that DisVis has: Karney, J. Mol. Graph. Model. 25, 595
-- (2007). Counts grow with the size, so the same size keeps them comparable.
local SETS = {
  { 62.8, 24 }, { 44.48, 60 }, { 36.47, 216 }, { 27.78, 360 }, { 20.83, 648 }, { 16.29, 1992 }, { 12.29, 4344 },
  { 9.72, 7416 }, { 8.17, 12648 }, { 7.4, 19560 }, { 6.6, 27672 }, { 6.48, 28824 }, { 5.75, 39384 }, { 5.27, 53256 },
  { 4.71, 70728 }, { 4.37, 89592 }, { 4.0, 113976 }, { 3.74, 141096 }, { 3.53, 170664 }, { 3.26, 207576 },
}

---The size of the set that is nearest in angle. Beyond the finest, it grows as the inverse cube.
---@param angle number
---@return integer
local function count_for(angle)
  if angle < 1 or angle > 360 then core.expected(angle, "angle", "1 to 360 degrees") end
  local nearest = SETS[1]
  for _, set in ipairs(SETS) do
    if math.abs(set[1] - angle) < math.abs(nearest[1] - angle) then nearest = set end
  end
  if nearest ~= SETS[#SETS] or angle >= nearest[1] then return nearest[2] end
  return math.floor(nearest[2] * (nearest[1] / angle) ^ 3)
end

---Adds a quaternion and its weight to a flat list.
---@param numbers number[]
---@param row halo.dock.Row
local function append(numbers, row)
  if #row ~= 4 and #row ~= 5 then rows.refuse(row, "there are %d values; expected w x y z, or w x y z weight", #row) end
  local first, length = #numbers, 0
  for k = 1, 5 do
    local value = tonumber(row[k] or 1) or math.huge
    if math.abs(value) > 1e100 then rows.refuse(row, "%q is not a finite number", row[k]) end
    numbers[first + k], length = value, length + (k < 5 and math.abs(value) or 0)
  end
  if length == 0 then rows.refuse(row, "the quaternion is 0; expected a rotation") end
  if numbers[first + 5] < 0 then rows.refuse(row, "the weight is %s; expected >= 0", row[5]) end
end

---Four numbers in any order are a rotation, so only a heading or another row can show that they are the wrong ones.
---@param row halo.dock.Row of a file
---@param first halo.dock.Row
local function check_columns(row, first)
  if #row ~= #first then rows.refuse(row, "there are %d values; expected %d, as in the first row", #row, #first) end
  for column, name in ipairs(row == first and row.heading and #row.heading == #row and row.heading or {}) do
    if name:lower():find "^q?x$" and column ~= 2 then
      rows.refuse(row.heading, "x is column %d; expected the order w x y z weight", column)
    end
  end
end

---@param source string|any[]
---@param warnings string[]
---@return halo.Buffer
local function listed(source, warnings)
  local numbers, name, weights = {}, type(source) == "string" and source or "rotations", 0
  if type(source) == "string" then
    local first
    for row in rows.read(source, true, warnings, MEGABYTES) do
      first = first or row
      check_columns(row, first)
      append(numbers, row)
    end
  elseif check.is_list(source) then
    for k, value in ipairs(source) do append(numbers, rows.given(value, ("rotations[%d]"):format(k), true)) end
  else
    core.expected(source, "rotations", "a list with no gap or name")
  end
  if not numbers[1] then check.fail("%s has no rotation; expected rows of w x y z weight", name) end
  for k = 5, #numbers, 5 do weights = weights + numbers[k] end
  local mean = 5 * weights / #numbers
  if mean < 0.5 or mean > 2 then
    warnings[#warnings + 1] = ("The weights of %s have a mean of %.3g, not 1, which scales every count."):format(
      name, mean)
  end
  return core.host:buffer("f64", numbers):reshape(-1, 5)
end

---@param spec halo.DockSpec
---@param warnings string[]
---@return halo.Buffer # rows of w, x, y, z and weight
return function(spec, warnings)
  if spec.rotations and spec.angle then core.fail "both rotations and angle are given; expected one of them" end
  local source = spec.rotations or count_for(spec.angle or 15) ---@type any
  if type(source) == "userdata" then core.check_buffer(source, "rotations") end
  if type(source) ~= "number" and #source > MOST then
    check.fail("rotations has %d rows; expected at most %d", #source, MOST)
  end
  if type(source) == "userdata" then source = source:totable() end
  if type(source) ~= "number" then return listed(source, warnings) end
  return core.spiral(check.whole(source, "rotations", 1, MOST))
end
