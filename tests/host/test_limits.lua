-- Past a limit the refusal takes little memory, and below one a large job gives what small ones do.
local halo = require "halo"
local lu = require "luaunit"
local support = require "support"

TestLimits = {}

-- AddressSanitizer and a GPU's driver reserve far more address space than they use, and so cannot start under a cap.
local function assert_refused(which, env, capped)
  local cap = capped and not os.getenv "ASAN_OPTIONS" and "ulimit -v 2097152; " or ""
  local words = { "sh", "-c", cap .. 'exec "$0" tests/host/past_limits.lua "$1"', support.build .. "/halo", which }
  local status, output, errors = support.run(words, { env = env })
  lu.assertEquals({ status, output }, { 0, "" }, errors)
end

function TestLimits.test_most_refusals_need_neither_memory_nor_a_device()
  assert_refused("host", support.without_opencl(), true)
end

function TestLimits.test_the_rest_need_a_device_but_no_memory()
  assert_refused("device", { POCL_MAX_PTHREAD_COUNT = 2 }, halo.device().kind == "cpu")
end

local function sphere_curve(first, pars)
  local grid = halo.grid.log(first, 0.1, 30)
  local I = halo.model "sphere":eval(grid, pars):totable()
  for k = 1, #I do I[k] = I[k] + math.sin(7 * k) end
  return halo.data { q = grid.q, I = I, dI = 1 }
end

-- At the shared radius each part is a fit by itself, and the radius has the sum of their weights.
function TestLimits.test_a_fit_of_many_parts_agrees_with_the_parts_alone()
  local model, parts, weight = halo.model "sphere", {}, 0
  local own = { scale = 1.2, background = 0 }
  for k = 1, 12 do parts[k] = { data = sphere_curve(0.005 + 0.001 * k, { radius = 50, scale = k }), free = own } end
  local joint = halo.fit { model = model, parts = parts, free = { radius = 49 } }
  lu.assertTrue(joint.converged)
  for k, part in ipairs(joint.parts) do
    local alone = halo.fit { model = model, data = parts[k].data, fixed = { radius = part.best.radius }, free = own }
    support.near(part.best.scale, alone.best.scale, 0, 0.01 * alone.sigma.scale) -- a fit ends within 1e-3 sigma
    local at_best = halo.fit { model = model, data = parts[k].data, free = part.best, max_steps = 0 }
    weight = weight + at_best.sigma.radius ^ -2
  end
  support.near(joint.sigma.radius, weight ^ -0.5, 1e-4) -- the Jacobians are differences
end

function TestLimits.test_merging_a_list_equals_merging_one_by_one()
  local sets = {}
  for k = 1, 7 do
    sets[k] = halo.data { q = { 0.1, 0.1 + k % 3, 9 - k }, I = { k, 2, 3 }, dq = k % 2 == 0 and 0.01 or nil }
  end
  local stepwise = sets[1]
  for _, set in ipairs(sets) do stepwise = stepwise:merge(set) end
  local whole = sets[1]:merge(sets)
  for _, name in ipairs { "q", "I", "dq" } do lu.assertEquals(whole[name]:totable(), stepwise[name]:totable()) end
end
