-- What the fuzzer does with an input, for each parser. A new target is a function here, and a folder of its name in
-- seeds/, which also keeps a small case of each fault that was mended.
--
-- halo may refuse an input, but an error that Lua itself raises in halo's code is a fault. Only `refinement` opens a
-- device. No file is opened but those that the input stands for. The file at PATH holds the input.
local name, PATH, is_data, is_nxcansas, is_structure = ...

local core = require "halo.core"
local halo = require "halo"

local files = {}

function core.read_text(path) return files[path], "there is no " .. path end

function core.list_folder(path)
  local names = {}
  for file in pairs(files) do names[file:sub(#path + 2)] = true end
  return names
end

function core.file_stamp(path) return files[path] and path:find "%.c$" and "stamp" or nil end

-- An input of several files has the line "== NAME" above each.
local function unpack_files(bytes, folder)
  local path, from
  for start, file, after in ("\n" .. bytes .. "\n== end\n"):gmatch "()\n== ([%w_.]+)()" do
    if path then files[path] = bytes:sub(from, start - 1) end
    path, from = folder .. file, after
  end
end

local function try(fn, ...)
  local ok, why = pcall(fn, ...)
  if ok then return why end
  for _, sign in ipairs { "halo:lua/halo/[%w_/]+%.lua:%d+: ", "^scripts/", "^bad argument", "^attempt to",
    "^table index is" } do
    if why:find(sign) then error(why, 0) end
  end
end

local targets = {}

function targets.data(bytes)
  if is_data(bytes) then try(halo.load_all, PATH) end
  try(halo.load_all, PATH, { columns = { two_theta = 2, I = 1, dq = 3 }, wavelength = 1 })
end

-- Damaged bytes would only try the HDF5 library, so the input describes a sound file, with an item on each line:
-- "GROUP", "PATH[@ATTRIBUTE]=TEXT" or "PATH ROWS COLUMNS NUMBER...", whose numbers repeat. A list has 0 rows.
function targets.nxcansas(bytes)
  local items = {}
  for path, attribute, mark, rest in bytes:gmatch "(/[%w_/]+)@?([%w_]*)([= ]?)([^\n\0]*)" do
    local item = { path = path, attribute = attribute ~= "" and attribute or nil, text = mark == "=" and rest or nil }
    local rows, columns, numbers = rest:match "^(%d) (%d)(.*)"
    if mark == " " and rows then
      local given = {}
      for word in numbers:gmatch "%S+" do given[#given + 1] = tonumber(word) or 0 / 0 end
      item.values, item.columns = {}, rows ~= "0" and tonumber(columns) or nil
      for k = 1, math.max(tonumber(rows), 1) * columns do item.values[k] = given[k] or item.values[k - #given] or 0 end
    end
    items[#items + 1] = item
  end
  local path = os.tmpname()
  os.remove(path) -- a file that replaces another waits for the disk
  if pcall(core.write_hdf5, path, items) then
    local file <close> = assert(io.open(path, "rb"))
    if is_nxcansas(file:read "a") then try(halo.load_all, path) end
    os.remove(path)
  end
end

function targets.npy() try(halo.load_npy, PATH) end

function targets.structure(bytes)
  if is_structure(bytes) then
    local source = { file = PATH, location = #bytes % 4 == 0 and "B" or nil }
    local structure = try(require "halo.dock.structure", "ligand", source)
    if structure then try(structure.find, structure, "A", "7", "CA") end
    files["own.pdb"] = bytes
    try(halo.model, "own.pdb", { assembly = #bytes % 2 == 0 and 1 or nil, waters = true })
  end
end

local partner

function targets.docking(bytes)
  partner = partner or require "halo.dock.structure" ("receptor", "tests/fuzz/seeds/structure/two_chains.pdb")
  files.input = bytes
  try(require "halo.dock.restraints", "input", partner, partner, {})
  try(require "halo.dock.selection", "input", partner, partner, {})
  try(require "halo.dock.rotations", { rotations = "input" }, {})
end

-- The first line is the expression, and any other is NAME=MEMBER.
function targets.expression(bytes)
  local members = {}
  for member, value in bytes:gmatch "\n([^\n=]*)=([^\n]*)" do members[member] = value end
  try(halo.model, bytes:match "[^\n]*", { members = members })
end

function targets.formula(bytes) try(halo.sld, bytes, { density = 1, energy = 8 }) end

local integrate = name == "poni" and assert(loadfile "scripts/integrate.lua") "integrate"

function targets.poni() try(integrate.geometry, PATH) end

function targets.plugin(bytes)
  unpack_files(bytes, "")
  try(halo.model, "model.lua")
end

function targets.sasmodels(bytes)
  unpack_files(bytes, "")
  try(halo.model, "model.py")
end

function targets.saved(bytes)
  files[PATH] = bytes -- the core reads a page's data from the file itself
  try(halo.load_fit, PATH)
  try(halo.load_model, PATH)
end

local crystal = name == "refinement" and halo.bloch.simulate {
  cell = { 4, 2, 2 }, atoms = { { "Sr", 0.1, 0, 0 } }, kV = 120, gmax = 0.3, tilts = { { 3, 0 }, { -5, 1 } },
  thickness = 100,
}

function targets.refinement(bytes)
  files.input = bytes
  local result = try(halo.bloch.refine, { pattern = crystal, start = "input", max_steps = 2 })
  if result then tostring(result) end
end

local new_pattern = core.pattern

-- Where a pattern lacks only a device, a table stands in for it.
function core.pattern(spec)
  local _, why = pcall(new_pattern, spec)
  if not why:find "no OpenCL device" then error(why, 0) end
  local class = { __name = "halo.Pattern", __len = function() return #spec.tilts end }
  return setmetatable({ factors = spec.ug and #spec.ug or 2 }, class)
end

function targets.pattern(bytes)
  unpack_files(bytes, "input/")
  try(halo.bloch.load, "input")
end

-- Runs a job afresh. Gives the start of its checkpoint, up to the first result, and what the job returned.
local function checkpoint_start(job)
  local file <close> = assert(io.open(PATH, "w+b"))
  local result = job(PATH)
  local bytes = file:read "a"
  return bytes:sub(1, 38 + ("<i8"):unpack(bytes, 27)), result
end

local function framed(number, bytes)
  local record = ("<i8s8"):pack(number, bytes)
  return record .. ("<I4"):pack(core.crc32(record))
end

local function resume(job, checkpoint)
  assert(io.open(PATH, "wb")):write(checkpoint):close()
  return try(job, PATH)
end

local function roots(checkpoint) return halo.map({ 1, 2, 3 }, math.sqrt, { checkpoint = checkpoint }) end

-- The input follows the job's key, first as it is, and then as the contents of a record whose checksum is right.
function targets.journal(bytes)
  local start = checkpoint_start(roots)
  resume(roots, start .. bytes)
  resume(roots, start .. framed((bytes:byte() or 0) % 8 - 4, bytes:sub(2)))
end

local PARTNER = "tests/fuzz/seeds/structure/two_chains.pdb"

local function search(checkpoint)
  local found = halo.dock {
    receptor = PARTNER, ligand = PARTNER, restraints = { "A 1 CA A 1 CA 0 9" }, voxel = 3, rotations = 9,
    min_interaction = 20, occupancy = true, device = "cpu", threads = 1, checkpoint = checkpoint,
  }
  return core.pack { found.total, found.exactly, found.map, found.occupancy[1] }
end

local search_start, searched

-- The input is a record of a docking search. As it is, it must be refused or make no difference. With the checksum that
-- sums end in, it may hold any counts.
function targets.sums(bytes)
  if not searched then search_start, searched = checkpoint_start(search) end
  local number, body = #bytes % 2 == 0 and 1 or -1, bytes:sub(1, -5)
  local found = resume(search, search_start .. framed(number, bytes))
  assert(not found or found == searched, "a damaged record has changed the result")
  resume(search, search_start .. framed(number, body .. ("<I4"):pack(core.crc32(body))))
end

local sphere, series_start

-- The input is the contents of a series' only record, so no fit is left to do. Rows that are taken must be usable.
function targets.series(bytes)
  sphere = sphere or halo.model "sphere"
  local spec = { data = { "missing.dat" }, model = sphere, free = { radius = 50 }, checkpoint = PATH }
  if not series_start then
    local file <close> = assert(io.open(PATH, "w+b"))
    halo.fit_all(spec)
    local whole = file:read "a"
    series_start = whole:sub(1, 38 + ("<i8"):unpack(whole, 27))
  end
  local record = ("<i8s8"):pack(1, bytes)
  assert(io.open(PATH, "wb")):write(series_start, record, ("<I4"):pack(core.crc32(record))):close()
  local taken, series = pcall(halo.fit_all, spec)
  if not taken then return assert(series:find "the checkpoint .* is damaged at item 1", series) end
  return tostring(series), require "halo.util.document".json(series:totable()),
    require "halo.fit.series.columns".csv(series)
end

local target = targets[name] or error(("HALO_FUZZ is %s; expected a target of tests/fuzz/targets.lua"):format(name))

return function(bytes)
  files = {}
  target(bytes)
end
