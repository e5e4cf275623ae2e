#include "array/shape.h"

#include <stdint.h>
#include <string.h>

#include "core/text.h"
#include "core/util.h"

/* A size of 0 excuses none of the others, since strides and reduced shapes leave it out. */
halo_status halo_shape_count(const halo_shape *shape, size_t *count, halo_error *err) {
    size_t span = 1;
    *count = 1;
    for (size_t i = 0; i < shape->axes; i++) {
        if (__builtin_mul_overflow(span, MAX(shape->size[i], 1), &span) || span > SIZE_MAX / 64)
            return halo_fail(err, HALO_ERANGE, "the shape has more elements than memory can hold");
        *count *= shape->size[i];
    }
    return HALO_OK;
}

bool halo_shape_equal(const halo_shape *a, const halo_shape *b) {
    return a->axes == b->axes && memcmp(a->size, b->size, a->axes * sizeof *a->size) == 0;
}

halo_status halo_shape_broadcast(halo_shape *shape, const halo_shape *other, halo_error *err) {
    halo_shape both = {MAX(shape->axes, other->axes), {0}};
    for (size_t back = 1; back <= both.axes; back++) {
        size_t a = back <= shape->axes ? shape->size[shape->axes - back] : 1;
        size_t b = back <= other->axes ? other->size[other->axes - back] : 1;
        if (a != b && a != 1 && b != 1)
            return halo_fail(err, HALO_EINVAL,
                             "the shapes are %s and %s; expected each size, counted from the "
                             "last, to be the same or 1",
                             halo_shape_say(shape).text, halo_shape_say(other).text);
        both.size[both.axes - back] = a == 1 ? b : a;
    }
    *shape = both;
    return HALO_OK;
}

void halo_shape_strides(const halo_shape *shape, size_t stride[HALO_MOST_AXES]) {
    for (size_t i = shape->axes, step = 1; i-- > 0; step *= shape->size[i])
        stride[i] = step;
}

halo_lines halo_shape_lines(const halo_shape *shape, int axis) {
    halo_lines lines = {1, 1, 1};
    for (int i = 0; i < (int)shape->axes; i++) {
        if (axis == HALO_ALL_AXES || i == axis)
            lines.length *= shape->size[i];
        else if (i < axis)
            lines.outer *= shape->size[i];
        else
            lines.inner *= shape->size[i];
    }
    return lines;
}

halo_shape_words halo_shape_say(const halo_shape *shape) {
    halo_shape_words words = {""};
    for (size_t i = 0, used = 0; i < shape->axes; i++, used = strlen(words.text))
        halo_format(words.text + used, sizeof words.text - used, "%s%zu", i ? " x " : "",
                    shape->size[i]);
    return words;
}
