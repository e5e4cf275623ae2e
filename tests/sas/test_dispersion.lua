-- Every shortcut in the mesh sum against the plain sum.
local halo = require "halo"
local lu = require "luaunit"
local oracle = require "oracle"
local support = require "support"

local map, merged, near = oracle.map, oracle.merged, support.near

-- The same terms in another order. The moments of a core and a shell cancel in the minima.
local REORDERED = 1e-9

local line = { q = { 0, 0.002, 0.013, 0.04, 0.09, 0.17, 0.3 } }
local plane = { qx = { 0, 0.01, -0.03, 0.08, 0.002, -0.11, 0.2 }, qy = { 0, 0.004, 0.05, -0.02, -0.13, -0.1, 0.15 } }

local separable = {
  { name = "cylinder", sizes = { "radius", "length" } },
  { name = "core_shell_cylinder", sizes = { "radius", "thickness", "length" } },
  { name = "capped_cylinder", sizes = { "radius", "radius_cap", "length" } },
  { name = "parallelepiped", sizes = { "length_a", "length_b", "length_c" } },
}

local volumes = {
  cylinder = function(p) return math.pi * p.radius ^ 2 * p.length end,
  core_shell_cylinder = function(p) return math.pi * (p.radius + p.thickness) ^ 2 * (p.length + 2 * p.thickness) end,
  parallelepiped = function(p) return p.length_a * p.length_b * p.length_c end,
  capped_cylinder = function(p)
    if p.radius_cap < p.radius then return nil end
    local height = p.radius_cap - math.sqrt(p.radius_cap ^ 2 - p.radius ^ 2)
    return math.pi * (p.radius ^ 2 * p.length + 2 * height ^ 2 * (p.radius_cap - height / 3))
  end,
}

