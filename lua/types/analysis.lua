---@meta
-- Model-free analysis: src/bind/sas/analysis.c. Each takes checked rows, and gives values with their `sigma`.

---@class halo.core
---@field size_bins integer
---@field guinier fun(data: halo.Data, options: table): table
---@field porod fun(data: halo.Data, options: table): table
---@field invariant fun(data: halo.Data, options: table): table
---@field pair_distribution fun(data: halo.Data, options: table): table
---@field size_distribution fun(data: halo.Data, options: table): table
