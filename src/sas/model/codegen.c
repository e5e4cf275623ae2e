/* Writes a model's program: its physics, the glue that calls it, and the engine's kernels.
 * No parameter value enters the text, so one build serves every call. */
#include <stdio.h>

#include "core/stream.h"
#include "core/util.h"
#include "sas/model/definition.h"

static void write_value(FILE *out, const halo_definition *def, unsigned slot) {
    static const char *const rounding[] = {"", "round_count", "floor"};
    fprintf(out, "%s(p[%u])", rounding[def->parameters[slot].whole], slot);
}

/* Declares a constant for each parameter that fn takes, and an array for each vector. The clamp is
 * for a factor that runs before valid() is tested. Whatever depends on q takes its SLDs by lane, as
 * magnetism varies them by pixel. */
static void write_arguments(FILE *out, const halo_definition *def, const halo_function *fn) {
    for (unsigned slot = 0; slot < def->parameter_count; slot++) {
        const halo_parameter *p = &def->parameters[slot];
        if (!(fn->parameters & BIT(slot)))
            continue;
        bool by_lane = fn >= def->functions + FN_FACTOR && p->kind == KIND_SLD;
        const char *type = by_lane ? "realv" : "real";
        if (p->entry <= 1)
            fprintf(out, "const %s p%u%s", type, slot, p->entry ? "[] = {" : " = ");
        if (by_lane)
            fprintf(out, "MAGNETIC ? at->sld[%d] : ",
                    __builtin_popcountll(halo_definition_slds(def) & (BIT(slot) - 1)));
        fprintf(out, "(%s)%s", type, p->most ? "clamp(" : "");
        write_value(out, def, slot);
        if (p->most)
            fprintf(out, ", R(0), R(%u))", p->most);
        fputs(p->entry < p->length ? ", " : p->entry ? "}; " : "; ", out);
    }
}

static void write_call(FILE *out, const halo_function *fn) {
    fprintf(out, "%s(", fn->name);
    for (size_t i = 0; i < fn->count; i++) {
        int which = fn->arguments[i];
        fputs(i ? ", " : "", out);
        if (which < IN_COUNT)
            fprintf(out, "%s%s", which <= IN_QAB ? "at->" : "", halo_input_names[which]);
        else
            fprintf(out, "p%d", which - IN_COUNT);
    }
    fputs(")", out);
}

static void write_range_tests(FILE *out, const halo_definition *def) {
    for (unsigned slot = 0; slot < def->parameter_count; slot++) {
        if (def->parameters[slot].most == 0)
            continue;
        fputs("is_within(", out);
        write_value(out, def, slot);
        fprintf(out, ", %u) && ", def->parameters[slot].most);
    }
}

static void write_scalar_calls(FILE *out, const halo_definition *def) {
    static const struct {
        const char *type, *extra, *otherwise;
    } glue[FN_FACTOR] = {
        [FN_VALID] = {"bool", "", "true"},
        [FN_PREPARE] = {"bool", ", global real *constants", "true"},
        [FN_VOLUME] = {"real", "", "1"},
        [FN_SHELL_VOLUME] = {"real", "", "call_volume(p)"},
        [FN_EFFECTIVE_RADIUS] = {"real", ", int mode", "0"},
        [FN_EXTENT] = {"real", "", "0"},
        [FN_WIDTH] = {"real", "", "call_extent(p)"},
        [FN_INNER_EXTENT] = {"real", "", "0"},
        [FN_SHARPNESS] = {"real", "", "0"},
        [FN_FEATURE_Q] = {"real", ", int mode", "0"},
        [FN_FEATURE_WIDTH] = {"real", ", int mode", "0"},
        [FN_WHICH_FORMULA] = {"int", ", int mode", "0"},
    };
    for (size_t i = 0; i < FN_FACTOR; i++) {
        fprintf(out, "INLINE %s call_%s(const real *p%s) { ", glue[i].type, halo_function_names[i],
                glue[i].extra);
        write_arguments(out, def, &def->functions[i]);
        fputs("return ", out);
        if (i == FN_VALID)
            write_range_tests(out, def);
        if (def->functions[i].present)
            write_call(out, &def->functions[i]);
        else
            fputs(glue[i].otherwise, out);
        fputs("; }\n", out);
    }
}

