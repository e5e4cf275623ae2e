/* Writes a model's program: its physics, the glue that calls it, and the engine's kernels.
 * No parameter value enters the text, so one build serves every call. */
#include <stdio.h>

#include "core/util.h"
#include "sas/definition.h"

static void write_call(FILE *out, const halo_definition *def, const halo_function *fn) {
    bool by_lane = fn >= def->functions + FN_FACTOR;
    fprintf(out, "%s(", fn->name);
    for (size_t i = 0; i < fn->count; i++) {
        int which = fn->arguments[i], place = which - IN_COUNT;
        fputs(i ? ", " : "", out);
        if (which < IN_COUNT)
            fprintf(out, "%s%s", which <= IN_QAB ? "at->" : "", halo_input_names[which]);
        else if (by_lane && def->parameters[place].kind == KIND_SLD)
            fprintf(out, "(realv)(p[%d])", place);
        else
            fprintf(out, "p[%d]", place);
    }
    fputs(")", out);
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
    };
    for (size_t i = 0; i < FN_FACTOR; i++) {
        fprintf(out, "INLINE %s call_%s(const real *p%s) { return ", glue[i].type,
                halo_function_names[i], glue[i].extra);
        if (def->functions[i].present)
            write_call(out, def, &def->functions[i]);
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
        fprintf(out, "    if (f == %u) ", f);
        for (unsigned k = 0; k < def->terms && !(fn->inputs >> IN_TERM & 1); k++)
            fprintf(out, "term[%u] = ", k);
        write_call(out, def, fn);
        fputs(";\n", out);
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

halo_status halo_definition_source(const halo_definition *def, const char *physics, bool planar,
                                   size_t group, char **out, halo_error *err) {
    const struct {
        const char *name;
        int value;
    } defines[] = {
        {"GROUP", (int)group},
        {"PLANAR", planar},
        {"ORIENTED", def->oriented},
        {"TRIAXIAL", def->triaxial},
        {"SEPARABLE", def->separable},
        {"HAS_AMPLITUDE", def->has_amplitude},
        {"PARAMETERS", (int)MAX(def->parameter_count, 2)},
        {"OUTER_SIZE", 1 + __builtin_popcountll(def->sizes)},
        {"FACTORS", (int)def->factor_count},
        {"TERMS", (int)def->terms},
        {"CONSTANTS", (int)def->constants},
        {"VALID_FACTOR", def->valid_factor},
        {"AXIAL_FACTORS", (int)def->axial_factors},
    };
    size_t size;
    FILE *text = open_memstream(out, &size);
    if (!text)
        return halo_fail_memory(err);
    fprintf(text, "#include \"halo/sas/physics.cl\"\n#line 1 \"%s.cl\"\n%s\n", def->name, physics);
    for (size_t i = 0; i < COUNT_OF(defines); i++)
        fprintf(text, "#define %s (%d)\n", defines[i].name, defines[i].value);
    write_scalar_calls(text, def);
    write_factor_calls(text, def);
    write_loaders(text, def);
    fputs("#include \"halo/sas/team.cl\"\n#include \"halo/sas/prepare.cl\"\n"
          "#include \"halo/sas/moments.cl\"\n#include \"halo/sas/average.cl\"\n",
          text);
    return fclose(text) == 0 ? HALO_OK : halo_fail_memory(err);
}
