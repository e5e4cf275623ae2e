-- The command for a Python whose sasmodels runs its OpenCL on halo's device.
local common = require "common"

-- The peer numbers devices as platform:device.
local place = common.run(common.python .. [[ -c '
import sys, pyopencl
print(next(f"{i}:{j}" for i, p in enumerate(pyopencl.get_platforms())
           for j, d in enumerate(p.get_devices()) if sys.argv[1] in d.name), end="")
' ]] .. common.quote(halo.device().name))
return ("SAS_OPENCL=%s %s"):format(place, common.python)
