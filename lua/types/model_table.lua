---@meta
-- A model's table: src/bind/sas/definition.c and src/bind/util/plugin.c.

---A parameter, or a vector of them.
---@class halo.ParameterRow
---@field [1] string name
---@field [2] string units
---@field [3] number default
---@field [4] [number, number] limits; a plug-in may leave out these and what follows
---@field [5] halo.ParameterKind
---@field [6] string description
---@field length? integer makes it a vector: name1, name2, ...
---@field control? string the earlier parameter that counts the vector's entries in use
---@field choices? string[] labels of the values 0, 1, ...
---@field whole? boolean|"round"|"floor" the physics sees a whole number; true rounds
---@field fit? boolean|"amplitude"|[number, number] whether one usually fits it, as one does a size; and where it lies

---A value from outside halo, with no background.
---@class halo.ModelTest
---@field q? number
---@field qx? number with `qy`, in place of `q`
---@field qy? number
---@field pars? halo.Pars
---@field I number
---@field rtol? number 1e-6 by default

---What a model's NAME.lua returns. Its physics is in `physics` or in NAME.cl, or is that of its `base`.
---@class halo.ModelTable
---@field title? string one line
---@field help? string
---@field parameters halo.ParameterRow[] with a `base`, only the new ones
---@field physics? string its functions, in C
---@field intensity? fun(q: halo.Buffer, p: table<string, any>): any, any in place of `physics`
---@field pattern? fun(qx: halo.Buffer, qy: halo.Buffer, p: table<string, any>): any beside that, for a 2D grid
---@field volume? fun(p: table<string, any>): number beside `intensity`, as are the next three; NaN drops the point
---@field shell_volume? fun(p: table<string, any>): number
---@field effective_radius? fun(p: table<string, any>, mode: integer): number
---@field extent? fun(p: table<string, any>): number
---@field scatterers? userdata halo sets it for a structure
---@field molecule? halo.Molecule likewise
---@field hosted? table halo sets it where there are such functions
---@field with_mean? boolean the intensity comes with the mean amplitude, for the beta approximation
---@field base? string the name or path of a model that is to have new parameters
---@field replace? table<string, string> a C expression for each parameter of the base that goes, or a value between
---@field requires? string what the physics' `valid` tests, in words
---@field factors? string[] the functions whose products, summed over the terms, are the amplitude
---@field intensity_factors? string[] in place of `factors`: the same for the intensity
---@field terms? integer how many such products there are; 1 by default
---@field constants? integer how many values the physics' `prepare` works out
---@field stretch? table<string, number|string> how fast a distance within the particle can change with each size
---@field radius_modes? string[] the meanings of `radius_effective_mode`, from 1
---@field structure_factor? boolean whether the model is an S(q), to stand after `@`
---@field needs_f64? boolean whether the physics loses its accuracy in f32
---@field package nuclear_only? boolean halo sets it where a replaced SLD cannot be magnetic
---@field own_physics? boolean halo sets it where the physics is not built in
---@field own_average? boolean whether the physics averages over the directions of q itself in 1D
---@field references? string[]
---@field tests? halo.ModelTest[]

---@class halo.core.ModelWords
---@field functions string[] that the engine looks for, but for those of q
---@field inputs string[] what they may take besides parameters
---@field kinds string[] of parameter
---@field suffixes string[] of the settings of a distribution: width, points, sigmas, type, values and weights
---@field most_parameters integer
---@field most_factors integer
---@field most_terms integer
---@field choices_size integer bytes for the labels of one parameter

---@class halo.core
---@field model_words halo.core.ModelWords
local core = {}

---The token of C that starts at a position, which is "" at the end and "/*" for a comment that has none.
---@param text string
---@param at integer
---@return string
---@return boolean is_space
function core.token_at(text, at) end

---Source with `#line` directives, less what is under `#if 0` and C's own headers, and with what `include` gives in
---location of each file in quotes but halo's.
---@param text string
---@param name string
---@param line integer on which it begins
---@param include fun(name: string, line: integer): string
---@return string
function core.expand_includes(text, name, line, include) end

---What Lua text returns, where it sees only `inf`, and has 2 s and 16 MB.
---@param text string
---@param name string for messages
---@return any
function core.plain_data(text, name) end
