-- Turns a detector's frames into curves with Poisson errors, and fits each as it comes. docs/frames.md describes it.
--   halo scripts/integrate.lua FRAMES.npy GEOMETRY.poni [--mask MASK.npy] [--model sphere] [--out FOLDER]
-- With no arguments, it makes frames of growing spheres. `require "integrate"` gives its functions.
local integrate = {}

---In metres and radians, as in a PONI file. 1 is along a column of the frame, and 2 along a row.
---@class integrate.Geometry
---@field distance number
---@field poni1 number
---@field poni2 number
---@field rot1 number
---@field rot2 number
---@field pixel1 number
---@field pixel2 number
---@field wavelength number

---@param path string of a PONI file
---@param pixel? number its size, where the file gives only a detector's name
---@return integrate.Geometry
function integrate.geometry(path, pixel)
  local file <close> = assert(io.open(path))
  local bytes = file:read(1 << 20) or error(path .. " is empty", 0)
  local text = ("\n" .. bytes):gsub("\xEF\xBB\xBF", ""):gsub("\r", "\n")
  text = text:gsub("\n%s*#[^\n]*", ""):lower():gsub("pixelsize", "pixel")
  ---@param key string
  ---@return string? # the last, as each calibration is added to the file
  local function value(key)
    local found = text:match(".*%f[%w]" .. key .. '"?%s*:[ \t]*([^\n}]*)')
    return found and found:gsub(',%s*".*', ""):match "^(.-)%s*$"
  end
  for key, plain in pairs { orientation = "3", splinefile = "null none", parallax = "false" } do
    if value(key) and not plain:find(value(key) --[[@as string]], 1, true) then
      error(("%s has the %s %s; expected %s, as for a plain flat detector"):format(path, key, value(key),
        plain:match "%S+"), 0)
    end
  end
  local geometry = {}
  for key in ("distance poni1 poni2 rot1 rot2 pixel1 pixel2 wavelength"):gmatch "%S+" do
    local number, signed = key:find "^pixel" and pixel or tonumber(value(key) or ""), key:find "^[rp]o"
    if not (number and math.abs(number) < math.huge and (signed or number > 0)) then
      error(("%s gives no %s; expected a %snumber%s"):format(path, key, signed and "" or "positive ", key:find "^pixel"
        and ", or --pixel" or ""), 0)
    end
    geometry[key] = number
  end
  return geometry
end

---@param g integrate.Geometry
---@param shape integer[] of a frame
---@return halo.Buffer q of each pixel's centre, in 1/Å
---@return halo.Buffer solid its solid angle, over that of a pixel at normal incidence
function integrate.pixels(g, shape)
  local device, distance = halo.device(), g.distance
  local down = ((device:arange("f64", shape[1]) + 0.5) * g.pixel1 - g.poni1):reshape(-1, 1)
  local across = (device:arange("f64", shape[2]) + 0.5) * g.pixel2 - g.poni2
  local s1, c1, s2, c2 = math.sin(g.rot1), math.cos(g.rot1), math.sin(g.rot2), math.cos(g.rot2)
  local ahead = distance * c1 - across * s1
  local angle = halo.atan2(halo.hypot(down * c2 - ahead * s2, across * c1 + distance * s1), down * s2 + ahead * c2)
  return halo.sin(angle / 2) * (4e-10 * math.pi / g.wavelength), (distance / halo.hypot(halo.hypot(down, across),
    distance)) ^ 3
end

---Where a detector marks a pixel as no count: with a negative number or NaN, or the largest of an unsigned dtype.
local MARKED = { u8 = 0xff, u16 = 0xffff, u32 = 0xffffffff }

