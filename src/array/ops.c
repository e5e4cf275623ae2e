/* Each operation means what NumPy's does. kernels/array/arithmetic.cl has the helpers, whose names
 * begin with the type's.
 *
 * A row gives a name, the number of operands, and OpenCL C for whole, real and complex operands, or
 * NULL. In it $a, $b and $c are the operands, and @ is their type. That may be a vector, so choose
 * with ?:, and cast each constant: (@)0, (@)0.5. Annotate the name in lua/types/array.lua. */
#include "array/ops.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

// clang-format off
#define OP(label, count, whole, real, complex, result) \
    {.name = (label), .arity = (count), .code = {whole, real, complex}, .gives = (result)}
#define SAME(label, count, whole, real, complex) OP(label, count, whole, real, complex, GIVES_SAME)
#define REAL(label, code) SAME(label, 1, NULL, code, NULL)
#define ANALYTIC(label) SAME(label, 1, NULL, label "($a)", "@_" label "($a)")
#define CIRCULAR(label) SAME(label, 1, NULL, "@_" label "($a)", "@_" label "($a)")
#define ROUNDING(label, code) SAME(label, 1, "$a", code, NULL)
#define BITS(label, code) SAME(label, 2, code, NULL, NULL)
#define TEST(label, count, code, complex) OP(label, count, code, code, complex, GIVES_TRUTH)

const halo_op halo_ops[] = {
    SAME("add", 2, "@_bits($a) + @_bits($b)", "$a + $b", "@_of($a.re + $b.re, $a.im + $b.im)"),
    SAME("subtract", 2, "@_bits($a) - @_bits($b)", "$a - $b", "@_of($a.re - $b.re, $a.im - $b.im)"),
    SAME("multiply", 2, "@_bits($a) * @_bits($b)", "$a * $b", "@_multiply($a, $b)"),
    SAME("divide", 2, NULL, "$a / $b", "@_divide($a, $b)"),
    SAME("floor_divide", 2, "@_floor_divide($a, $b)", "@_floor_divide($a, $b)", NULL),
    SAME("mod", 2, "@_mod($a, $b)", "@_mod($a, $b)", NULL),
    SAME("power", 2, "@_power($a, $b)", "pow($a, $b)", "@_power($a, $b)"),
    SAME("negative", 1, "-@_bits($a)", "-$a", "@_of(-$a.re, -$a.im)"),
    SAME("square", 1, "@_bits($a) * @_bits($a)", "$a * $a", "@_multiply($a, $a)"),
    SAME("sign", 1, "min(max($a, (@)0), (@)1) - ($a < (@)0 ? (@)1 : (@)0)",
         "isnan($a) ? $a : sign($a) + (@)0", NULL),
    SAME("maximum", 2, "max($a, $b)", "$a > $b || $a != $a ? $a : $b", NULL),
    SAME("minimum", 2, "min($a, $b)", "$a < $b || $a != $a ? $a : $b", NULL),
    SAME("where", 3, "$a != (@)0 ? $b : $c", "$a != (@)0 ? $b : $c",
         "@_of($a.re != 0 ? $b.re : $c.re, $a.re != 0 ? $b.im : $c.im)"),

    ANALYTIC("sqrt"), ANALYTIC("exp"), ANALYTIC("log"), CIRCULAR("sin"), CIRCULAR("cos"),
    CIRCULAR("tan"), ANALYTIC("sinh"), ANALYTIC("cosh"), ANALYTIC("tanh"),
    REAL("cbrt", "cbrt($a)"), REAL("expm1", "expm1($a)"), REAL("log1p", "log1p($a)"),
    REAL("log2", "log2($a)"), REAL("log10", "log10($a)"),
    REAL("asin", "asin($a)"), REAL("acos", "acos($a)"), REAL("atan", "atan($a)"),
    REAL("asinh", "asinh($a)"), REAL("acosh", "acosh($a)"), REAL("atanh", "atanh($a)"),
    REAL("erf", "erf($a)"), REAL("erfc", "erfc($a)"), REAL("gamma", "tgamma($a)"),
    SAME("atan2", 2, NULL, "atan2($a, $b)", NULL),
    SAME("hypot", 2, NULL, "hypot($a, $b)", NULL),
    ROUNDING("floor", "floor($a)"), ROUNDING("ceil", "ceil($a)"), ROUNDING("round", "rint($a)"),
    ROUNDING("trunc", "trunc($a)"),

    OP("abs", 1, "abs($a)", "fabs($a)", "hypot($a.re, $a.im)", GIVES_REAL_TYPE),
    OP("real", 1, "$a", "$a", "$a.re", GIVES_REAL_TYPE),
    OP("imag", 1, "(@)0", "(@)0", "$a.im", GIVES_REAL_TYPE),
    OP("angle", 1, NULL, "atan2((@)0, $a)", "atan2($a.im, $a.re)", GIVES_REAL_TYPE),
    SAME("conj", 1, "$a", "$a", "@_of($a.re, -$a.im)"),
    OP("complex", 2, NULL, "$a, $b", NULL, GIVES_COMPLEX),

    TEST("eq", 2, "$a == $b", "$a.re == $b.re && $a.im == $b.im"),
    TEST("ne", 2, "$a != $b", "$a.re != $b.re || $a.im != $b.im"),
    TEST("lt", 2, "$a < $b", NULL), TEST("le", 2, "$a <= $b", NULL),
    TEST("gt", 2, "$a > $b", NULL), TEST("ge", 2, "$a >= $b", NULL),
    TEST("isnan", 1, "$a != $a", "isnan($a.re) || isnan($a.im)"),
    OP("isinf", 1, "$a != $a", "isinf($a)", "isinf($a.re) || isinf($a.im)", GIVES_TRUTH),
    OP("isfinite", 1, "$a == $a", "isfinite($a)", "isfinite($a.re) && isfinite($a.im)", GIVES_TRUTH),
    TEST("logical_and", 2, "$a != (@)0 && $b != (@)0", NULL),
    TEST("logical_or", 2, "$a != (@)0 || $b != (@)0", NULL),
    TEST("logical_not", 1, "$a == (@)0", "$a.re == 0 && $a.im == 0"),

    BITS("bitwise_and", "$a & $b"), BITS("bitwise_or", "$a | $b"), BITS("bitwise_xor", "$a ^ $b"),
    BITS("left_shift", "@_left_shift($a, $b)"), BITS("right_shift", "@_right_shift($a, $b)"),
    {0},
};

