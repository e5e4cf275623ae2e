-- Python's argparse takes -vs 2, -vs=2, -a20, -gp4, --voxel 2 and -cv -1, which Lua's does not. This spells each such
-- flag in full, as --voxelspacing=2.

---The flag that has that name, or else the only one whose name starts so.
---@param name string
---@param flags any[][]
---@return any[]?
---@return string? why if there are several
local function find(name, flags)
  local column, found, names = name:find "^%-%-" and 2 or 1, nil, {}
  for _, flag in ipairs(flags) do
    if flag[column] == name then return flag end
    if flag[column]:sub(1, #name) == name then found, names[#names + 1] = flag, flag[column] end
  end
  if names[2] then return nil, ("%s is ambiguous; expected %s"):format(name, table.concat(names, " or ")) end
  return found
end

---@param words string[]
---@param flags any[][] each has its short name, its long name, and then something true if it takes a value
---@return string[]?
---@return string? why
return function(words, flags)
  local out, rest = {}, table.move(words, 1, #words, 1, {})
  while rest[1] and rest[1] ~= "--" do
    local word = table.remove(rest, 1)
    local name, equals, value = word:match "^(%-[^=]+)(=?)(.*)$"
    local flag, why
    if name then flag, why = find(name, flags) end
    if why then return nil, why end
    value = equals == "=" and value or nil
    if not flag and word:find "^%-[^-]." then -- one letter, and then its value or more flags
      flag, value = find(word:sub(1, 2), flags), word:sub(3)
      if flag and #flag[1] > 2 then flag = nil end
      if flag and not flag[3] then
        table.insert(rest, 1, "-" .. value)
        value = nil
      end
    end
    if flag and flag[3] and not value and (tonumber(rest[1] or "") or (rest[1] or "--"):find "^[^-]") then
      value = table.remove(rest, 1)
    end
    out[#out + 1] = flag and flag[2] .. (value and "=" .. value or "") or word
  end
  return table.move(rest, 1, #rest, #out + 1, out)
end
