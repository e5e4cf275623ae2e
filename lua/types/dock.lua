---@meta
-- Docking: lua/halo/dock, src/bind/dock/dock.c and src/bind/dock/structure.c.

---A PDB or mmCIF file, with the choice of its atoms.
---@class halo.StructureFile
---@field file string which may be gzipped
---@field model? integer|"all" its number in the file; by default the first
---@field location? string the alternate one, such as "B". A residue without it keeps its first, which is the default.

---What `halo.dock` takes. Lengths are in Å. A complex's level is the number of restraints that it meets.
---@class halo.DockSpec
---@field receptor string|halo.StructureFile the fixed partner
---@field ligand string|halo.StructureFile the partner that moves; best the smaller
---@field restraints string|any[] a file, or a list, of rows such as `{"A", 18, "CA", "F", 27, "CB", 0, 30}`
---@field voxel? number the step of the grid; 1 by default
---@field angle? number how finely rotations are sampled, in degrees; 15 by default
---@field rotations? integer|string|number[][]|halo.Buffer in place of `angle`: a count, or rows of w, x, y, z, weight
---@field interaction_radius? number the thickness of the receptor's contact layer; 3 by default
---@field max_clash? number the most of the ligand, in Å³, that may lie within the receptor; 200 by default
---@field min_interaction? number the least that must lie within the receptor or its layer; 300 by default
---@field occupancy? boolean also find where the ligand lies
---@field selection? string|{receptor: any[], ligand: any[]} residues whose contacts are to be counted
---@field scattering? halo.DockScattering also score the poses against a curve
---@field min_level? integer the lowest for those three; by default the number of restraints less 3, and at least 1
---@field device? halo.DeviceChoice a CPU is searched in C, and "cpu" needs no OpenCL
---@field precision? "f32"|"f64" makes no difference, since the counts are whole numbers
---@field threads? integer on a CPU; by default one for each core
---@field progress? fun(done: integer, total: integer): boolean? counts rotations
---@field checkpoint? string a file that keeps finished work, so that the same call resumes

---@class halo.DockScattering: halo.SolutionSpec
---@field keep? integer how many of the best poses are fitted again, with `free`; 200 by default

---It takes the ligand's atom x to `centre` + R (x - c), where c is the mean of its atoms.
---@class halo.Pose
---@field rotation number[] R, as the quaternion w, x, y, z
---@field centre number[]
---@field level integer the restraints that it meets
---@field chi2 number of the complex as one molecule
---@field first_chi2 number as it was scored, with each partner's own layer and the solvent's starting values
---@field best table<string, number> the fitted values
---@field rmsd number of the ligand's atoms, from the first pose

---The atoms of a partner that were used.
---@class halo.DockPartner
---@field file string
---@field atoms integer
---@field model integer|"all"
---@field models integer how many the file has
---@field location string a character for each alternate location that some residue kept
---@field locations string the same for all that the model has

---A distance restraint.
---@class halo.Restraint
---@field receptor string its chain, residue and atom
---@field ligand string
---@field min number
---@field max number

---What `halo.dock` found. It prints as a summary, and `halo.plot` draws its violations. k is a level, from 1 to the
---number of restraints, and i is a restraint. Counts are weighted by rotation.
---@class halo.Docking
---@field total number all complexes
---@field none number those that meet no restraint
---@field exactly number[] those at level k
---@field at_least number[] those at level k or above
---@field highest integer the most restraints that hold at once
---@field violations number[][] `[k][i]` is the share of `at_least[k]` that violate i, or 0 if there are none
---@field mean number[] of each restraint's share, over the levels from 1 to `highest`
---@field deviation number[] the standard deviation of the same
---@field z number[] how far each mean lies above the others, in their standard deviations
---@field suspects integer[] the restraints whose z is at least 1
---@field map halo.Buffer `[z][y][x]` is the highest level of a complex with the ligand's centre there; u8, on the host
---@field origin number[] x, y and z of its first voxel
---@field min_level integer the lowest k of `occupancy` and `contacts`
---@field occupancy? table<integer, halo.Buffer> the share of `at_least[k]` whose ligand covers each voxel; f32
---@field occupancy_origin? number[] that of their grid, which is wider
---@field contacts? table<integer, {receptor: number[], ligand: number[]}> each residue's mean number, within 10 Å
---@field residues? {receptor: string[], ligand: string[]} the selected ones, in the order of `contacts`
---@field scored? integer with `scattering`, the poses of `min_level` or more
---@field poses? halo.Pose[] those that were kept, the best first
---@field alike? integer how many of those fit about as well as the first, which is among them
---@field fit? halo.Fit that of the first
---@field receptor halo.DockPartner
---@field ligand halo.DockPartner
---@field restraints halo.Restraint[]
---@field rotations integer how many
---@field voxel number
---@field interaction_radius number
---@field max_clash number
---@field min_interaction number
---@field device halo.Device|halo.Host the one that searched, which is `halo.host` where that was done in C
---@field engine "opencl"|"avx512"|"avx2"|"portable" the code that did
---@field seconds number
---@field warnings string[]
local Docking = {}

