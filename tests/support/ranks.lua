-- Runs the halo under test on three MPI ranks.
local lu = require "luaunit"
local support = require "support"

local ranks = {}

-- The plug-in with which MPI surveys the PCI bus leaks, and a leak checker would blame halo.
-- Open MPI, 4 or 5, must be told to run as root, and with more ranks than cores.
ranks.env = {
  HWLOC_PLUGINS_BLACKLIST = "hwloc_pci", OMPI_ALLOW_RUN_AS_ROOT = 1, OMPI_ALLOW_RUN_AS_ROOT_CONFIRM = 1,
  OMPI_MCA_rmaps_base_oversubscribe = 1, PRTE_MCA_rmaps_default_mapping_policy = ":oversubscribe",
}

function ranks.skip_without_mpi()
  lu.skipIf(support.run { "sh", "-c", "command -v mpiexec" } ~= 0, "MPI is not installed")
end

---As support.halo.
function ranks.halo(...)
  return support.run({ "timeout", "60", "mpiexec", "-n", "3", support.build .. "/halo", ... },
    { env = ranks.env })
end

return ranks
