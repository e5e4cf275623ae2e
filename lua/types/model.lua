---@meta
-- Models: src/bind/sas/model.c and src/bind/sas/inspect.c.

---@class halo.ModelOptions: halo.StructureOptions
---@field device? halo.DeviceChoice by default `$HALO_DEVICE`, else the fastest that has the precision
---@field precision? halo.Dtype "f64" by default; "f32"; or "f16", which computes in f32 and stores halves
---@field tolerance? number the relative error of integrals; 1e-6 by default
---@field fast? boolean relaxes the arithmetic
---@field members? table<string, string|table> what names in the expression stand for; each is then a prefix

---@class halo.EvalOptions
---@field cutoff? number leaves out the points of a dispersion mesh with less weight; 0 by default
---@field progress? fun(done: integer, total: integer): boolean? cancels by returning false

---@class halo.MultipleScattering
---@field probability number that a neutron scatters at least once, from 0 to under 1
---@field coverage? number orders are summed until they hold this share of those neutrons; 0.99 by default
---@field q_limit? number in 1/Å, where the plane fades out; a curve with a long tail or an oriented pattern needs one

---@class halo.CurveOptions: halo.EvalOptions
---@field multiple_scattering? number|halo.MultipleScattering a number is the probability

---Values by name: `radius`, `radius_pd`, `radius_pd_type` and so on. The rest take their defaults.
---@alias halo.Pars table<string, number|string|number[]|halo.Buffer>

---@alias halo.ParameterKind "plain"|"sld"|"volume"|"orientation"|"magnetic"

---@class halo.Parameter
---@field name string
---@field units string
---@field default number
---@field limits [number, number] bound fits and dispersion
---@field kind halo.ParameterKind
---@field whole? true it is a count or a choice, which no fit can vary
---@field choices? string[] the labels of its values 0, 1, ...
---@field control? string in a vector, the parameter that counts the entries in use
---@field entry? integer and which entry it is, from 1

---A curve and what it is made of, as host buffers. Each has the grid's resolution.
---@class halo.Parts
---@field I halo.Buffer as `eval` gives it; a member's has no background
---@field P? halo.Buffer of FORM@STRUCTURE: the curve with S = 1 and no background
---@field S? halo.Buffer
---@field beta? halo.Buffer in 1D, the squared mean of F over the mean of its square
---@field volume? number the mean volume of a form factor's particle, in Å^3; 1 if it has none
---@field shell_volume? number the same of the volume that divides I
---@field radius_effective? number the radius that S is given, in Å
---@field volfraction_effective? number the volume fraction that S is given
---@field members? table<string, halo.Parts> of a sum or product, by prefix: `members.A`

---@class halo.Distribution
---@field name string
---@field units string
---@field points halo.Buffer for an angle, the departures from its value
---@field weights halo.Buffer they sum to 1
---@field number_mean number
---@field volume_mean? number weighted by the particle's volume, if the model has one
---@field mean_volume? number of the particle, in Å^3
---@field lost number the share of the weight that fell beyond the parameter's limits

---@class halo.Model: halo.Closable
---@field name string the expression that it was made from
---@field precision halo.Dtype
---@field device halo.Device reading this opens the device
---@field parameters halo.Parameter[]
---@field molecule? halo.Molecule that of its first structure
local Model = {}

---The intensity (1/cm) at each point.
---@param grid halo.Grid|halo.Data
---@param pars? halo.Pars
---@param options? halo.CurveOptions
---@return halo.Buffer
function Model:eval(grid, pars, options) end

---The intensities of several parameter sets, a row for each.
---@param grid halo.Grid|halo.Data
---@param sets halo.Pars[]
---@param options? halo.CurveOptions
---@return halo.Buffer
function Model:eval_many(grid, sets, options) end

---The curve with its parts: P, S and beta for FORM@STRUCTURE, and each member's for a sum or product.
---@param grid halo.Grid|halo.Data
---@param pars? halo.Pars
---@param options? halo.EvalOptions
---@return halo.Parts
function Model:parts(grid, pars, options) end

---The points and weights that a size or an angle takes under these settings, with its means.
---@param name string such as "radius"
---@param pars? halo.Pars
---@return halo.Distribution
function Model:distribution(name, pars) end

---@class halo.ModelSaveOptions: halo.CurveOptions, halo.SaveOptions

---Writes the model and these settings as JSON, with the text of any plug-ins in it. `halo.load_model` reads it.
---@param path string
---@param pars? halo.Pars
---@param options? halo.ModelSaveOptions those that change the values are saved too
function Model:save(path, pars, options) end

---@class halo.core
local core = {}

---@param expression string
---@param options halo.ModelOptions?
---@param find fun(name: string): halo.ModelTable, string gives a member's table and physics
---@return halo.Model
function core.model(expression, options, find) end

---Raises as `eval` would for a wrong name or value, and computes nothing.
---@param model halo.Model
---@param pars halo.Pars?
---@param options table? of which it reads `cutoff` and `multiple_scattering`
function core.check_pars(model, pars, options) end

---For each member, the model's name of each of its parameters.
---@param model halo.Model
---@return table<string, string>[]
---@return boolean directed a member is averaged over directions
function core.member_names(model) end

---The nodes of the Gauss-Legendre rule of an even order on [-1, 1], ascending, and their weights.
---@param order integer
---@return halo.Buffer
---@return halo.Buffer
function core.gauss_rule(order) end

---Caps the work of one launch, so that a test can split small work as large work is split.
---@param model halo.Model
---@param evaluations number
function core.limit_launches(model, evaluations) end
