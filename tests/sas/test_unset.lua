-- Variables of a plug-in that have no start.
local halo = require "halo"
local lu = require "luaunit"
local support = require "support"

TestUnset = {}

local HELPERS = [[
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define SET(x) x = 2
#define EACH(i, n) for (i = 0; i < n; i++)
#define APPLY(f, x) f(x)
#define REAL double
#define IS_BIG (x > 2)
#define RAISE(v, least) \
  if (v < least) v = least
#define MAX3(a, b, c) MAX(MAX(a, b), c)
#ifndef COUNT
#define COUNT() (n + 1)
#endif
#define LARGE(q) (maybe(q) > 2)
#define MINUS(a) -a
#define GLUE(a, b) a##b
#if 0
#define exp(a) 0
#define PICK(v) v = 1
#else
#define PICK(v) v = 3
#endif
#define other twice
#define root sqrt
#define first_kind j1
typedef double number;
typedef struct { double x, w[2]; int n; } Point;
static void fill(double *out, int n);
double twice(double x) { return 2 * x; }
double one(void) { return 1; }
double maybe(double q) { double y; if (q > 1) y = 3; return y; }
double passed(double q) { double y; if (q > 1) y = 3; return fmax(y, 1); }
int count(double q) { int n; if (q > 1) n = 3; return n; }
void put(double q, double *to, int *n) { if (q > 1) { *to = 3; (*n) = 3; } }
static void fill(double *out, int n) { while (n-- > 0) out[n] = 3; }
double largest(const double a[], int n) { double m = 0; for (int k = 0; k < n; k++) if (a[k] > m) m = a[k]; return m; }
]]

-- Each gives 3 at q = 2, and reads what was never set at q = 0.5.
local MISTAKES = {
  "double x; if (q > 1) x = 3; return x;",
  "double x; if (q > 1) x = 3; return x > 2 ? 3 : 1;",
  "double x; if (q > 1) x = 3; return MAX(x, 1);",
  "REAL x; if (q > 1) x = 1; x *= 3; return fmax(x, 1);",
  "number x; if (q > 1) x = 3; else if (q < 0) x = 1; return fmax(x, 1);",
  "double a[2]; if (q > 1) a[0] = a[1] = 0; for (int k = 1; k <= 3; k++) a[k % 2] += 1; return a[0] + a[1];",
  "double a[2][2]; a[q > 1][1] = 3; return fmin(a[1][1], 5);",
  "int n; double s = 0; if (q > 1) n = 0; while (n < 3) s++, n++; return s;",
  "unsigned n; switch ((int)q) { case 2: n = 3; break; case 1: n = 1; } return n;",
  "long n; for (int k = 1; k < q; k++) n = 2; return ++n;",
  "return maybe(q) > 2 ? 3 : 1;",
  "return count(q) * one();",
  "return APPLY(passed, q);",
  "double x; int n; put(q, &x, &n); return n;",
  "double a[4]; fill(a, q > 1 ? 4 : 3); return largest(a, 4);",
  "Point p; p.x = 1; if (q > 1) p.n = 3; return p.n * p.x;",
  "Point p, *to = &p; if (q > 1) to->w[1] = 3; return fmax(to->w[1], 1);",
  "double x = 3; { double x; if (q > 1) x = 3; q = x > 0; } return x * q;",
  "double x; if (q > 1) x = 3; return IS_BIG ? 3 : 1;",
  "double x; if (q > 1) x = 3; RAISE(x,\n1); return x;",
  "double x; if (q > 1) x = 3; return MAX3(x, 1, 2);",
  "int n; if (q > 1) n = 2; return COUNT();",
  "return LARGE(q) ? 3 : 1;",
}

