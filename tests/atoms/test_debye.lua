-- Each method of the Debye sum, against the plain double sum on seeded points.
local core = require "halo.core"
local lu = require "luaunit"
local support = require "support"

local near, raises = support.near, support.raises

local function plain_sum(points, weights, q)
  local distances, I, squares = {}, {}, 0
  for i, a in ipairs(points) do
    squares = squares + weights[i] ^ 2
    for j = 1, i - 1 do
      local b = points[j]
      local r = math.sqrt((a[1] - b[1]) ^ 2 + (a[2] - b[2]) ^ 2 + (a[3] - b[3]) ^ 2)
      distances[r] = (distances[r] or 0) + 2 * weights[i] * weights[j]
    end
  end
  for k, x in ipairs(q) do
    I[k] = squares
    for r, weight in pairs(distances) do I[k] = I[k] + weight * (x * r == 0 and 1 or math.sin(x * r) / (x * r)) end
  end
  return I, squares
end

local function within(side) return side * math.random() end

-- The last four are the hardest: their errors add up, and their weight lies at the corners of their box.
local CLOUDS = {
  cloud = { 250, function() return { within(60), within(35), 1000 + within(20) }, 0.5 + math.random() end },
  signed = { 250, function() return { within(30), within(50), within(30) }, 2 * math.random() - 1 end },
  rod = { 200, function(k) return { 0, 0.4 * k, 0 }, 1 end },
  cube = { 729, function(k) return { k % 9 * 3, k // 9 % 9 * 3, k // 81 * 3 }, 1 end },
  salt = { 512, function(k) return { k % 8 * 3, k // 8 % 8 * 3, k // 64 * 3 }, (-1) ^ (k + k // 8 + k // 64) end },
  heaps = { 600, function(k) return { k % 2 * 30, k % 2 * 40, k % 2 * 5 }, 1 end },
  dipole = { 600, function(k) return { k % 2 * 30, k % 2 * 40, k % 2 * 5 }, k % 2 * 2 - 1 end },
}

local function cloud(name)
  math.randomseed(7)
  local points, weights = {}, {}
  for k = 1, CLOUDS[name][1] do points[k], weights[k] = CLOUDS[name][2](k - 1) end
  return points, weights
end

TestDebye = {}

for name in pairs(CLOUDS) do
  TestDebye["test_each_method_sums_a_" .. name] = function()
    local points, weights = cloud(name)
    local many, few = halo.grid.linear(0, 1.2, 241).q:totable(), {}
    for k = 1, #many, 12 do few[#few + 1] = many[k] end
    local want, squares = plain_sum(points, weights, few)
    for _, method in ipairs { "pairs", "lattice", "device" } do
      for _, tolerance in ipairs { 1e-3, 1e-6, 1e-9 } do
        local options, label = { method = method, tolerance = tolerance, device = halo.device() }, method .. " "
          .. tolerance
        near(core.debye(points, weights, few, options), want, tolerance, tolerance * squares, label)
        local interpolated = core.debye(points, weights, many, options)
        for k, value in ipairs(want) do
          near(interpolated[12 * k - 11], value, tolerance, tolerance * squares, label)
        end
      end
    end
  end
end

function TestDebye.test_few_points_far_apart_are_summed_as_they_are()
  local points, weights, q = { { 0, 0, 0 }, { 3e5, 4e5, 0 }, { 0, 0, 0 } }, { 1, 2, 3 }, { 0, 1e-9, 7 }
  near(halo.debye { points = points, weights = weights, q = q }, (plain_sum(points, weights, q)), 1e-12)
  near(halo.debye { points = { { 1, 2, 3 } }, q = { 0, 0 } }, { 1, 1 })
  lu.assertEquals(#halo.debye { points = points, q = {} }, 0)
end

function TestDebye.test_no_digit_depends_on_the_threads()
  local script = [[local points = 60 * halo.device "cpu":random("f64", {3000, 3}, {seed = 1})
    for _, method in ipairs {"pairs", "lattice"} do
      print(("%a"):format(require "halo.core".debye(points, nil, halo.grid.linear(0, 0.5, 99).q,
        {method = method}):sum()))
    end]]
  local status, one = support.halo({ "-e", script }, { env = { HALO_THREADS = "1" } })
  lu.assertEquals(status, 0)
  lu.assertEquals(select(2, support.halo({ "-e", script }, { env = { HALO_THREADS = "5" } })), one)
end

function TestDebye.test_bad_input_names_its_field()
  local points = { { 0, 0, 0 }, { 1, 0, 0 } }
  for words, spec in pairs {
    ["points has the value inf"] = { points = { { 0, 0, math.huge } }, q = { 1 } },
    ["rows of x, y and z"] = { points = { 1, 2, 3 }, q = { 1 } },
    ["weights has 1 values; expected 2"] = { points = points, weights = { 1 }, q = { 1 } },
    ["q has the value -1"] = { points = points, q = { -1 } },
    ["tolerance is 0"] = { points = points, q = { 1 }, tolerance = 0 },
    ["too much to sum"] = { points = 1e9 * halo.device "cpu":random("f64", { 300000, 3 }, { seed = 1 }),
      q = halo.grid.linear(1, 2, 2000).q },
  } do
    raises(words, function() halo.debye(spec) end)
  end
end