const halo_op halo_op_identity = SAME("copy", 1, "$a", "$a", "$a");
// clang-format on

const halo_op *halo_op_named(const char *name) {
    for (const halo_op *op = halo_ops; op->name; op++)
        if (strcmp(op->name, name) == 0)
            return op;
    return NULL;
}

halo_status halo_op_new(const char *name, unsigned arity, const char *definition, halo_op **out,
                        halo_error *err) {
    static atomic_ulong made;
    if (arity < 1 || arity > HALO_MOST_OPERANDS)
        return halo_fail(err, HALO_ERANGE, "there are %u arguments; expected 1 to %d", arity,
                         HALO_MOST_OPERANDS);
    size_t name_size = strlen(name) + 1, definition_size = strlen(definition) + 1;
    halo_op *op = malloc(sizeof *op + name_size + definition_size);
    if (!op)
        return halo_fail_memory(err);
    char *text = (char *)(op + 1);
    *op = (halo_op){.name = memcpy(text, name, name_size),
                    .arity = arity,
                    .code = {"halo_custom($*)", "halo_custom($*)", NULL},
                    .definition = memcpy(text + name_size, definition, definition_size),
                    .serial = ++made};
    *out = op;
    return HALO_OK;
}

halo_status halo_op_types(const halo_op *op, halo_dtype common, halo_dtype *work,
                          halo_dtype *result, halo_error *err) {
    *work = common;
    if (halo_dtype_kind(common) == HALO_WHOLE && !op->code[HALO_WHOLE])
        *work = strcmp(op->name, "divide") == 0 ? HALO_F64 : halo_dtype_promote(common, HALO_F16);
    if (!op->code[halo_dtype_kind(*work)])
        return halo_fail(err, HALO_EINVAL, "%s is given %s; expected %s", op->name,
                         halo_dtype_names[common],
                         op->code[HALO_REAL] ? "real numbers" : "a dtype of whole numbers");
    *result = op->gives == GIVES_TRUTH       ? HALO_U8
              : op->gives == GIVES_REAL_TYPE ? halo_dtypes[*work].real_type
              : op->gives == GIVES_COMPLEX   ? halo_dtype_promote(*work, HALO_C64)
                                             : *work;
    return HALO_OK;
}
