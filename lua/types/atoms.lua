---@meta
-- Scattering from atoms: src/bind/util/atoms.c, src/bind/sas/molecule.c, and lua/halo/atoms.

---How the file of a structure becomes a model.
---@class halo.StructureOptions
---@field radiation? "xray"|"neutron" "xray" by default
---@field model? integer|"all" its number in the file; by default the first
---@field location? string the alternate one, such as "B"; by default each residue's first
---@field assembly? integer|string|false builds the file's biological assembly of that name; false takes it as it stands
---@field hetero? boolean false leaves out the HETATM records
---@field waters? boolean keeps them

---What a structure's file gave.
---@class halo.Molecule
---@field atoms integer not counting hydrogen
---@field electrons number with the hydrogens
---@field volume number in Å^3
---@field warnings string[] on what is unknown or missing

---@class halo.DebyeSpec
---@field points number[][]|halo.Buffer rows of x, y and z
---@field weights? number[]|halo.Buffer of any sign; 1 by default
---@field q number|number[]|halo.Buffer in the inverse of the points' unit
---@field tolerance? number as a share of I plus the sum of the squared weights; 1e-6 by default
---@field device? halo.DeviceChoice a GPU is used where it is the quicker

---A curve that structures are fitted to. Scale and background are always fitted.
---@class halo.SolutionSpec
---@field data halo.Data
---@field qmin? number
---@field qmax? number
---@field resolution? boolean|halo.FitResolution as for `halo.fit`
---@field errors? {relative?: number, absolute?: number, counting?: number} likewise
---@field fixed? table<string, number> values of the solvent, such as `d2o`
---@field free? table<string, number|halo.Range> those to fit, such as `hydration`; by default none
---@field radiation? "xray"|"neutron"
---@field hetero? boolean
---@field waters? boolean

---@class halo.core.Atoms: halo.Closable
local Atoms = {}

---The chains, as an assembly names them.
---@return table<string, true>
function Atoms:labels() end

---@param name string of the file
---@param copies halo.atoms.Copy[]
function Atoms:assemble(name, copies) end

---@alias halo.core.Motion {rotation: number[], centre: number[], pivot: number[]}

---@param motion halo.core.Motion?
---@param serial integer of the atom before its first
---@param taken string the letters that its chains may not have
---@return string records
---@return string taken with its own
function Atoms:pdb(motion, serial, taken) end

---@param motion halo.core.Motion
---@param other halo.core.Motion
---@return number
function Atoms:rmsd(motion, other) end

---src/sas/atoms/chemistry.h has the meaning of its findings.
---@class halo.core.Molecule: halo.Molecule
---@field object userdata
---@field source integer which of the list it is from
---@field model integer
---@field bare boolean
---@field unknown_residues? string
---@field unknown_elements? string
---@field gaps? string
---@field incomplete? string
---@field coincident integer
---@field deuterium integer
---@field linked integer
---@field elements table<string, true>

---src/sas/atoms/mixture.h describes it.
---@class halo.core.Mixer: halo.Closable
local Mixer = {}

---@param solvent number[]
---@param chosen integer[]
---@return halo.Buffer residuals
---@return any amounts a buffer
---@return number background
function Mixer:solve(solvent, chosen) end

---@param solvent number[]
---@param states integer
---@param count integer
---@return integer[][]
function Mixer:subsets(solvent, states, count) end

---@class halo.core
local core = {}

---By Z, after that of deuterium.
---@type string[]
core.element_symbols = {}

---@param text string
---@param name string
---@param model? integer|"all"
---@param location? string
---@return halo.core.Atoms
function core.atoms(text, name, model, location) end

---@param text string
---@param name string
---@param category string such as "_cell."
---@return table<string, string>[]
function core.cif_rows(text, name, category) end

---@param points any
---@param weights any
---@param q any
---@param options {tolerance?: number, device?: any, method?: "pairs"|"lattice"|"device"} a method is for tests
---@return halo.Buffer
function core.debye(points, weights, q, options) end

---@param list halo.core.Atoms[]
---@param names string[]
---@param options table the fields of halo_molecule_options, and `each_model`
---@return halo.core.Molecule[]
function core.molecules(list, names, options) end

---@param molecules userdata[]
---@param data halo.Data
---@param options {progress?: function}
---@return halo.core.Mixer
function core.mixture(molecules, data, options) end

---@param fixed userdata
---@param moving userdata
---@param poses halo.Buffer rows of halo_pose
---@param options table `solvent`, `pivot`, `data`, `device` and `keep`
---@return integer[] best
---@return halo.Buffer chi2 of every pose
function core.score_poses(fixed, moving, poses, options) end