-- Each gives 3.
local SOUND = {
  "double x, y; x = y = 1.5; return x + y;",
  "double x; SET(x); return x + 1;",
  "int i; double a[3], s = 0; EACH(i, 3) { a[i] = 1; } EACH(i, 3) s += a[i]; return s;",
  "double s, c; s = sincos(q, &c); return 3 * (pow(s, 2) + c * c);",
  "double x; if (q > 0) x = 0; return 3 * sin(x) / x;",
  "double x; if (q > 0) x = sqrt(-q); return isnan(x) ? 3 : 0;",
  "bool big; const double *p; double t = 3; if (q > 1) big = true, p = &t; else { big = 1; p = &t; } return big * *p;",
  "bool b; switch ((int)q) { case 2: b = 1; break; default: b = 1; } return 3 * b;",
  "int k, m; k = 7; do { m = 3; } while (0); if (q > 0) goto end; m = 0; end: return k & m && m ? m : 0;",
  "Point a, b; a.x = 3; b = a; return b.x + 0 * sizeof a.w[0];",
  "struct { double u, v; } s; s.u = 3; return s.u;",
  "return other(1) + root(1) + first_kind(0) + APPLY(twice, 0);",
  "double x; PICK(x); return -MINUS(x) * exp(0);",
  "double ab = 3; return GLUE(a, b) * APPLY(MINUS, -1);",
}

function TestUnset.test_a_read_before_any_value_gives_no_curve_and_sound_code_its_own()
  local cases, parts = { table.unpack(MISTAKES) }, {}
  table.move(SOUND, 1, #SOUND, #cases + 1, cases)
  for k, case in ipairs(cases) do parts[k] = ("if (which == %d) { %s }"):format(k, case) end
  for _, precision in ipairs { "f64", "f32" } do
    local model = halo.model({
      parameters = { { "which", "", 1 } },
      physics = HELPERS .. "double intensity(double q, double which) {\n" .. table.concat(parts, "\n") .. "}",
    }, { precision = precision })
    for k, case in ipairs(cases) do
      local function at(q) return model:eval(halo.grid { q = { q } }, { which = k, background = 0 })[1] end
      support.near(at(2), 3, 1e-6, 0, case) -- the rounding of f32
      local done, result = pcall(at, 0.5)
      lu.assertEquals(done, k > #MISTAKES, case)
      if not done then support.contains(result, { "not finite", "may be read before it is set: y (" }) end
    end
  end
end

function TestUnset.test_terms_and_constants_that_are_left_out_give_no_curve()
  local model = halo.model {
    parameters = { { "size", "Ang", 1, nil, "volume" } }, intensity_factors = { "only" }, terms = 2,
    physics = [[
      void only(realv q, real size, realv *term) {
        realv x;
        if (size != 3) x = 1;
        term[0] = fmax(x, R(1));
        if (size == 4) return;
        term[1] = 2;
      }]],
  }
  local function at(size) return model:eval(halo.grid { q = { 0.1 } }, { size = size, background = 0 })[1] end
  lu.assertEquals(at(1), 3)
  for size = 3, 4 do support.raises({ "not finite", "what only() is to fill" }, function() at(size) end) end
  model = halo.model { parameters = { { "size", "Ang", 1 } }, constants = 1, physics = [[
    bool prepare(double size, global real *constants) { if (size != 2) constants[0] = 3; return true; }
    double intensity(global const real *constants) { return constants[0]; }]] }
  lu.assertEquals(at(1), 3)
  support.raises("what prepare() is to fill", function() at(2) end)
end

function TestUnset.test_what_could_not_be_seen_later_is_refused_at_once()
  for _, physics in ipairs {
    "double intensity(double q) { bool x; if (q > 1) x = true; return x ? 1 : 2; }",
    "double intensity(double q) { double a = 1, *x; if (q > 1) x = &a; return *x; }",
    "double intensity(double q) { return q; } bool valid(double r) { double x; if (r > 1) x = 1; return x > 0; }",
  } do
    support.raises("x may have no value yet", function()
      halo.model { parameters = { { "r", "", 1 } }, physics = physics }
    end)
  end
end
