/* From an expression to the recipe of its kernel, and that kernel's arguments. */
#include "array/fused.h"

#include <string.h>

#include "core/util.h"

static bool same_leaf(const halo_expr *a, const halo_expr *b) {
    const halo_leaf *x = &a->leaf, *y = &b->leaf;
    return a->kind == EXPR_LEAF && b->kind == EXPR_LEAF && a->type == b->type &&
           x->storage == y->storage && x->offset == y->offset && x->start == y->start &&
           halo_shape_equal(&x->shape, &y->shape) &&
           memcmp(x->stride, y->stride, x->shape.axes * sizeof *x->stride) == 0;
}

/* Returns the step that computes expr. */
static uint8_t add_steps(halo_fused *fused, halo_expr *expr) {
    halo_recipe *recipe = &fused->recipe;
    for (uint32_t k = 0; k < recipe->count; k++)
        if (fused->node[k] == expr || same_leaf(fused->node[k], expr))
            return (uint8_t)k;
    halo_step step = {.kind = (uint8_t)expr->kind, .type = (uint8_t)expr->type};
    if (expr->kind == EXPR_OP) {
        step.op = expr->op;
        step.work = (uint8_t)expr->work;
        for (unsigned i = 0; i < expr->op->arity; i++)
            step.operand[i] = add_steps(fused, expr->operand[i]);
        if (expr->op->definition)
            recipe->custom = expr->op;
    }
    fused->node[recipe->count] = expr;
    recipe->step[recipe->count] = step;
    return (uint8_t)recipe->count++;
}

/* The result's axes, and how each leaf moves along them. */
typedef struct {
    halo_shape shape;
    size_t leaves, stride[HALO_MOST_LEAVES][HALO_MOST_AXES];
} walk;

/* Leaves out axes of size 1, and merges neighbours along which every leaf moves evenly. */
static void find_walk(walk *w, const halo_fused *fused, const halo_shape *result) {
    const halo_leaf *leaf[HALO_MOST_LEAVES];
    *w = (walk){.shape = {1, {1}}};
    for (uint32_t k = 0; k < fused->recipe.count; k++)
        if (fused->node[k]->kind == EXPR_LEAF)
            leaf[w->leaves++] = &fused->node[k]->leaf;
    for (size_t axis = 0, last = 0; axis < result->axes; axis++) {
        size_t size = result->size[axis];
        if (size == 1)
            continue;
        bool even = true;
        for (size_t l = 0; l < w->leaves; l++)
            even = even && w->stride[l][last] == halo_leaf_stride(leaf[l], result, axis) * size;
        if (!even && w->shape.size[last] > 1)
            w->shape.size[last = w->shape.axes++] = 1;
        w->shape.size[last] *= size;
        for (size_t l = 0; l < w->leaves; l++)
            w->stride[l][last] = halo_leaf_stride(leaf[l], result, axis);
    }
}

void halo_fused_encode(halo_dtype type, halo_number number, unsigned long *words) {
    halo_dtype real_type = halo_dtypes[type].real_type;
    if (halo_dtype_kind(type) == HALO_COMPLEX)
        halo_fused_encode(real_type, halo_real(number.im), words + 1);
    union {
        double f64;
        unsigned long word;
    } bits;
    halo_dtype_store(real_type, &bits, 0, number);
    number = halo_dtype_load(real_type, &bits, 0);
    if (number.kind == HALO_WHOLE) {
        bits.word = (unsigned long)number.whole;
    } else if (real_type != HALO_F64) {
        float single = (float)number.re;
        uint32_t word;
        memcpy(&word, &single, sizeof word);
        bits.word = word;
    }
    words[0] = bits.word;
}

/* The sizes come first. Then a number has its bits, and a leaf its offset and maybe its strides. */
static void lay_out_words(halo_fused *fused, const walk *w) {
    halo_recipe *recipe = &fused->recipe;
    size_t plain[HALO_MOST_AXES], bytes = w->shape.axes * sizeof *plain;
    halo_shape_strides(&w->shape, plain);
    recipe->words = recipe->axes = (uint32_t)w->shape.axes;
    memcpy(fused->word, w->shape.size, bytes);
    for (uint32_t k = 0; k < recipe->count; k++) {
        halo_step *step = &recipe->step[k];
        unsigned long *word = fused->word + recipe->words;
        step->word = recipe->words;
        if (step->kind == EXPR_NUMBER) {
            halo_fused_encode(step->type, fused->node[k]->number, word);
            recipe->words += halo_dtype_kind(step->type) == HALO_COMPLEX ? 2 : 1;
        } else if (step->kind == EXPR_LEAF) {
            const size_t *stride = w->stride[recipe->leaves++];
            step->strided = w->shape.size[0] > 1 && memcmp(stride, plain, bytes) != 0;
            memcpy(word + 1, stride, step->strided ? bytes : 0);
            recipe->words += 1 + (step->strided ? recipe->axes : 0);
        }
    }
}

bool halo_fold_is_compensated(const halo_op *fold, halo_dtype type) {
    return fold == halo_op_named("add") && (type == HALO_F32 || type == HALO_F64);
}

halo_status halo_fused_plan(halo_fused *fused, halo_device *dev, halo_expr *expr,
                            const halo_shape *shape, const halo_op *fold, bool scalar,
                            halo_error *err) {
    const halo_device_info *info = halo_device_about(dev);
    halo_recipe *recipe = &fused->recipe;
    memset(recipe, 0, offsetof(halo_recipe, step));
    recipe->fold = fold;
    recipe->custom = fold && fold->definition ? fold : NULL;
    add_steps(fused, expr);
    walk w;
    find_walk(&w, fused, shape);
    lay_out_words(fused, &w);
    recipe->serial = recipe->custom ? recipe->custom->serial : 0;
    recipe->lanes = recipe->custom || scalar ? 1 : info->lanes[HALO_F32];
    recipe->group = halo_array_by_vectors(dev) ? 1 : halo_device_group(info, 256);

    size_t size = offsetof(halo_recipe, step) + recipe->count * sizeof *recipe->step;
    do {
        fused->group = recipe->group;
        if (!(fused->kernel = halo_array_kernel_find(dev, recipe, size)))
            TRY(halo_recipe_build(recipe, size, dev, &fused->kernel, err));
        recipe->group = halo_kernel_group(fused->kernel, fused->group);
    } while (recipe->group < fused->group);
    fused->tile = recipe->group == 1 ? LONG_RUN : fused->group * SHORT_RUN;
    return HALO_OK;
}

halo_status halo_fused_launch(halo_fused *fused, Range range, size_t items, halo_storage *out,
                              halo_error *err) {
    const halo_recipe *recipe = &fused->recipe;
    halo_arg args[3 + HALO_MOST_LEAVES] = {
        ARG_STORAGE(out), ARG_VALUE(range), {fused->word, recipe->words * sizeof *fused->word}};
    size_t count = 3;
    for (uint32_t k = 0; k < recipe->count; k++) {
        halo_expr *node = fused->node[k];
        node->computed = true;
        if (node->kind == EXPR_LEAF) {
            fused->word[recipe->step[k].word] =
                node->leaf.offset / halo_dtype_size(node->type) + node->leaf.start;
            args[count++] = ARG_STORAGE(node->leaf.storage);
        }
    }
    return halo_array_launch(fused->kernel, items, fused->group, args, count, err);
}
