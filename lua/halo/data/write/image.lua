-- Other programs expect every pixel of an image, also those that a data set has dropped.
local core = require "halo.core"

---A column with a value for each pixel, if the entry is an image.
---@param entry halo.write.Entry
---@param values halo.Buffer
---@param elsewhere? number by default NaN
---@return halo.Buffer
return function(entry, values, elsewhere)
  local shape = entry.shape
  return shape and core.data_image(entry.set, values, elsewhere or (0 / 0)) or values
end
