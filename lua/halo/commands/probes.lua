-- What `halo devices --check` computes, and the values that it should give. None of those comes from a driver.
local catalogue = require "halo.model.catalogue"
local core = require "halo.core"
local halo = require "halo"

---@class halo.Probe
---@field name string
---@field tolerance number of an error, over the size of the value or `floor`, whichever is more
---@field floor? number
---@field suits fun(device: halo.Device): boolean
---@field run fun(device: halo.Device, compare: fun(got: number, want: number))

---@type halo.Probe[]
local probes = {}

---@param dtype halo.Dtype
---@return fun(device: halo.Device): boolean
local function having(dtype) return function(device) return device:supports(dtype) end end

-- More than the processor computes with no driver.
local COUNT = 5000

---Some drivers spoil the small lanes of a vector that has a huge one.
---@param device halo.Device
---@param dtype halo.Dtype
---@return halo.Buffer
---@return number[]
local function sample(device, dtype)
  local values = {}
  for k = 1, COUNT do values[k] = k % 13 == 0 and 3e7 + 8 * k or (1 + k * 7919 % COUNT) / 256 end
  local x = device:buffer(dtype, values)
  return x, x:totable()
end

for _, dtype in ipairs { "f32", "f64" } do ---@cast dtype halo.Dtype
  local tolerance = dtype == "f32" and 2e-6 or 1e-14
  ---@param name string
  ---@param run function
  local function add(name, run)
    probes[#probes + 1] = { name = name .. ", " .. dtype, tolerance = tolerance, floor = 1, suits = having(dtype),
      run = run }
  end

  add("functions", function(device, compare)
    local x, values = sample(device, dtype)
    for buffer, exact in pairs {
      [x:sin()] = math.sin, [x:cos()] = math.cos, [x:log()] = math.log, [x:sqrt()] = math.sqrt,
      [(-x):exp()] = function(v) return math.exp(-v) end, [x % 3] = function(v) return v % 3 end,
    } do
      for k, got in ipairs(buffer:totable()) do compare(got, exact(values[k])) end
    end
  end)

  add("complex numbers", function(device, compare)
    local x, values = sample(device, dtype)
    local z = halo.complex(x, x * 0 + 2)
    local quotient = z / z:conj() * z:abs()
    for k, got in ipairs(quotient:imag():totable()) do compare(got, 4 * values[k] / math.sqrt(values[k] ^ 2 + 4)) end
  end)

  add("sums, sorts and masks", function(device, compare)
    local x, values = sample(device, dtype)
    local kept, sum = x[x:lt(9)], 0
    table.sort(values)
    for k, got in ipairs(x:sort():totable()) do compare(got, values[k]) end
    for _, value in ipairs(values) do sum = sum + (value < 9 and value or 0) end
    compare(kept:sum(), sum)
    compare(kept:cumsum()[#kept], sum)
  end)

  add("Fourier transforms", function(device, compare)
    for _, n in ipairs { 47, 256 } do -- that of r^k is (1 - r^n) / (1 - r exp(-2 pi i j / n))
      local spectrum = ((0.5 ^ device:arange(dtype, n)):fft()):real():totable()
      for j, got in ipairs(spectrum) do
        local cosine = math.cos(2 * math.pi * (j - 1) / n)
        compare(got, (1 - 0.5 ^ n) * (1 - cosine / 2) / (1.25 - cosine))
      end
    end
  end)
end

-- As plug-ins, so that the processor's driver compiles them too.
for _, case in ipairs { { "cylinder", "f32" }, { "cylinder" }, { "binary_hard_sphere" }, { "truncated_octahedron" },
  { "hayter_msa" } } do
  local name, precision = case[1], case[2] or "f64"
  probes[#probes + 1] = {
    name = name .. ", " .. precision, tolerance = precision == "f32" and 1e-4 or 2e-6, suits = having(precision),
    run = function(device, compare)
      local entry, physics = catalogue.find(name)
      entry.physics = physics .. "\n/* on the driver */"
      local model <close> = halo.model("own_" .. name,
        { members = { ["own_" .. name] = entry }, device = device, precision = precision })
      for _, test in ipairs(entry.tests) do
        compare(model:eval(halo.grid { q = { test.q } }, { background = 0 })[1], test.I)
      end
    end,
  }
end

probes[#probes + 1] = {
  name = "Bloch waves", tolerance = 1e-9, floor = 1, suits = having "f64",
  run = function(device, compare) -- two beams exchange their intensity as a sine
    local pattern <close> = halo.bloch.pattern { device = device,
      tilts = { { index = { { 0, 2 }, { 1, 0 } }, diagonal = { 0, 0.6 }, intensities = { 1, 1 } } } }
    local got = pattern:intensities({ ug = { { 0.24, 0.32 }, { 0.24, -0.32 } }, t = 7 }, 1)
    compare(got[2], (0.8 * math.sin(0.5 * 7)) ^ 2)
  end,
}

---@param device halo.Device
---@return boolean
local function is_counting_gpu(device) return device.kind ~= "cpu" and device.wide_atomics end

probes[#probes + 1] = {
  name = "a Debye sum", tolerance = 1e-6,
  suits = function(device) return is_counting_gpu(device) and device:supports "f64" end,
  run = function(device, compare) -- of points in a row
    local points, q, sum = {}, 0.37, 300
    for k = 1, 300 do points[k] = { k, 0, 0 } end
    for gap = 1, 299 do sum = sum + 2 * (300 - gap) * math.sin(q * gap) / (q * gap) end
    compare(core.debye(points, nil, { q }, { device = device, method = "device" })[1], sum)
  end,
}

probes[#probes + 1] = {
  name = "docking", tolerance = 0, suits = is_counting_gpu,
  run = function(device, compare) -- of two helices, against the search in C
    local path = os.tmpname()
    local _ <close> = setmetatable({}, { __close = function() os.remove(path) end })
    local file = assert(io.open(path, "w"))
    for k = 1, 9 do
      file:write(("ATOM  %5d  CA  GLY A%4d    %8.3f%8.3f%8.3f  1.00  0.00           C\n")
        :format(k, k, 2.3 * math.cos(1.7 * k), 2.3 * math.sin(1.7 * k), 0.9 * k))
    end
    assert(file:close())
    local found = {}
    for k, place in ipairs { device, "cpu" } do
      found[k] = halo.dock { receptor = path, ligand = path, device = place, voxel = 1.2, rotations = 3, max_clash = 15,
        min_interaction = 40, restraints = { { "A", 1, "CA", "A", 2, "CA", 0, 7 } }, occupancy = true }
    end
    compare(found[1].at_least[1], found[2].at_least[1])
    compare(found[1].occupancy[1]:sum(), found[2].occupancy[1]:sum())
  end,
}

return probes
