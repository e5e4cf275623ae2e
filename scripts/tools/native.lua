-- Writes the sources of the kernels that are built into halo: halo native.lua FOLDER
-- Each model gets FOLDER/NAME.cl, with all its programs, and the rest go in common.cl. table.c lists their kernels.
-- A file that would not change is left alone, so that make rebuilds only what an edit has touched.
local core = require "halo.core"
local halo = require "halo"

local folder, entries = arg[1], {}

---@param name string
---@param lines string[]
local function write(name, lines)
  local path, text = folder .. "/" .. name, table.concat(lines, "\n") .. "\n"
  if core.read_text(path) ~= text then core.write_text(path, text) end
end

---The first line lists the programs, as NAME:WIDTH. Scalar code gains nothing from AVX-512.
---@param name string
---@param programs halo.core.NativeProgram[]
local function write_programs(name, programs)
  local lines = { "//" }
  for k, program in ipairs(programs) do
    for _, width in ipairs(program.lanes and { 4 } or { 4, 8 }) do
      local id, lanes = ("native_%s_%d_%d"):format(name, k, width), program.lanes or program.registers * width
      lines[1] = ("%s %s:%d"):format(lines[1], id, width)
      lines[#lines + 1] = ('#ifdef ONLY_%s\n#define PROGRAM %s\n#define LANES %d\n#include "halo/native/builtins.cl"')
        :format(id, id, lanes)
      lines[#lines + 1] = program.text
      for kernel in program.kernels:gmatch "%S+" do
        lines[#lines + 1] = "#define HAS_" .. kernel
        entries[#entries + 1] = { core.native_key(program.text, lanes, kernel), width, id .. "_" .. kernel }
      end
      lines[#lines + 1] = ('#include "halo/native/entries.cl"\n%s\n#endif'):format(program.loops or "")
    end
  end
  write(name .. ".cl", lines)
end

for _, path in ipairs(core.embedded_paths()) do
  local name = path:match "^models/(.*)%.lua$"
  if name then write_programs(name, (core.native_programs(halo.model(name)))) end
end
local common, loops = core.native_programs()
local names = {}
for name in (loops or ""):gmatch "LOOP%(([%w_]+)" do names[#names + 1] = name end
common[#common + 1] = { text = "", loops = loops, kernels = table.concat(names, " "), lanes = 1 }
write_programs("common", common)

local lines = { '#include "cl/native.h"' }
for _, entry in ipairs(entries) do lines[#lines + 1] = ("halo_native_function %s;"):format(entry[3]) end
lines[#lines + 1] = "const halo_native_entry halo_native_table[] = {"
for _, entry in ipairs(entries) do lines[#lines + 1] = ("    {0x%016x, %d, %s},"):format(table.unpack(entry)) end
lines[#lines + 1] = "    {0}};"
write("table.c", lines)