/* A factor that returns one value gives it to every term. */
static void write_factor_calls(FILE *out, const halo_definition *def) {
    fputs("INLINE void call_factor(int f, const real *p, const Vector *at, Rules rules,\n"
          "                        global const real *constants, realv *term) {\n",
          out);
    for (unsigned f = 0; f < def->factor_count; f++) {
        const halo_function *fn = &def->functions[FN_FACTOR + f];
        fprintf(out, "    if (f == %u) { ", f);
        write_arguments(out, def, fn);
        for (unsigned k = 0; k < def->terms && !(fn->inputs >> IN_TERM & 1); k++)
            fprintf(out, "term[%u] = ", k);
        write_call(out, fn);
        fputs("; }\n", out);
    }
    fputs("}\n", out);
}

static void write_loads(FILE *out, uint64_t parameters, int column) {
    for (int i = 0; i < HALO_MOST_PARAMETERS; i++)
        if (parameters & BIT(i))
            fprintf(out, "p[%d] = row[%d]; ", i, column++);
}

static void write_loaders(FILE *out, const halo_definition *def) {
    fputs("INLINE void load_parameters(real *p, global const real *row) { ", out);
    write_loads(out, def->parameter_count ? ~(uint64_t)0 >> (64 - def->parameter_count) : 0, 0);
    fputs("}\nINLINE void load_outer(real *p, global const real *row) { ", out);
    write_loads(out, def->sizes, 1);
    fputs("}\nINLINE real load_factor(int f, real *p, global const real *row, uint k) {\n", out);
    for (unsigned f = 0; f < def->factor_count; f++) {
        fprintf(out, "    if (f == %u) { row += k * %d; ", f,
                1 + __builtin_popcountll(def->own[f]));
        write_loads(out, def->own[f], 1);
        fputs("}\n", out);
    }
    fputs("    return row[0];\n}\n", out);
}

halo_status halo_definition_source(const halo_definition *def, const char *physics,
                                   halo_variant variant, size_t group, char **out,
                                   halo_error *err) {
    bool planar = variant == VARIANT_2D || variant == VARIANT_MAGNETIC;
    const halo_function *feature = &def->functions[FN_FEATURE_Q];
    const struct {
        const char *name;
        int value;
    } defines[] = {
        {"GROUP", (int)group},
        {"AVERAGED", halo_definition_is_averaged(def, planar)},
        {"TURNED", halo_definition_is_turned(def, planar)},
        {"TRIAXIAL", def->triaxial},
        {"SEPARABLE", def->separable},
        {"HAS_AMPLITUDE", def->has_amplitude},
        {"WITH_MEAN", def->with_mean},
        {"STRUCTURE_FACTOR", def->structure_factor},
        {"FEATURES", feature->inputs >> IN_MODE & 1 ? MOST_FEATURES : feature->present},
        {"INTEGRATES", def->functions[FN_INNER_EXTENT].present},
        {"FORMULA_OF_RADIUS", (int)(def->functions[FN_WHICH_FORMULA].inputs >> IN_MODE & 1)},
        {"PARAMETERS", (int)MAX(def->parameter_count, 2)},
        {"OUTER_SIZE", 1 + __builtin_popcountll(def->sizes)},
        {"FACTORS", (int)def->factor_count},
        {"TERMS", (int)def->terms},
        {"CONSTANTS", (int)def->constants},
        {"VALID_FACTOR", def->valid_factor},
        {"AXIAL_FACTORS", (int)def->axial_factors},
        {"SLDS", __builtin_popcountll(halo_definition_slds(def))},
        {"SLD_FACTORS", (int)halo_definition_sld_factors(def)},
    };
    halo_stream stream;
    TRY(halo_stream_open(&stream, err));
    FILE *text = stream.file;
    fprintf(text, "#define MAGNETIC %d\n#define IN_PIECES %d\n#define PLANAR %d\n",
            variant == VARIANT_MAGNETIC, halo_definition_is_in_pieces(def, planar), planar);
    fprintf(text, "#include \"halo/sas/physics.cl\"\n#line 1 \"%s.cl\"\n%s\n", def->name, physics);
    for (size_t i = 0; i < COUNT_OF(defines); i++)
        fprintf(text, "#define %s (%d)\n", defines[i].name, defines[i].value);
    write_scalar_calls(text, def);
    write_factor_calls(text, def);
    write_loaders(text, def);
    fputs("#include \"halo/sas/engine/team.cl\"\n", text);
    fputs(variant == VARIANT_CUTS
              ? "#include \"halo/sas/engine/cuts.cl\"\n"
              : "#include \"halo/sas/engine/prepare.cl\"\n#include \"halo/sas/engine/moments.cl\"\n"
                "#include \"halo/sas/engine/average.cl\"\n",
          text);
    return halo_stream_close(&stream, out, err);
}
