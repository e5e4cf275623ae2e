---@meta
-- A model's table: src/bind/definition.c.

---Name, units, default, limits, kind and description.
---@alias halo.ParameterRow [string, string, number, [number, number], halo.ParameterKind, string]

---What models/NAME.lua returns. The physics is in models/NAME.cl.
---@class halo.ModelTable
---@field title string one line
---@field help string
---@field parameters halo.ParameterRow[]
---@field requires? string what the physics' `valid` tests, in words
---@field factors? string[] the functions whose products, summed over the terms, are the amplitude
---@field terms? integer how many such products there are; 1 by default
---@field constants? integer how many values the physics' `prepare` works out
---@field radius_modes? string[] the meanings of `radius_effective_mode`, from 1
---@field structure_factor? boolean whether the model is an S(q), to stand after `@`
---@field references string[]
---@field tests {q: number, I: number, rtol: number?}[] reference values at the defaults, with no background
