-- A kernel of your own: the diffraction pattern of a round hole, with halo's Bessel function.
--   halo scripts/custom_kernel.lua
local device = halo.device()
local size, step = 1024, 0.005 -- pixels along a side, and the step in x = k a sin(theta) between them

local program <close> = device:program([[
  #include "halo/math/bessel.cl"

  kernel void airy(global real *picture, real step) {
      int column = get_global_id(0), row = get_global_id(1);
      if (column >= SIZE || row >= SIZE) /* the range is rounded up to whole groups */
          return;
      real amplitude = disc_form(step * length((float2)(column, row))); /* 2 J1(x) / x */
      picture[row * SIZE + column] = amplitude * amplitude;
  }]], { precision = "f32", defines = { SIZE = size } })

local picture <close> = device:zeros("f32", { size, size })

local report = halo.profile(function()
  program:kernel("airy"):run({ global = { size, size } }, picture, step)
  local darkest = picture[1]:argmin()
  print(("first dark ring at %.2f"):format((darkest - 1) * step))
end)
print(report)
