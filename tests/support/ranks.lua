-- Runs the halo under test on three MPI ranks.
local lu = require "luaunit"
local support = require "support"

local ranks = {}

function ranks.skip_without_mpich()
  lu.skipIf(support.run { "sh", "-c", "command -v mpiexec.mpich" } ~= 0, "MPICH is not installed")
end

---As support.halo. The plug-in with which MPICH surveys the PCI bus leaks, and a leak checker would blame halo.
function ranks.halo(...)
  return support.run({ "timeout", "60", "mpiexec.mpich", "-n", "3", support.build .. "/halo", ... },
    { env = { HWLOC_PLUGINS_BLACKLIST = "hwloc_pci" } })
end

return ranks
