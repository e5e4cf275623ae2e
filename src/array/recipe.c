/* Writes the source of a fused kernel: a function for the expression, within map.cl or fold.cl. */
#include <stdio.h>
#include <string.h>

#include "array/fused.h"
#include "array/small.h"
#include "core/stream.h"
#include "core/text.h"
#include "core/util.h"

typedef struct {
    char text[160];
} phrase;

static phrase say(const char *format, ...) HALO_PRINTF(1);

static phrase say(const char *format, ...) {
    phrase p;
    va_list args;
    va_start(args, format);
    halo_vformat(p.text, sizeof p.text, format, args);
    va_end(args);
    return p;
}

/* A variable's value in another type. A kernel names each type as its dtype is named. */
static phrase converted(const char *value, halo_dtype from, halo_dtype to) {
    const char *name = halo_dtype_names[to];
    if (from == to)
        return say("%s", value);
    if (halo_dtype_kind(from) == HALO_COMPLEX)
        return say("%s_of(%s_real(%s.re), %s_real(%s.im))", name, name, value, name, value);
    if (halo_dtype_kind(to) == HALO_COMPLEX)
        return say("%s_of(%s_real(%s), 0)", name, name, value);
    if (halo_dtype_kind(to) == HALO_WHOLE && halo_dtype_kind(from) == HALO_REAL)
        return say("SATURATED(%s, %s)", halo_dtypes[to].computed, value);
    if (to == HALO_F16 && from == HALO_F64) /* rounded once, not twice */
        return say("CONVERTED(float, f64_as_half(%s))", value);
    return say(to == HALO_F16 ? "f16_as_half(CONVERTED(%s, %s))" : "CONVERTED(%s, %s)",
               halo_dtypes[to].computed, value);
}

static void write_code(FILE *out, const halo_op *op, halo_dtype work, const phrase *operands) {
    for (const char *c = op->code[halo_dtype_kind(work)]; *c; c++) {
        if (*c == '@')
            fputs(halo_dtype_names[work], out);
        else if (*c != '$')
            fputc(*c, out);
        else if (*++c != '*')
            fputs(operands[*c - 'a'].text, out);
        else
            for (unsigned i = 0; i < op->arity; i++)
                fprintf(out, "%s%s", i ? ", " : "", operands[i].text);
    }
}

/* Every step is rounded to its type, so that a chain gives what its steps would give one by one. */
static void write_result(FILE *out, const halo_op *op, halo_dtype work, halo_dtype type,
                         const phrase *operands) {
    if (op->gives == GIVES_TRUTH)
        fputs("(TRUTH(", out);
    else if (op->gives == GIVES_COMPLEX)
        fprintf(out, "(%s_of(", halo_dtype_names[type]);
    else if (halo_dtype_kind(type) == HALO_WHOLE)
        fprintf(out, "(CONVERTED(%s, ", halo_dtypes[type].computed);
    else
        fputs(type == HALO_F16 ? "(f16_as_half(" : "((", out);
    write_code(out, op, work, operands);
    fputs("));\n", out);
}

static void write_step(FILE *out, const halo_recipe *recipe, uint32_t k) {
    const halo_step *step = &recipe->step[k];
    const char *type = halo_dtype_names[step->type];
    phrase operands[HALO_MOST_OPERANDS];
    for (unsigned i = 0; step->kind == EXPR_OP && i < step->op->arity; i++) {
        operands[i] = say("v%u_%u", k, i);
        fprintf(out, "    %s %s = %s;\n", halo_dtype_names[step->work], operands[i].text,
                converted(say("v%u", step->operand[i]).text, recipe->step[step->operand[i]].type,
                          step->work)
                    .text);
    }
    fprintf(out, "    %s v%u = ", type, k);
    if (step->kind == EXPR_OP)
        write_result(out, step->op, step->work, step->type, operands);
    else if (step->kind == EXPR_NUMBER)
        fprintf(out, "%s_decode(words.at + %u);\n", type, step->word);
    else if (step->kind == EXPR_INDEX)
        fputs("lane_positions(i);\n", out);
    else if (step->strided)
        fprintf(out, "%s_load(p%u, offset_of(position, words.at + %u), words.at[%u], run);\n", type,
                k, step->word, step->word + recipe->axes);
    else
        fprintf(out, "%s_load(p%u, words.at[%u] + i, 1, run);\n", type, k, step->word);
}

static void write_leaves(FILE *out, const halo_recipe *recipe, bool declared) {
    fprintf(out, "#define %s", declared ? "LEAF_PARAMETERS" : "LEAVES");
    for (uint32_t k = 0; k < recipe->count; k++) {
        if (recipe->step[k].kind != EXPR_LEAF)
            continue;
        if (declared)
            fprintf(out, " , global const %s *p%u", halo_dtypes[recipe->step[k].type].stored, k);
        else
            fprintf(out, " , p%u", k);
    }
    fputc('\n', out);
}

/* A bit for each dtype. */
static unsigned types_used(const halo_recipe *recipe) {
    unsigned used = 0;
    for (uint32_t k = 0; k < recipe->count; k++) {
        const halo_step *step = &recipe->step[k];
        used |= 1u << step->type | (step->kind == EXPR_OP ? 1u << step->work : 0);
    }
    return used;
}

