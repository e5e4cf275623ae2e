---@meta
-- The globals that halo adds.

---In a script that halo runs. Elsewhere, use `require "halo"`.
---@type halo
halo = require "halo"

---Infinity: the only global that a model's table sees.
---@type number
inf = math.huge
