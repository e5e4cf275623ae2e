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

---Four numbers in any order are a rotation, so only a heading can show that they are the wrong ones.
---@param path string
---@return halo.Buffer
---@return number mean_weight
local function from_file(path)
  local set, mean, heading, line = core.parse_rotations(rows.text(path, MEGABYTES), path)
  local names = rows.given(heading or "", ("%s:%d"):format(path, line), false)
  for column, name in ipairs((#names == 4 or #names == 5) and names or {}) do
    if name:lower():find "^q?x$" and column ~= 2 then
      rows.refuse(names, "x is column %d; expected the order w x y z weight", column)
    end
  end
  return set, mean
end

---@param list any[]
---@return halo.Buffer
---@return number mean_weight
local function from_list(list)
  if not check.is_list(list) then core.expected(list, "rotations", "a list with no gap or name") end
  local numbers = {}
  for k, row in ipairs(list) do
    if not check.is_list(row) then row = rows.given(row, ("rotations[%d]"):format(k), true) end
    if #row ~= 4 and #row ~= 5 then
      check.fail("rotations[%d]: there are %d values; expected w x y z, or w x y z weight", k, #row)
    end
    for i = 1, 5 do
      local value = row[i] == nil and 1 or row[i]
      numbers[5 * k - 5 + i] = tonumber(value) or core.expected(value, ("rotations[%d][%d]"):format(k, i), "a number")
    end
  end
  return core.rotations(numbers, 5)
end

---@param spec halo.DockSpec
---@param warnings string[]
---@return halo.Buffer # rows of w, x, y, z and weight
return function(spec, warnings)
  if spec.rotations and spec.angle then core.fail "both rotations and angle are given; expected one of them" end
  local source = spec.rotations or count_for(spec.angle or 15) ---@type any
  if type(source) == "number" then return core.spiral(check.whole(source, "rotations", 1, MOST)) end
  local set, mean
  if type(source) == "userdata" then core.check_buffer(source, "rotations") end
  if type(source) == "string" then
    set, mean = from_file(source)
  elseif #source == 0 then
    core.fail "rotations has no rotation; expected rows of w x y z weight"
  elseif #source > MOST then
    check.fail("rotations has %d rows; expected at most %d", #source, MOST)
  elseif type(source) == "userdata" then
    set, mean = core.rotations(source, #source.shape == 2 and source.shape[2] or 1)
  else
    set, mean = from_list(source)
  end
  if mean < 0.5 or mean > 2 then
    warnings[#warnings + 1] = ("The weights of %s have a mean of %.3g, not 1, which scales every count."):format(
      type(source) == "string" and source or "rotations", mean)
  end
  return set
end
