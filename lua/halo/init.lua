-- The public interface.
local core = require "halo.core"

---@class halo: halo.Arrays, halo.ArrayBuilders
local halo = {
  version = core.version,
  clock = core.clock,
  profile = core.profile,
  device = core.device,
  devices = core.devices,
  host = core.host,
  rank = core.rank,
  ranks = core.ranks,
  grid = require "halo.grid",
}

for name, operation in pairs((require "halo.array")) do halo[name] = operation end

local catalogue = require "halo.model.catalogue"
halo.model, halo.models = catalogue.model, catalogue.names

local files = require "halo.data.load"
halo.data, halo.load, halo.load_all = require "halo.data".new, files.load, files.load_all

halo.dock = require "halo.dock"
halo.bloch = require "halo.bloch"

-- The rest are loaded when they are first called.

---Calls `fn(item, index)` for each item of a list, and gives the results in order. A result is plain data or buffers,
---which come back on the host. Under `mpiexec` the ranks share the items, and each gets all of the results.
---@param list any[]
---@param fn fun(item: any, index: integer): any
---@param options? halo.MapOptions
---@return any[]
function halo.map(list, fn, options) return require "halo.jobs.map" (list, fn, options) end

---The scattering length densities of a compound, such as "D2O", "B[10]4C" or "CaSO4+2H2O", or of a mixture: for
---neutrons and X-rays, with absorption, the incoherent background and the contrast match point.
---@param formula string|halo.Ingredient[]
---@param options? halo.SldOptions
---@return halo.Sld
function halo.sld(formula, options) return require "halo.analysis.sld" (formula, options) end

---The radius of gyration and the forward intensity, by Guinier's law over a range that it finds. It warns of
---aggregation and of repulsion.
---@param data halo.Data
---@param options? halo.GuinierOptions
---@return halo.Guinier
function halo.guinier(data, options) return require "halo.analysis.guinier".fit(data, options) end

---The dimensionless Kratky plot, which tells a folded protein from a flexible chain.
---@param data halo.Data
---@param options? halo.AnalysisOptions
---@return halo.Kratky
function halo.kratky(data, options) return require "halo.analysis.guinier".kratky(data, options) end

---The molecular weight of a protein from its X-ray curve, by the correlation volume. It needs no concentration.
---@param data halo.Data
---@param options? halo.AnalysisOptions
---@return halo.Weight
function halo.molecular_weight(data, options) return require "halo.analysis.guinier".weight(data, options) end

---Fits a power law and a background to the tail of a curve: from `qmin`, or else over a range that it finds.
---@param data halo.Data
---@param options? halo.PorodOptions
---@return halo.Porod
function halo.porod(data, options) return require "halo.analysis.porod".fit(data, options) end

---Porod's invariant and constant, and from them the volume fraction or contrast, and the specific surface.
---@param data halo.Data
---@param options? halo.InvariantOptions
---@return halo.Invariant
function halo.invariant(data, options) return require "halo.analysis.porod".invariant(data, options) end

---The correlation function of a stack of lamellae, and its long period.
---@param data halo.Data
---@param options? halo.AnalysisOptions
---@return halo.Correlation
function halo.correlation_function(data, options) return require "halo.analysis.porod".correlation(data, options) end

---The pair distribution p(r), with its band and Dmax, by a Bayesian indirect Fourier transform.
---@param data halo.Data
---@param options? halo.PairOptions
---@return halo.PairDistribution
function halo.pair_distribution(data, options) return require "halo.analysis.pair" (data, options) end

---A distribution of one size of any form factor, by volume and free of form, with its band.
---@param spec halo.SizeSpec
---@return halo.SizeDistribution
function halo.size_distribution(spec) return require "halo.analysis.sizes" (spec) end

---The Debye sum of any points: I(q) is the sum over all i and j of w_i w_j sin(q r_ij)/(q r_ij).
---@param spec halo.DebyeSpec
---@return halo.Buffer # on the host
function halo.debye(spec)
  if type(spec) ~= "table" then core.expected(spec, "the argument of halo.debye", "a table") end
  require "halo.util.check".options(spec, { points = "any", weights = "any", q = "any", tolerance = "number",
    device = "any" })
  return core.debye(spec.points, spec.weights, spec.q, spec)
end

---The weights of many structures, such as conformers or oligomers, that fit a curve best; with the runners-up.
---@param spec halo.MixtureSpec
---@return halo.Mixture
function halo.mixture(spec) return require "halo.atoms.mixture" (spec) end

---Fits a model to a data set, or several at once, by bounded Levenberg-Marquardt. It finds the starts that it is not
---given.
---@param spec halo.FitSpec
---@return halo.Fit
function halo.fit(spec) return require "halo.fit".one(spec) end

---Names the model of an unknown curve: fits every model that could apply, with no starts, and ranks the fits.
---@param data halo.Data
---@param options? halo.IdentifyOptions
---@return halo.Ranking
function halo.identify(data, options) return require "halo.identify" (data, options) end

---Keeps the table of a fit ready, for chi2 at any values, or for data that keep coming.
---@param spec halo.FitSpec
---@return halo.Problem
function halo.problem(spec) return require "halo.fit.problem" (spec) end

---Fits one model to each of many data sets, and gives a table with a row for each. A file that cannot be read or fitted
---gets a row with its error. Under `mpiexec` the ranks share the work, and each gets the whole table.
---@param spec halo.SeriesSpec
---@return halo.Series
function halo.fit_all(spec) return require "halo.fit.series.run" (spec) end

---Opens what `Fit:save` wrote as JSON, or SasView's parameters, page or project; `"a.json#2"` is its second page.
---It gives the table for `halo.fit`, which starts at the saved values and has the same data if their file is found;
---and then a saved fit's contents as they are.
---@param path string
---@param options? halo.LoadFitOptions the device, and any to take the place of the saved ones
---@return halo.FitSpec
---@return table?
function halo.load_fit(path, options) return require "halo.fit.saved".load(path, options) end

---Opens what `Model:save` wrote, which needs no other file; or the model of a saved fit, or of SasView's parameters.
---@param path string
---@param options? halo.ModelOptions the device, and any to take the place of the saved ones
---@return halo.Model
---@return halo.Pars
---@return halo.CurveOptions
function halo.load_model(path, options) return require "halo.model.saved".load(path, options) end

---Writes a data set, or a list of them, as `Data:save` does. canSAS XML and NXcanSAS can hold several.
---@param path string
---@param sets halo.Data|halo.Data[]
---@param options? halo.WriteOptions
function halo.save(path, sets, options) require "halo.data.write".data(sets, path, options) end

---Tests one model: its stated values, small q, its extent, 1D against the average of 2D, and f32 against f64.
---The result prints as a report.
---@param model string|halo.ModelTable a name, a path or a table
---@param options? {device?: halo.DeviceChoice}
---@return halo.ModelCheck
function halo.check_model(model, options) return require "halo.model.plugin.verify" (model, options) end

---Draws a data set, a fit, a distribution, a buffer, `{grid, I}` or `{x, y}`; or a list of these, together.
---A pair may also have `label` and `dy`.
---@param what any
---@param options? halo.PlotOptions
function halo.plot(what, options) return require "halo.plot" (what, options) end

---Explains a function, an object or a model, or a name given as a string.
---@param topic? any
function halo.help(topic) print(require "halo.help" (topic)) end

return halo
