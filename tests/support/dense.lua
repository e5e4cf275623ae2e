-- Arrays in plain Lua, to hold buffers to: a shape, and the values in row-major order.
local dense = {}

function dense.count(shape)
  local count = 1
  for _, size in ipairs(shape) do count = count * size end
  return count
end

---The array whose element at each place (a list of indices) is fn(place).
function dense.new(shape, fn)
  local array, place = { shape = shape }, {}
  for k = 1, dense.count(shape) do
    local rest = k - 1
    for axis = #shape, 1, -1 do place[axis], rest = rest % shape[axis] + 1, rest // shape[axis] end
    array[k] = fn(place)
  end
  return array
end

---Where a place is among the values. The array is broadcast to the place's axes.
function dense.index(array, place)
  local k, missing = 0, #place - #array.shape
  for axis, size in ipairs(array.shape) do k = k * size + (size == 1 and 0 or place[axis + missing] - 1) end
  return k + 1
end

function dense.at(array, place)
  return type(array) == "number" and array or array[dense.index(array, place)]
end

function dense.random(shape, least, most)
  return dense.new(shape, function() return math.random(least, most) end)
end

---Up to `axes` sizes from the list.
function dense.random_shape(axes, sizes)
  local shape = {}
  for axis = 1, math.random(axes) do shape[axis] = sizes[math.random(#sizes)] end
  return shape
end

---A buffer of the array that is a view from within a larger one.
function dense.upload(place, dtype, array)
  local before = math.random(0, 5)
  local view = place:buffer(dtype, before + #array + 3):fill(99):slice(before + 1, before + #array)
  return view:copy_from(table.move(array, 1, #array, 1, {})):reshape(array.shape)
end

function dense.download(buffer)
  local array = buffer:reshape(buffer.size):totable()
  array.shape = buffer.shape
  return array
end

return dense
