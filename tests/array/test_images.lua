-- Images and samplers. Expected values follow section 8.2 of the OpenCL 1.2 specification.
local halo = require "halo"
local lu = require "luaunit"
local support = require "support"

local near, raises = support.near, support.raises

TestImages = {}

local source = [[
kernel void flat(read_only image2d_t picture, sampler_t how, float2 at, global float4 *out) {
    *out = read_imagef(picture, how, at);
}
kernel void solid(read_only image3d_t volume, sampler_t how, float4 at, global float4 *out) {
    *out = read_imagef(volume, how, at);
}
kernel void paint(write_only image2d_t picture) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (all(at < get_image_dim(picture)))
        write_imagei(picture, at, (int4)(10 * at.y + at.x));
}]]

local program

local function kernel(name)
  program = program or halo.device():program(source, { precision = "f32" })
  return program:kernel(name)
end

local function sample(image, options, at)
  local out, sampler <close> = halo.device():buffer("f32", 4), halo.device():sampler(options)
  kernel(#at == 2 and "flat" or "solid"):run({ global = 1, group = 1 }, image, sampler, at, out)
  return out:totable()
end

local function counting(dtype, ...)
  local list, count = {}, 1
  for _, size in ipairs { ... } do count = count * size end
  for i = 1, count do list[i] = i end
  return halo.device():buffer(dtype, list):reshape(...)
end

function TestImages.test_a_sampler_filters_and_addresses()
  local image = halo.device():image(counting("f32", 2, 4))
  for _, case in ipairs {
    { {}, { 2.5, 1.5 }, 7 },
    { { filter = "linear" }, { 1, 1 }, (1 + 2 + 5 + 6) / 4 },
    { {}, { 9, 0.5 }, 4 },
    { { address = "clamp" }, { 9, 0.5 }, 0 },
    { { address = "none", normalized = true }, { 0.625, 0.75 }, 7 },
    { { address = "repeat", normalized = true }, { 1.125, 0.25 }, 1 },
    { { address = "mirrored_repeat", normalized = true }, { 1.125, 0.25 }, 4 },
  } do
    near(sample(image, case[1], case[2])[1], case[3], 1e-6, 0, lu.prettystr(case))
  end
end

function TestImages.test_a_volume_is_interpolated_along_each_axis()
  local image = halo.device():image(counting("f32", 2, 3, 4))
  near(sample(image, { filter = "linear" }, { 1, 1.5, 1, 0 })[1], 1 + 0.5 + 4 + 0.5 * 12, 1e-6)
end

function TestImages.test_the_last_axis_may_be_channels()
  local device = halo.device()
  near(sample(device:image(counting("f16", 1, 2, 4), { channels = 4 }), {}, { 1.5, 0.5 }), { 5, 6, 7, 8 }, 0)
  near(sample(device:image(counting("u8", 1, 1, 4), { channels = 4, normalized = true }), {}, { 0.5, 0.5 }),
    { 1 / 255, 2 / 255, 3 / 255, 4 / 255 }, 1e-6)
  local made, pairs_or_why = pcall(device.image, device, counting("f32", 1, 2, 2), { channels = 2 })
  if made then
    near(sample(pairs_or_why, {}, { 1.5, 0.5 }), { 3, 4, 0, 1 }, 0)
  else -- the specification requires only 4
    support.contains(pairs_or_why, "channels = 2; every device has 4")
  end
end

function TestImages.test_an_image_gives_back_its_buffer()
  for _, dtype in ipairs { "f32", "f16", "i32", "u32", "u8" } do
    local stack = counting(dtype, 3, 3, 5)
    for _, pixels in ipairs { stack, stack[2], stack:to(halo.host)[3] } do
      local image <close> = halo.device():image(pixels)
      lu.assertEquals({ image.shape, image.dtype, image.channels }, { pixels.shape, dtype, 1 })
      near(image:tobuffer(), pixels, 0)
    end
    near(halo.device():image(stack[1]):copy_from(stack[2]):tobuffer(), stack[2], 0)
  end
end

function TestImages.test_a_kernel_writes_an_image()
  local image = halo.device():image(halo.device():zeros("i32", { 2, 3 }))
  kernel("paint"):run({ global = { 3, 2 } }, image)
  near(image:tobuffer(), { { 0, 1, 2 }, { 10, 11, 12 } }, 0)
end

function TestImages.test_an_image_counts_as_memory_in_use()
  local device, pixels = halo.device(), halo.host:zeros("f32", { 10, 10 })
  collectgarbage()
  local before = device:bytes_in_use()
  local image = device:image(pixels)
  lu.assertEquals(device:bytes_in_use() - before, 400)
  image:close()
  lu.assertEquals(device:bytes_in_use(), before)
  raises("picture is closed", function() sample(image, {}, { 0, 0 }) end)
end

function TestImages.test_bad_input_is_named()
  local device, flat = halo.device(), counting("f32", 2, 3)
  raises({ "f64", "expected f32" }, function() device:image(counting("f64", 2, 2)) end)
  raises({ "1 axes", "2 or 3" }, function() device:image(counting("f32", 4)) end)
  raises("channels is 3", function() device:image(counting("f32", 2, 2, 3), { channels = 3 }) end)
  raises("the 4 channels", function() device:image(counting("f32", 2, 2, 3), { channels = 4 }) end)
  raises("expected u8", function() device:image(flat, { normalized = true }) end)
  raises("height is 0", function() device:image(device:zeros("f32", { 0, 2 })) end)
  raises("width is 1048576", function() device:image(device:zeros("u8", { 1, 1 << 20 })) end)
  raises({ "3 x 2", "2 x 3" }, function() device:image(flat):copy_from(flat:reshape(3, 2)) end)
  raises("normalized = true", function() device:sampler { address = "repeat" } end)
  raises('"linear"', function() device:sampler { filter = "liner" } end)
  raises({ "volume is a 2D image", "image3d_t" }, function() sample(device:image(flat), {}, { 0, 0, 0, 0 }) end)
  raises({ "picture is a halo.Buffer", "an image" }, function() sample(flat, {}, { 0, 0 }) end)
  raises({ "how is 1", "a sampler" }, function() kernel("flat"):run(1, device:image(flat), 1, { 0, 0 }, flat) end)
end
