-- halo on machines that tests/c/pretend.c makes up.
local lu = require "luaunit"
local support = require "support"

TestMachines = {}

local function on(machine, code)
  local status, output, errors = support.run { support.build .. "/tests/pretend", machine, code }
  return status == 0 and output or errors
end

local CHECK = [[local wanted, probes = {%s}, require "halo.commands.probes"
  for k = #probes, 1, -1 do
    if not wanted[probes[k].name] then table.remove(probes, k) end
  end
  for _, result in ipairs(require "halo.commands.devices".run { check = true }.json.checks) do
    io.write(result.why or result.verdict, " ")
  end]]

local function check(machine, ...)
  return on(machine, CHECK:format(("[%q] = 1,"):rep(select("#", ...)):format(...)))
end

local function skip_without_native()
  lu.skipIf(support.halo({ "eval", "sphere" }, { env = support.without_opencl() }) ~= 0, "no kernels are built in")
end

function TestMachines.test_a_card_comes_first_and_an_emulator_last()
  local listed = on("cpu,large accelerator emulation,large unified gpu,large llvmpipe,accelerator,gpu",
    "for _, device in ipairs(halo.devices()) do io.write(device.kind == 'cpu' and 'cpu' or device.name, ',') end")
  lu.assertEquals(listed, "gpu,large unified gpu,cpu,accelerator,large accelerator emulation,cpu,")
end

function TestMachines.test_the_tutorial_begins_on_a_laptop_whose_gpu_has_no_f64()
  skip_without_native()
  local first = support.read "docs/tutorial.md":match "```lua\n(.-)```":gsub('"silica.dat"',
    function() return ("%q"):format(support.path "silica.dat") end)
  lu.assertEquals(on("single unified gpu", first .. [[
    print(halo.device().kind, halo.model("sphere", { precision = "f32" }).device.kind,
      (halo.host:buffer("f32", { 1 }) + 1).device.kind)]]), "cpu\tgpu\tgpu\n")
end

function TestMachines.test_docking_takes_the_cpu_if_the_gpu_has_no_64_bit_atomics()
  local path = support.write("one.pdb",
    "ATOM      1  CA  GLY A   1       0.000   0.000   0.000  1.00  0.00           C\n")
  local code = "io.write(halo.dock { receptor = %q, ligand = %q, restraints = {}, rotations = 1, device = %s }.engine)"
  lu.assertNotEquals(on("narrow gpu", code:format(path, path, "nil")):match "^%w+$" or "opencl", "opencl")
  support.contains(on("narrow gpu", code:format(path, path, "'gpu'")), { "64-bit atomics", '"cpu"' })
end

function TestMachines.test_groups_shrink_to_what_a_kernel_allows()
  lu.assertEquals(check("cramped gpu", "sums, sorts and masks, f32", "cylinder, f64", "Bloch waves", "a Debye sum"),
    ("right "):rep(4))
end

function TestMachines.test_the_check_finds_a_driver_that_errs()
  lu.assertEquals(check("crooked single gpu", "functions, f32", "functions, f64"), "WRONG skipped ")
end

function TestMachines.test_memory_that_runs_out_is_not_taken_for_a_missing_driver()
  lu.skipIf(os.getenv "ASAN_OPTIONS", "the sanitizer cannot start under such a limit")
  local _, _, errors = support.run { "sh", "-c", 'ulimit -v 100000 && exec "$0" -e "halo.device():program \\"\\""',
    support.build .. "/halo" }
  support.contains(errors, { "out of host memory" })
end