-- Random sizes, and Gaussian dispersion for most of them. Wide ones lose points below 0, and a cap is often invalid.
local function random_mesh(shape, random)
  local centres, widths, axes = { background = 0, theta = random(1, 170), phi = random(1, 350) }, {}, {}
  if shape.name == "core_shell_cylinder" then centres.sld_shell = random(0.3, 6) end
  for _, size in ipairs(shape.sizes) do
    centres[size] = size == "radius_cap" and centres.radius * random(1.01, 1.6) or random(8, 150)
    if math.random() < 0.8 then
      local width, n = random(0.03, 0.45), 2 * math.random(1, 2) + 1
      widths[size .. "_pd"], widths[size .. "_pd_n"] = width, n
      axes[#axes + 1] = { size, oracle.gaussian(centres[size], width * centres[size], n, 0) }
    end
  end
  return centres, widths, axes
end

local function sum_of_curves(shape, model, grid, centres, axes, cutoff)
  local sets, shares, total = {}, {}, 0
  oracle.each_mesh_point(axes, function(values, weight)
    local pars = merged(centres, values)
    local volume = volumes[shape.name](pars)
    if volume and weight > cutoff then
      sets[#sets + 1], shares[#sets + 1], total = pars, weight * volume, total + weight * volume
    end
  end)
  local curves = model:eval_many(grid, sets):totable()
  return map(curves[1], function(_, i)
    local sum = 0
    for k, share in ipairs(shares) do sum = sum + share * curves[k][i] end
    return sum / total
  end)
end

local function each_random_mesh(seed, rounds, check)
  local random = oracle.random(seed)
  for _, shape in ipairs(separable) do
    for _ = 1, rounds do check(shape, random_mesh(shape, random)) end
  end
end

TestMesh = {}

function TestMesh.test_a_separated_sum_equals_the_plain_sum()
  each_random_mesh(1, 8, function(shape, centres, widths)
    local jitter = { theta_pd = 20, theta_pd_n = 3, phi_pd = 7, phi_pd_n = 4 }
    for _, case in ipairs {
      { shape.name, line, {} },
      { shape.name, plane, {} },
      { shape.name, plane, jitter },
      { shape.name .. "@hardsphere", line, { structure_factor_mode = 1, radius_effective_mode = math.random(4) } },
      { shape.name .. "@hardsphere", plane, jitter },
    } do
      local model <close> = halo.model(case[1], { tolerance = 1e-12 })
      local grid, pars = halo.grid(case[2]), merged(centres, widths, case[3])
      local plain = model:eval(grid, pars, { cutoff = 1e-300 }) -- nothing separates under a cutoff
      near(model:eval(grid, pars), plain, REORDERED, 0, case[1] .. lu.prettystr(pars))
    end
  end)
end

function TestMesh.test_a_dispersed_curve_is_the_weighted_sum_of_its_members()
  each_random_mesh(2, 4, function(shape, centres, widths, axes)
    local model <close> = halo.model(shape.name, { tolerance = 1e-12 })
    for _, grid in ipairs { halo.grid(line), halo.grid(plane) } do
      for _, cutoff in ipairs { 0, 2e-3 } do
        local pars = merged(centres, widths)
        local want = sum_of_curves(shape, model, grid, centres, axes, cutoff)
        near(model:eval(grid, pars, { cutoff = cutoff }), want, REORDERED, 0, shape.name .. lu.prettystr(pars))
      end
    end
  end)
end

function TestMesh.test_a_cutoff_tests_the_weight_of_sizes_and_jitter_together()
  local pars = merged(oracle.unit, { length_a = 20, length_b = 45, length_c = 110, theta = 35, phi = -70, psi = 25,
    length_b_pd = 0.2, length_b_pd_n = 5, theta_pd = 40, theta_pd_n = 7, phi_pd = 10, phi_pd_n = 4, psi_pd = 25,
    psi_pd_n = 5 })
  local axes = { { "length_b", oracle.gaussian(45, 9, 5) }, { "dtheta", oracle.gaussian(0, 40, 7) },
    { "dphi", oracle.gaussian(0, 10, 4) }, { "dpsi", oracle.gaussian(0, 25, 5) } }
  for _, cutoff in ipairs { 0, 1e-4, 5e-3 } do
    local want = map(plane.qx, function(qx, i)
      local sum, total = 0, 0
      oracle.each_mesh_point(axes, function(values, weight)
        weight = weight * math.abs(math.cos(math.rad(values.dtheta)))
        if weight > cutoff then
          local p = setmetatable(values, { __index = pars })
          local qa, qb, qc = oracle.in_particle_frame(qx, plane.qy[i], p)
          local form, volume = oracle.parallelepiped(qa, qb, qc, p)
          sum, total = sum + weight * (form * volume) ^ 2, total + weight * volume
        end
      end)
      return 1e-4 * sum / total
    end)
    near(halo.model("parallelepiped"):eval(halo.grid(plane), pars, { cutoff = cutoff }), want, REORDERED)
  end
end

function TestMesh.test_the_beta_approximation_uses_the_mean_amplitude()
  local want = map(line.q, function(q)
    local square, amplitude, volume = 0, 0, 0
    for _, point in ipairs(oracle.gaussian(40, 8, 9)) do
      local F = oracle.ball_volume(point[1]) * oracle.ball(q * point[1])
      square, amplitude = square + point[2] * F * F, amplitude + point[2] * F
      volume = volume + point[2] * oracle.ball_volume(point[1])
    end
    return 1e-4 * 0.3 / volume * (square + amplitude ^ 2 * (oracle.hardsphere(q, 40, 0.3) - 1))
  end)
  local pars = { radius = 40, radius_pd = 0.2, radius_pd_n = 9, volfraction = 0.3, structure_factor_mode = 1 }
  near(halo.model("sphere@hardsphere"):eval(halo.grid(line), merged(oracle.unit, pars)), want, REORDERED)
end

function TestMesh.test_a_number_of_points_spans_the_usual_sigmas_of_its_distribution()
  local model, grid = halo.model "sphere", halo.grid(line)
  for type, nsigma in pairs { gaussian = 3, rectangle = 1.73205, uniform = 1, lognormal = 8, schulz = 8,
    boltzmann = 3 } do
    local pars = { radius_pd = 0.15, radius_pd_type = type, radius_pd_n = 35 }
    near(model:eval(grid, pars), model:eval(grid, merged(pars, { radius_pd_nsigma = nsigma })), 0, 0, type)
  end
end

function TestMesh.test_angles_and_jitter_do_nothing_in_1d()
  local model, grid = halo.model "cylinder", halo.grid(line)
  near(model:eval(grid, { theta = 5, theta_pd = 30, phi_pd = 10, phi_pd_n = "auto" }), model:eval(grid), 0)
end
