-- The reference fits to measured data, beside sasmodels with SciPy's least_squares on its faster back end.
local common = require "common"
local core = require "halo.core"
local objectives = require "halo.fit.objective"

local folder = os.getenv "HALO_BENCH_DATA" or "../shared/data"
local listed = loadfile(folder .. "/fits.lua")
if not listed then return print(("Skipped the fits: there is no %s/fits.lua (HALO_BENCH_DATA)."):format(folder)) end

---@param case table
---@return halo.FitSpec
local function spec_of(case)
  local data = case.file and halo.load(folder .. "/" .. case.file, { dataset = case.dataset })
  local spec = { data = data, qmin = case.qmin, qmax = case.qmax, fixed = case.fixed, free = case.free }
  for k, part in ipairs(case.parts or {}) do
    spec.parts = spec.parts or {}
    spec.parts[k] = spec_of(part)
  end
  return spec
end

---The same rows, bounds and start, for peer_fits.py.
---@param spec halo.FitSpec
---@return string
local function for_peer(spec)
  local prepared = objectives.prepare(spec, "the benchmark")
  local objective = prepared.objective
  local problem = { model = spec.model.name, start = objective.start, min = objective.min, max = objective.max }
  problem.parts = {}
  for k, part in ipairs(prepared.parts) do
    local rows = {}
    for name in ("q qx qy xi I dI dq dq_perp slit_length"):gmatch "%S+" do
      rows[name] = part.fitted[name] and part.fitted[name]:totable()
    end
    problem.parts[k] = { rows = rows, fixed = part.fixed, places = part.unknown_of }
  end
  return core.json(problem)
end

---@param spec halo.FitSpec
---@return number[] # seconds in all, seconds of the optimiser alone, and chi2
local function time_peer(spec)
  local path, best = os.tmpname(), { math.huge }
  core.write_text(path, for_peer(spec))
  for _, backend in ipairs { "dll", "ocl" } do
    local ok, output = pcall(common.run, ("%s %s %s %s 2>/dev/null"):format(require "peer_python",
      common.quote(common.folder .. "/peer_fits.py"), common.quote(path), backend))
    local whole, alone, chi2 = output:match "(%S+) (%S+) (%S+)\n$"
    if ok and tonumber(whole) < best[1] then best = { tonumber(whole), tonumber(alone), tonumber(chi2) } end
  end
  os.remove(path)
  return best
end

common.header("fit", "halo, ms", "sasmodels, ms", "ratio", "kept: halo, ms", "sasmodels, ms", "ratio", "chi2",
  "its chi2")
local logs, cases = { 0, 0 }, listed()
for _, case in ipairs(cases) do
  local spec = spec_of(case)
  spec.model, spec.method = halo.model(case.model), "lm"
  local problem, cells = halo.problem(spec), { case.id }
  local own = { common.median(function() halo.fit(spec) end), common.median(function() problem:fit() end) }
  local peer = time_peer(spec)
  for k = 1, 2 do
    logs[k] = logs[k] + math.log(peer[k] / own[k]) / #cases
    for _, value in ipairs { 1e3 * own[k], 1e3 * peer[k], peer[k] / own[k] } do
      cells[#cells + 1] = common.digits(value)
    end
  end
  cells[8], cells[9] = ("%.2f"):format(problem:fit().chi2), ("%.2f"):format(peer[3])
  common.row(table.unpack(cells))
end
common.row("geometric mean", "", "", common.digits(math.exp(logs[1])), "", "", common.digits(math.exp(logs[2])), "", "")