static void write_types(FILE *out, unsigned used) {
    for (int type = 0; type < HALO_DTYPES; type++) {
        const halo_dtype_info *info = &halo_dtypes[type];
        if (used >> type & 1)
            fprintf(out,
                    "#define TYPE %s\n#define STORED %s\n#define SCALAR %s\n#define KIND %d\n"
                    "#define SCALAR_BITS %zu\n#include \"halo/array/element.cl\"\n",
                    halo_dtype_names[type], info->stored, info->computed, (int)info->kind,
                    8 * halo_dtype_size(info->real_type));
    }
}

static void write_source(FILE *out, const halo_recipe *recipe, const char *name) {
    const halo_step *last = &recipe->step[recipe->count - 1];
    const char *type = halo_dtype_names[last->type];
    fputs("#pragma OPENCL FP_CONTRACT OFF\n", out);
    if (recipe->custom) /* first, so that no name of ours is in its way */
        fprintf(out, "#define halo_type %s\n%s\n#line 1 \"%s\"\n", halo_dtypes[last->type].computed,
                recipe->custom->definition, name);
    fprintf(out, "#define NAME %s\n#define GROUP %u\n#define AXES %u\n#define WORDS %u\n", name,
            recipe->group, recipe->axes, recipe->words);
    fprintf(out, "#define RESULT %s\n#define RESULT_SCALAR %s\n#define RESULT_STORED %s\n", type,
            halo_dtypes[last->type].computed, halo_dtypes[last->type].stored);
    write_leaves(out, recipe, true);
    write_leaves(out, recipe, false);
    fputs("#include \"halo/array/walk.cl\"\n", out);
    write_types(out, types_used(recipe));

    fprintf(out, "INLINE %s value(ulong i, uint run, Words words LEAF_PARAMETERS) {\n", type);
    fputs("    ulong position[AXES];\n    locate(position, i, words);\n", out);
    for (uint32_t k = 0; k < recipe->count; k++)
        write_step(out, recipe, k);
    fprintf(out, "    return v%u;\n}\n", recipe->count - 1);

    if (recipe->fold) {
        fprintf(out, "#define COMPENSATED %d\nINLINE %s combine(%s a, %s b) { return ",
                halo_fold_is_compensated(recipe->fold, last->type), type, type, type);
        write_result(out, recipe->fold, last->type, last->type, (phrase[]){{"a"}, {"b"}});
        fputs("}\n", out);
    }
    fprintf(out, "#include \"halo/array/%s.cl\"\n", recipe->fold ? "fold" : "map");
}

static void write_loop(FILE *out, const halo_op *op, halo_dtype work) {
    halo_dtype same, type;
    if (halo_op_types(op, work, &same, &type, NULL) != HALO_OK || same != work ||
        !(HALO_SMALL_TYPES >> type & 1))
        return;
    fprintf(out, "LOOP(%s_%s, %s, %s, ", op->name, halo_dtype_names[work], halo_dtype_names[work],
            halo_dtype_names[type]);
    write_result(out, op, work, type, (phrase[]){{"ELEMENT(1)"}, {"ELEMENT(2)"}, {"ELEMENT(3)"}});
    fputs(")\n", out);
}

/* A conversion is named after the type that it gives. */
void halo_small_write_source(FILE *out) {
    fputs("#pragma OPENCL FP_CONTRACT OFF\n#define AXES 1\n#define WORDS 1\n#include "
          "\"halo/array/walk.cl\"\n",
          out);
    write_types(out, HALO_SMALL_TYPES);
    for (unsigned work = 0; work < HALO_DTYPES; work++) {
        if (!(HALO_SMALL_TYPES >> work & 1))
            continue;
        write_loop(out, &halo_op_identity, work);
        for (const halo_op *op = halo_ops; op->name; op++)
            write_loop(out, op, work);
        const char *from = halo_dtype_names[work];
        for (unsigned to = 0; to < HALO_DTYPES; to++)
            if (HALO_SMALL_TYPES >> to & 1 && to != work)
                fprintf(out, "LOOP(%s_%s, %s, %s, %s;)\n", halo_dtype_names[to], from, from,
                        halo_dtype_names[to], converted("ELEMENT(1)", work, to).text);
    }
}

/* What a profile calls the kernel: "map_multiply_add", or "fold_add_multiply". */
static phrase name_of(const halo_recipe *recipe) {
    phrase name = recipe->fold ? say("fold_%s", recipe->fold->name) : say("map");
    for (uint32_t k = 0; k < recipe->count && strlen(name.text) < 40; k++)
        if (recipe->step[k].kind == EXPR_OP)
            name = say("%s_%s", name.text, recipe->step[k].op->name);
    return name;
}

halo_status halo_recipe_build(const halo_recipe *recipe, size_t size, halo_device *dev,
                              halo_kernel **out, halo_error *err) {
    char *text;
    halo_stream stream;
    TRY(halo_stream_open(&stream, err));
    phrase name = name_of(recipe);
    write_source(stream.file, recipe, name.text);
    TRY(halo_stream_close(&stream, &text, err));
    /* For a user's code, real is the type that it works in. */
    unsigned deciding =
        recipe->custom ? 1u << recipe->step[recipe->count - 1].type : types_used(recipe);
    halo_source source = {.text = text,
                          .name = name.text,
                          .precision =
                              deciding & (1u << HALO_F64 | 1u << HALO_C128) ? HALO_F64 : HALO_F32,
                          .lanes = recipe->lanes};
    halo_status status = halo_array_kernel_build(dev, recipe, size, &source, out, err);
    free(text);
    return status;
}
