-- How firmly the data hold the result of a refinement, as least errors and as sentences.
local core = require "halo.core"
local lists = require "halo.bloch.lists"
local results = require "halo.bloch.result"

local RIVAL, DISTINCT = 0.1, 0.01 -- a minimum competes within this share of the objective, if t differs by that share

-- The share of the data's square that is left. On SrTiO3 with a million electrons a tilt, the true minimum leaves 2e-6,
-- and false ones 0.02 to 0.13.
local POOR = 0.01

local MISFIT = "The fit leaves %.2g%% of the data's square. Unless noise, the penalties or what the model lacks "
  .. "explain that, this is a false minimum: scan t, start from known structure factors, or begin with a ridge."
local SIGNS = "The origin: a shift by half a cell flips the sign of some u and changes no intensity. Compare |u|."
local PHASES = "The origin: a shift by r turns each u by 2 pi g.r and changes no intensity. Compare |u|."
local STUCK = "No structure factor changes any intensity here, so none was refined. Start with ug, t and scale not 0."
local UNJUDGED = "The refinement was interrupted after its search, and so has no least errors."
local MEAN = "u[0]: the mean potential changes no intensity, and the mean absorption is a part of scale."

---The standard errors that would hold if every other parameter were known.
---@param sums? halo.Buffer
---@param variance number of one misfit
---@return number[]
local function errors_of(sums, variance)
  local errors = sums and sums:totable() or {}
  for i, sum in ipairs(errors) do
    if type(sum) == "table" then sum = math.max(sum[1], sum[2]) end
    errors[i] = sum > 0 and math.sqrt(variance / sum) or math.huge
  end
  return errors
end

---@param result halo.Refinement
---@param run halo.bloch.Run
---@param sums table<string, halo.Buffer>
---@param variance number
---@return halo.LeastErrors
local function least_errors(result, run, sums, variance)
  local errors = {} ---@type table<string, any>
  for name, group in pairs(sums) do errors[name] = not run.fixed[name] and errors_of(group, variance) or nil end
  errors.scale, errors.offset = errors.scale and errors.scale[1], errors.offset and errors.offset[1]
  if errors.t and type(run.t) == "number" then errors.t = errors.t[1] end
  errors.thickness = errors.t and result.thickness and lists.mean(errors.t) / (math.pi * run.pattern.wavelength)
  errors.calibration = errors.calibration and results.named(errors.calibration)
  return errors
end

---@param result halo.Refinement
---@param run halo.bloch.Run
---@param sums number[][] the sensitivity to each u
---@param say fun(format: string, ...)
local function judge_factors(result, run, sums, say)
  local ug, beams, errors = run.ug:totable(), run.beams:totable(), result.least_error.ug or {}
  local unused, inner, weak_inner, outer, weak_outer, ruled = 0, 0, 0, 0, 0, 0
  local penalty = (run.ridge + run.kinematic) * (run.constraint == "none" and 1 or 2)
  for j, u in ipairs(ug) do
    local weak = lists.length(u) < 2 * errors[j] and 1 or 0
    if weak == 1 then table.insert(result.weak, j) end
    if errors[j] == math.huge then
      unused = unused + 1
    elseif beams[j] > 0 then
      inner, weak_inner = inner + 1, weak_inner + weak
    else
      outer, weak_outer = outer + 1, weak_outer + weak
    end
    if math.max(sums[j][1], sums[j][2]) < penalty then ruled = ruled + 1 end
  end
  if unused == #ug and unused > 0 then result.converged, result.warnings = false, { STUCK } end
  if unused > 0 then say("%d structure factors change no intensity, to first order.", unused) end
  if weak_inner > 0 then say("%d of the %d measured beams have u within two least errors of 0.", weak_inner, inner) end
  if outer > 0 then
    say("%d of the %d structure factors are no measured beam, and act only by multiple scattering; %d of them are "
      .. "within two least errors of 0.", outer, #ug, weak_outer)
  end
  if ruled > 0 then say("%d structure factors are held more by the penalties than by the data.", ruled) end
end

---@param result halo.Refinement
---@param say fun(format: string, ...)
local function judge_thickness(result, say)
  local seen, rivals = { lists.mean(result.t) }, {}
  if #(result.scan or {}) < 2 then return say "The thickness: one start was tried. A scan would show any rivals." end
  for _, run in ipairs(result.scan) do
    local new = run.objective <= result.objective * (1 + RIVAL)
    for _, t in ipairs(seen) do new = new and math.abs(run.t - t) > DISTINCT * t end
    if new then
      seen[#seen + 1] = run.t
      rivals[#rivals + 1] = ("%.4g (%.2g%% higher)"):format(run.t, 100 * (run.objective / result.objective - 1))
    end
  end
  if not rivals[1] then return end
  say("The thickness: t = %.4g fits best, but these come close: %s.", seen[1], table.concat(rivals, ", "))
end

---Sets `unexplained`, `least_error`, `weak` and `undetermined`, and may add a warning.
---@param result halo.Refinement
---@param run halo.bloch.Run
return function(result, run)
  local pattern = run.pattern
  ---@param format string
  local function say(format, ...) table.insert(result.undetermined, format:format(...)) end
  result.undetermined, result.weak = {}, {}
  result.unexplained = run.square / pattern:residual { ug = run.ug, t = 0, scale = 0, zigmoid = run.zigmoid }
  if result.interrupted then return end
  if result.converged and result.unexplained > POOR then
    result.warnings = { MISFIT:format(100 * result.unexplained) }
  end
  local sums, unknowns, observations = core.bloch_sensitivity(pattern, run)
  if not sums then
    result.interrupted, result.warnings[#result.warnings + 1] = true, UNJUDGED
    return
  end
  if unknowns >= observations then say("There are %d unknowns, and only %d intensities.", unknowns, observations) end
  result.least_error = least_errors(result, run, sums, run.square / math.max(observations - unknowns, 1))
  if not run.fixed.ug then
    say(run.constraint == "real" and SIGNS or PHASES)
    say(MEAN)
    judge_factors(result, run, sums.ug:totable(), say)
  end
  if not run.fixed.t then judge_thickness(result, say) end
  if run.calibration and run.corrections and not run.fixed.calibration and not run.fixed.corrections then
    say "The calibration: the corrections of the tilts can undo any change in it."
  end
end
