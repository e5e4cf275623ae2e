-- The docking kernels at a size that a simulated device can bear, against the search in C. From the repository root:
--   oclgrind --data-races build/halo tests/dock/small_dock.lua
package.path = "tests/?.lua;tests/support/?.lua;" .. package.path

local halo = require "halo"
local support = require "support"

local function helix(name, count)
  local lines = {}
  for i = 1, count do
    lines[i] = ("ATOM  %5d  CA  GLY A%4d    %8.3f%8.3f%8.3f  1.00  0.00           C\n")
        :format(i, i, 2.3 * math.cos(1.7 * i), 2.3 * math.sin(1.7 * i), 0.9 * i)
  end
  return support.write(name, table.concat(lines))
end

local function search(device)
  return halo.dock {
    receptor = helix("receptor.pdb", 9), ligand = helix("ligand.pdb", 5), device = device,
    restraints = { { "A", 1, "CA", "A", 2, "CA", 0, 7 }, { "A", 8, "CA", "A", 5, "CA", 3, 9 } },
    selection = { receptor = { 1, 9 }, ligand = { 1, 3, 5 } }, occupancy = true,
    voxel = 1.2, rotations = 3, max_clash = 15, min_interaction = 40,
  }
end

local got, want = search(halo.device()), search "cpu"
assert(got.engine == "opencl" and want.device == halo.host, "the device must not be a CPU")
assert(want.at_least[2] > 0)
support.near({ got.total, table.unpack(got.exactly) }, { want.total, table.unpack(want.exactly) }, 0)
support.near(got.violations[1], want.violations[1], 0)
support.near(got.contacts[1].ligand, want.contacts[1].ligand, 0)
assert(got.map:ne(want.map):sum() == 0 and got.occupancy[1]:ne(want.occupancy[1]):sum() == 0)
print "1 passed, 0 failed"
