-- The docking search of RNA polymerase II, beside B: the time of the three FFTW transforms that a search by
-- correlation needs for each rotation. One core of DisVis takes 3.2 to 3.5 B.
local common = require "common"

local folder = (os.getenv "HALO_BENCH_DATA" or "../shared/data") .. "/../docking/rnap2/"
local present <close> = io.open(folder .. "restraints.dat")
if not present then return print("Docking is skipped: there is no " .. folder) end

---@param shape integer[]
---@return number seconds
local function baseline(shape)
  local program = os.tmpname()
  local seconds = common.run(("${CC:-cc} -O2 %s -o %s $LDFLAGS -lfftw3f && %s %s"):format(
    common.quote(common.folder .. "/dock_fftw.c"), program, program, table.concat(shape, " ")))
  os.remove(program)
  return assert(tonumber(seconds))
end

---@param case {device: string|halo.Device, threads: integer?, voxel: number}
---@param rotations integer
---@param analysed? boolean
---@return halo.Docking
local function search(case, rotations, analysed)
  return halo.dock {
    receptor = folder .. "1wcm_A.pdb", ligand = folder .. "1wcm_E.pdb", restraints = folder .. "restraints.dat",
    device = case.device, threads = case.threads, voxel = case.voxel, rotations = rotations,
    occupancy = analysed, selection = analysed and folder .. "selection.res" or nil,
  }
end

local cases = {
  { device = "cpu", threads = 2, voxel = 2, rotations = 1992 },
  { device = "cpu", threads = 2, voxel = 1, rotations = 648 },
}
if halo.device().kind ~= "cpu" then
  cases[3] = { device = halo.device(), voxel = 2, rotations = 7416 }
  cases[4] = { device = halo.device(), voxel = 1, rotations = 53256 }
end

common.header("Docking `rnap2`", "Voxel, Å", "Rotations", "Seconds", "ms a rotation", "B, ms", "In B",
  "With occupancy and contacts")
local B = {}
for _, case in ipairs(cases) do
  local z, y, x = table.unpack(search(case, 1, true).map.shape) -- builds the kernels, too
  B[case.voxel] = B[case.voxel] or baseline { x, y, z }
  local found = search(case, case.rotations)
  local each = found.seconds / case.rotations
  common.row(case.threads and ("%s, %d threads"):format(found.engine, case.threads) or found.device.name,
    tostring(case.voxel), tostring(case.rotations), common.digits(found.seconds), common.digits(1e3 * each),
    common.digits(1e3 * B[case.voxel]), ("%.2g"):format(each / B[case.voxel]),
    ("%.2f times"):format(search(case, case.rotations, true).seconds / found.seconds))
  collectgarbage()
end
