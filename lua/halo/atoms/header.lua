-- What a structure's file says besides its atoms: its assemblies, and the length of its sequence.
local check = require "halo.util.check"
local core = require "halo.core"

local header = {}

local MOST_COPIES = 10000
local IDENTITY = { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0 }

---@class halo.atoms.Copy
---@field chains string each between commas
---@field transform number[] three rows of a rotation and a shift

---@class halo.atoms.Header
---@field names string[] of its assemblies, in order
---@field copies fun(name: string): halo.atoms.Copy[]
---@field residues integer that the sequence gives the chains which are there

---@param list string
---@return string
local function between_commas(list) return "," .. list:gsub("[%s,]+", ",") .. "," end

---@param text string
---@param path string
---@param labels table<string, true>
---@return halo.atoms.Header
local function of_pdb(text, path, labels)
  local first = math.min(text:find("\nATOM  ", 1, true) or #text, #text)
  local top, names, all, lengths = text:sub(1, first), {}, {}, {}
  local copies, chains, used = {}, "", false
  for line in top:gmatch "REMARK 350([^\r\n]*)" do
    local name, listed = line:match "BIOMOLECULE:%s*(%w+)", line:match "CHAINS:(.*)"
    local row, rest = line:match "BIOMT([123])%s+%d+(.*)"
    if name then
      copies, chains = {}, ""
      names[#names + 1], all[name] = name, copies
    elseif listed then
      chains, used = (used and "" or chains) .. "," .. listed, false
    elseif row then
      if row == "1" or not copies[1] then
        copies[#copies + 1], used = { chains = between_commas(chains), transform = {} }, true
      end
      for word in rest:gmatch "%-?%d*%.%d+" do table.insert(copies[#copies].transform, tonumber(word)) end
    end
  end
  for chain, length in top:gmatch "SEQRES.....(.) +(%d%d?%d?%d?)" do
    lengths[chain] = labels[chain:gsub(" ", "")] and tonumber(length)
  end
  local residues = 0
  for _, length in pairs(lengths) do residues = residues + length end
  return { names = names, residues = residues, copies = function(name)
    for _, copy in ipairs(all[name]) do
      if #copy.transform ~= 12 then
        check.fail("%s: a BIOMT of assembly %s has %d numbers; expected 12", path, name, #copy.transform)
      end
    end
    return all[name]
  end }
end

---@param a number[]
---@param b number[]
---@return number[] # a after b
local function composed(a, b)
  local product = {}
  for i = 0, 8, 4 do
    for j = 1, 4 do
      product[i + j] = a[i + 1] * b[j] + a[i + 2] * b[4 + j] + a[i + 3] * b[8 + j] + (j == 4 and a[i + 4] or 0)
    end
  end
  return product
end

---An expression is such as "1,2", "(1-60)", or "(X0)(1-60)", in which the last acts first.
---@param expression string
---@param operators table<string, number[]>
---@param path string
---@return number[][]
local function transforms_of(expression, operators, path)
  local list = { IDENTITY }
  for group in expression:gsub("%s", ""):gmatch "[^()]+" do
    local longer = {}
    for item in group:gmatch "[^,]+" do
      local from, to = item:match "^(%d+)%-(%d+)$"
      for id = tonumber(from or 0), tonumber(to or 0) do
        local operator = operators[from and tostring(id) or item]
        if not operator or #longer + #list > MOST_COPIES then
          check.fail("%s: the assembly is %q; expected operations that the file defines, and at most %d copies", path,
            expression:sub(1, 60), MOST_COPIES)
        end
        for _, before in ipairs(list) do longer[#longer + 1] = composed(before, operator) end
      end
    end
    list = longer
  end
  return list
end

---@param text string
---@param path string
---@param labels table<string, true>
---@return halo.atoms.Header
local function of_mmcif(text, path, labels)
  local rows, names, seen, residues = core.cif_rows(text, path, "_pdbx_struct_assembly_gen."), {}, {}, 0
  for _, row in ipairs(rows) do
    local name = row.assembly_id or ""
    names[#names + 1], seen[name] = not seen[name] and name or nil, true
  end
  local counted = {} -- a place in the sequence may have two residues
  for _, row in ipairs(core.cif_rows(text, path, "_pdbx_poly_seq_scheme.")) do
    local place = ("%s %s"):format(row.asym_id, row.seq_id)
    residues, counted[place] = residues + (labels[row.asym_id] and not counted[place] and 1 or 0), true
  end
  return { names = names, residues = residues, copies = function(name)
    local operators, copies = {}, {}
    for _, row in ipairs(core.cif_rows(text, path, "_pdbx_struct_oper_list.")) do
      local transform = {}
      for k = 0, 11 do
        local tag = k % 4 == 3 and ("vector[%d]"):format(k // 4 + 1) or ("matrix[%d][%d]"):format(k // 4 + 1, k % 4 + 1)
        transform[#transform + 1] = tonumber(row[tag] or "")
      end
      operators[row.id or ""] = transform[12] and transform
    end
    for _, row in ipairs(rows) do
      for _, transform in ipairs(row.assembly_id == name and transforms_of(row.oper_expression or "", operators, path)
        or {}) do
        copies[#copies + 1] = { chains = between_commas(row.asym_id_list or ""), transform = transform }
      end
    end
    return copies
  end }
end

---@param text string
---@param path string
---@param labels table<string, true> the chains that it has
---@return halo.atoms.Header
function header.read(text, path, labels)
  return (text:find("_atom_site.", 1, true) and of_mmcif or of_pdb)(text, path, labels)
end

---Whether those copies are the file as it stands.
---@param copies halo.atoms.Copy[]
---@param labels table<string, true>
---@return boolean
function header.is_whole_file(copies, labels)
  for _, copy in ipairs(copies) do
    for k, value in ipairs(IDENTITY) do
      if math.abs(copy.transform[k] - value) > 1e-3 then return false end
    end
  end
  for label in pairs(labels) do
    local listed = label == "" -- as waters may be
    for _, copy in ipairs(copies) do listed = listed or copy.chains:find("," .. label .. ",", 1, true) ~= nil end
    if not listed then return false end
  end
  return true
end

return header
