-- Products, solutions and least squares.
local dense = require "dense"
local halo = require "halo"
local lu = require "luaunit"
local support = require "support"

local near, raises = support.near, support.raises

local function upload(dtype, array) return dense.upload(halo.device(), dtype, array) end
local function buffer(dtype, values) return halo.device():buffer(dtype, values) end
local function flat(x) return x:reshape(-1):totable() end

local function product(a, b, shape)
  return dense.new(shape, function(at)
    local sum = 0
    for k = 1, a.shape[#a.shape] do
      sum = sum + dense.at(a, { at[1], at[2], at[3], k }) * dense.at(b, { at[1], at[2], k, at[4] })
    end
    return sum
  end)
end

TestMatrices = {}

function TestMatrices.setUp() math.randomseed(24) end

function TestMatrices.test_products_of_stacks_broadcast()
  for dtype, most in pairs { f32 = 99, i32 = 9999, i64 = 1 << 40 } do
    for _, right in ipairs { { 3, 7, 5 }, { 7, 5 } } do
      local a, b = dense.random({ 2, 1, 4, 7 }, -most, most), dense.random(right, -most, most)
      local got = upload(dtype, a):matmul(upload(dtype, b))
      lu.assertEquals({ got.dtype, dense.download(got) }, { dtype, product(a, b, { 2, #right == 3 and 3 or 1, 4, 5 }) })
    end
  end
  local m, v = buffer("f64", { { 1, 2 }, { 3, 4 } }), buffer("f64", { 5, 6 })
  lu.assertEquals({ m:matmul(v):totable(), v:matmul(m):totable(), v:matmul(v) }, { { 17, 39 }, { 23, 34 }, 61 })
  lu.assertEquals(buffer("c64", { { 1, 2 }, { 0, 1 } }):matmul(buffer("c64", { { 3, 4 }, { 0, 1 } })), { -6, 10 })
end

function TestMatrices.test_solutions_give_back_what_made_the_right_side()
  local a, x = dense.random({ 1, 3, 9, 9 }, -9, 9), dense.random({ 1, 3, 9, 2 }, -9, 9)
  near(flat(upload("i32", a):solve(upload("i32", product(a, x, x.shape)))), { table.unpack(x) }, 0, 1e-12)
  near(buffer("f64", { { 1, 0 }, { 0, 1e-30 } }):solve(buffer("f64", { 2, 3e-30 })):totable(), { 2, 3 }, 1e-15)
  near(buffer("c128", { { { 1, 2 } } }):solve(buffer("c128", { { -5, 10 } }))[1], { 3, 4 }, 1e-15)
end

function TestMatrices.test_least_squares()
  local line, rank = halo.least_squares(buffer("f64", { { 1, 0 }, { 1, 1 }, { 1, 2 } }), buffer("f64", { 6, 0, 0 }))
  near({ rank, table.unpack(line:totable()) }, { 2, 5, -3 }, 1e-14)
  local shortest, one = halo.least_squares(buffer("f32", { { 1, 2, 2 }, { 2, 4, 4 } }),
    buffer("f32", { { 9 }, { 18 } }))
  lu.assertEquals({ one, shortest.shape, shortest.dtype }, { 1, { 3, 1 }, "f32" })
  near(flat(shortest), { 1, 2, 2 }, 1e-7)
end

function TestMatrices.test_bad_input()
  local m, v = buffer("f64", { { 1, 2, 3 }, { 4, 5, 6 }, { 7, 8, 9 } }), buffer("f64", { 1, 2, 4 })
  raises("singular", function() m:solve(v) end)
  raises("singular", function() (m * 0):solve(v) end)
  raises("not finite", function() m:least_squares(v / 0) end)
  raises("expected a square one", function() m:slice(1, 2):solve(v:slice(1, 2)) end)
  raises("shapes of 3 x 3 and 2", function() m:matmul(v:slice(1, 2)) end)
  lu.assertEquals(m:matmul(v):totable(), { 17, 38, 59 })
end