---@param geometry integrate.Geometry
---@param shape integer[] of a frame
---@param bins integer of one width, over the q of the pixels that count
---@param mask? halo.Buffer not 0 where a pixel is to be left out
---@return fun(frame: halo.Buffer): halo.Data
function integrate.integrator(geometry, shape, bins, mask)
  local device, q, solid = halo.device(), integrate.pixels(geometry, shape)
  if mask and table.concat(mask.shape, " x ") ~= table.concat(shape, " x ") then
    error(("the mask is %s; expected %s"):format(table.concat(mask.shape, " x "), table.concat(shape, " x ")), 0)
  end
  local used = mask and mask:eq(0) or q:ge(0)
  if not used:any() then error("the mask leaves no pixel; expected 0 where one counts", 0) end
  local least, most = q[used]:min(), q[used]:max()
  local bin = halo.minimum(((q - least) * (bins / (most - least))):astype "i32", bins - 1) + 1
  local sum = halo.groups(halo.where(used, bin, bins + 1), bins + 1)
  local solids, moments = sum(solid):to(halo.host), sum(solid * q):to(halo.host)

  return function(frame)
    local counts <close> = frame:to(device)
    local limit, weights, weighted_q = MARKED[counts.dtype] or math.huge, solids, moments
    local totals ---@type halo.Buffer
    if counts:max() < limit and (MARKED[counts.dtype] or counts:min() >= 0) then
      totals = sum(counts)
    else
      local good <close> = counts:ge(0) & counts:lt(limit)
      totals, weights, weighted_q = sum(halo.where(good, counts, 0)), sum(solid * good), sum(solid * q * good)
    end
    local columns = halo.concatenate { weighted_q / weights, totals / weights, halo.maximum(totals,
      1):astype "f64":sqrt() / weights, weights }:reshape(4, -1)
    local rows = columns:take(columns[4]:slice(1, bins):nonzero(), 2):to(halo.host)
    return halo.data { q = rows[1], I = rows[2], dI = rows[3] }
  end
end

if ... == "integrate" then return integrate end

local parser = require "argparse" ("halo scripts/integrate.lua", "Integrates a stack of frames, and fits each curve.")
parser:argument("frames", "a .npy file of counts: one frame, or a stack"):args "?"
parser:argument("geometry", "a PONI file"):args "?"
parser:option("--mask", "a .npy file that is not 0 where a pixel is left out")
parser:option("--pixel", "the size of a pixel, in metres"):convert(tonumber)
parser:option("--bins", "how many", "200"):convert(function(text)
  local bins = math.tointeger(tonumber(text) or 0)
  return bins and bins > 0 and bins <= 1000000 and bins or nil
end)
parser:option("--model", "is fitted to each curve")
parser:option("--out", "a folder that is there, for frame_0001.dat and so on")
local given = parser:parse { ... }

local frames, geometry, mask
if given.frames then
  if not (given.geometry and (given.model or given.out)) then
    parser:error "expected a geometry, and --model or --out"
  end
  frames, geometry = halo.load_npy(given.frames), integrate.geometry(given.geometry, given.pixel)
  mask = given.mask and halo.load_npy(given.mask)
  if #frames.shape == 2 then frames = frames:reshape(1, table.unpack(frames.shape)) end
  if #frames.shape ~= 3 then parser:error "the frames have the wrong number of axes; expected 2 or 3" end
else
  geometry = { distance = 2, poni1 = 0.012, poni2 = 0.015, rot1 = 0, rot2 = 0, pixel1 = 172e-6, pixel2 = 172e-6,
    wavelength = 1e-10 }
  local q, solid = integrate.pixels(geometry, { 256, 256 })
  local grid = halo.grid.linear(0.002, 0.2, 4000)
  frames, mask, given.model = halo.host:zeros("u16", { 4, 256, 256 }), q:lt(0.005), given.model or "sphere"
  for k = 1, #frames do
    local I = halo.model "sphere":eval(grid, { radius = 50 + 5 * k, radius_pd = 0.1, scale = 0.3, background = 0.5 })
    frames[k] = q.device:random("u16", q.shape, { distribution = "poisson", mean = q:interp(grid.q, I) * solid,
      seed = k })
  end
end

local curve_of, starts = integrate.integrator(geometry, frames[1].shape, given.bins, mask), nil
for k = 1, #frames do
  local data, cells = curve_of(frames[k]), { ("frame %d"):format(k) }
  if given.out then data:save(("%s/frame_%04d.dat"):format(given.out, k)) end
  if given.model then
    local fit = halo.fit { data = data, model = given.model, free = starts }
    starts, cells[2] = {}, ("chi2/n %.3g"):format(fit.chi2 / fit.n)
    for _, name in ipairs(fit.names) do
      starts[name], cells[#cells + 1] = fit.best[name], ("%s %.5g ± %.2g"):format(name, fit.best[name], fit.sigma[name])
    end
    table.move(fit.warnings, 1, #fit.warnings, #cells + 1, cells)
  end
  print(table.concat(cells, "  "))
end
