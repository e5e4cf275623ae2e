-- Limits in which one shape becomes another, and the places where a closed form would fail.
local halo = require "halo"
local oracle = require "oracle"
local near = require("support").near

local pi, sqrt, map = math.pi, math.sqrt, oracle.map

-- Both sides of a comparison are good to the default tolerance.
local RTOL = 2e-6
local Q = { 0, 1e-7, 0.003, 0.02, 0.07, 0.19, 0.45 }

-- I at Q, or on a grid, with no background and the solvent at 0.
local function curve(name, pars, grid, precision)
  local model <close> = halo.model(name, { precision = precision })
  pars = oracle.merged({ background = 0, sld_solvent = 0 }, pars)
  return model:eval(halo.grid(grid or { q = Q }), pars):totable()
end

local function ball(radius)
  return map(Q, function(q) return 1e-4 * oracle.ball_volume(radius) * oracle.ball(q * radius) ^ 2 end)
end

local function cylinder(radius, length) return curve("cylinder", { sld = 1, radius = radius, length = length }) end

local function box(a, b, c) return curve("parallelepiped", { sld = 1, length_a = a, length_b = b, length_c = c }) end

TestShapes = {}

function TestShapes.test_a_barbell_with_no_bar_is_two_touching_spheres()
  local pair = map(ball(30), function(one, k) return one * (1 + oracle.sinc(60 * Q[k])) end)
  near(curve("barbell", { sld = 1, radius = 0, radius_bell = 30, length = 0 }), pair, RTOL)
  near(curve("barbell", { sld = 1, radius = 30, radius_bell = 30, length = 0 }), ball(30), RTOL)
end

function TestShapes.test_a_tube_with_a_very_thin_wall_keeps_its_digits_in_f32()
  local tube = { sld = 1, radius = 100, thickness = 1e-3, length = 50 }
  local want = curve("hollow_cylinder", tube)
  near(want[1], 1e-4 * pi * 1e-3 * 200.001 * 50, 1e-12)
  near(curve("hollow_cylinder", tube, nil, "f32"), want, 3e-5) -- the rounding of q radius
  near(curve("hollow_cylinder", { sld = 1, radius = 0, thickness = 25, length = 90 }), cylinder(25, 90), RTOL)
end

function TestShapes.test_an_elliptical_bicelle_converges_round_its_axis()
  -- From 3000 midpoints round the axis and 200 Gauss nodes along it, in SciPy.
  local rim = { radius = 10, x_core = 10, thick_rim = 8, thick_face = 5, length = 20, sld_core = 0, sld_face = 0,
    sld_rim = 1 }
  local want = { 3.824735658, 1.779610962, 0.1764600257 }
  near(curve("core_shell_bicelle_elliptical", rim, { q = { 0.01, 0.03, 0.1 } }), want, 1e-6)
end

function TestShapes.test_a_triaxial_ellipsoid_with_equal_axes_is_a_sphere()
  local round = { sld = 1, radius_equat_minor = 40, radius_equat_major = 40, radius_polar = 40 }
  near(curve("triaxial_ellipsoid", round), ball(40), RTOL)
end

function TestShapes.test_a_hollow_box_runs_from_a_surface_to_a_solid()
  local sides = { sld = 1, length_a = 30, b2a_ratio = 2, c2a_ratio = 5 }
  near(curve("hollow_rectangular_prism", oracle.merged(sides, { thickness = 15 })), box(30, 60, 150), RTOL)
  near(curve("hollow_rectangular_prism", oracle.merged(sides, { thickness = 1e-12, scale = 1e12 })),
    curve("hollow_rectangular_prism_thin_walls", sides), RTOL)
end

function TestShapes.test_a_perfect_stack_of_uniform_discs_is_a_cylinder()
  local stack = { sld_core = 1, sld_layer = 1, radius = 40, thick_core = 6, thick_layer = 2, n_stacking = 299.6 }
  near(curve("stacked_disks", stack), cylinder(40, 3000), RTOL)
end

function TestShapes.test_a_flat_pringle_is_a_disc()
  near(curve("pringle", { sld = 1, radius = 80, thickness = 7, alpha = 0, beta = 0 }), cylinder(80, 7), RTOL)
end

function TestShapes.test_a_pringle_sums_as_many_orders_as_it_needs()
  -- From Fourier transforms round the disc, in NumPy. About 50 orders count.
  local bent = { sld = 1, radius = 220, thickness = 5, alpha = -0.002, beta = -0.004 }
  near(curve("pringle", bent, { q = { 0.5 } }), { 0.006268311955 }, 1e-6)
end

function TestShapes.test_a_thin_torus_is_a_ring()
  local radius, tube = 60, 1e-4
  local ring = map(Q, function(q)
    local mean = oracle.integral(function(t) return oracle.sinc(2 * q * radius * math.sin(t)) end, 0, pi, 20) / pi
    return 1e-4 * 2 * pi ^ 2 * radius * tube ^ 2 * mean
  end)
  near(curve("torus_elliptical_shell", { radius = radius, radius_core = 0, thickness = tube }), ring, RTOL)
end

function TestShapes.test_a_superball_runs_from_an_octahedron_through_a_sphere_to_a_cube()
  local function superball(p) return curve("superball", { sld = 1, length_a = 70, exponent_p = p }) end
  near(superball(0.5), curve("truncated_octahedron", { sld = 1, radius_a = 35 }), RTOL)
  near(superball(1), ball(35), RTOL)
  near(superball(1e5), box(70, 70, 70), RTOL)
end

function TestShapes.test_a_truncated_octahedron_is_right_where_its_closed_form_is_singular()
  local a, t = 50, 0.3
  local volume = 4 / 3 * a ^ 3 * (1 - 3 * t ^ 3)
  -- Along an axis it is a stack of squares, which have lost their corners below the height t.
  local along_a = map(Q, function(q)
    local function slice(z) return (2 * (1 - z) ^ 2 - 4 * math.max(t - z, 0) ^ 2) * math.cos(q * a * z) end
    return 1e-4 * (2 * a ^ 3 * (oracle.integral(slice, 0, t, 4) + oracle.integral(slice, t, 1 - t, 4))) ^ 2 / volume
  end)
  local zeros = map(Q, function() return 0 end)
  local pars = { sld = 1, radius_a = a, truncation = t }
  near(curve("truncated_octahedron", pars, { qx = Q, qy = zeros }), along_a, 1e-10)

  -- Along a body diagonal a whole one is a stack of hexagons between two triangles.
  local along_diagonal = map(Q, function(q)
    local function slice(z) return (3 - z * z) / 4 * math.cos(q * a * z / sqrt(3)) end
    return 1e-4 * (2 * a ^ 3 * oracle.integral(slice, 0, 1, 4)) ^ 2 / (4 / 3 * a ^ 3)
  end)
  local turned = { sld = 1, radius_a = a, theta = math.deg(math.asin(1 / sqrt(3))), psi = 45 }
  near(curve("truncated_octahedron", turned, { qx = Q, qy = zeros }), along_diagonal, 1e-10)
end