---Writes the tables, the maps and the log, under the names and in the layouts of DisVis; and each kept pose.
---@param folder string which is made if need be
---@param options? halo.SaveOptions
function Docking:save(folder, options) end

---Everything but the maps, as plain values. `device` is a name, and `contacts` a list of `{level, receptor, ligand}`.
---@return table
function Docking:totable() end

---The names are lists with an entry for each atom.
---@class halo.core.Structure
---@field chain string[] empty if it is blank
---@field residue string[] the number, and any insertion code
---@field name string[]
---@field element string[]
---@field spheres halo.Buffer rows of x, y, z and radius
---@field model integer|"all"
---@field models integer
---@field location string
---@field locations string

---@alias halo.core.DockPlace {device?: halo.Device, threads?: integer, progress?: function}

---A problem with its sums so far. src/dock/search.h describes it.
---@class halo.core.Search: halo.Closable
local Search = {}

---@return {origin: halo.Buffer, centre: halo.Buffer, reach: integer, digest: integer}
function Search:about() end

---Adds those rotations to the sums.
---@param first integer
---@param last integer
---@param place halo.core.DockPlace
function Search:run(first, last, place) end

---A byte for each rotation: 1 if the sums hold it, and otherwise 0.
---@return string
function Search:done() end

---@return string
function Search:pack() end

---@param bytes string
---@return string? why if they are refused
function Search:merge(bytes) end

function Search:clear() end

---Those that it has found since it was cleared.
---@return string
function Search:poses() end

---@param poses string of any searches of this problem, end to end
---@return halo.Buffer # rows of a quaternion, a centre and a level, in a fixed order
function Search:place(poses) end

---@return halo.Buffer
function Search:counts() end

---@return halo.Buffer
function Search:map() end

---@param level integer
---@return halo.Buffer receptor
---@return halo.Buffer ligand
function Search:contacts(level) end

---On the grid widened by `reach`.
---@param level integer
---@param scale number
---@return halo.Buffer
function Search:occupancy(level, scale) end

---@class halo.core
local core = {}

---@param path string
---@param model? integer|"all"
---@param location? string
---@return halo.core.Structure
function core.load_structure(path, model, location) end

---@param path string
---@param map halo.Buffer on the host
---@param origin number[]
---@param voxel number
function core.save_mrc(path, map, origin, voxel) end

---So many rotations, as rows of w, x, y, z and weight.
---@param count integer
---@return halo.Buffer
function core.spiral(count) end

---The same for the user's rows, of `width` values each, one after another.
---@param values number[]|halo.Buffer
---@param width integer
---@return halo.Buffer
---@return number mean_weight
function core.rotations(values, width) end

---The same for the text of a file.
---@param text string
---@param name string
---@return halo.Buffer
---@return number mean_weight
---@return string? heading
---@return integer line of the heading
function core.parse_rotations(text, name) end

---The words of each line of a text, with its `text`, and with `failed` if a cell is such as #N/A.
---@param text string
---@param name string
---@param decimals boolean whether 1,5 may be one number
---@return table[]
function core.split_rows(text, name, decimals) end

---@param place halo.core.DockPlace
---@return "opencl"|"avx512"|"avx2"|"portable"
---@return integer threads
function core.dock_engine(place) end

---@param problem table the fields of halo_dock_problem, with host buffers of f64 for its arrays
---@return halo.core.Search
function core.dock(problem) end
