#include "data/pixels.h"

#include <math.h>
#include <string.h>

#include "core/util.h"

/* An image with holes has at most so many pixels for each row of data, and along an edge. */
enum { SPARSEST = 4, LONGEST_EDGE = 8192 };

typedef struct {
    double value[LONGEST_EDGE]; /* rising */
    size_t count;
} axis;

static size_t index_on(const axis *a, double x) { return count_below(a->value, a->count, x); }

/* False if there is no room for a new value. */
static bool include(axis *a, double x) {
    size_t at = index_on(a, x);
    if (isnan(x) || (at < a->count && a->value[at] == x))
        return true;
    if (a->count == LONGEST_EDGE)
        return false;
    memmove(a->value + at + 1, a->value + at, (a->count++ - at) * sizeof x);
    a->value[at] = x;
    return true;
}

/* Rows in any order, whose qx and qy repeat exactly. taken starts false, for each pixel. */
static bool fill_lattice(halo_dataset *set, axis *x, axis *y, bool *taken) {
    const double *qx = set->column[DATA_QX], *qy = set->column[DATA_QY];
    for (size_t i = 0; i < set->count; i++)
        if (!include(x, qx[i]) || !include(y, qy[i]) || x->count * y->count > SPARSEST * set->count)
            return false;
    for (size_t i = 0; i < set->count; i++) {
        if (isnan(qx[i]) || isnan(qy[i]))
            continue;
        size_t pixel = index_on(y, qy[i]) * x->count + index_on(x, qx[i]);
        if (taken[pixel])
            return false;
        taken[pixel] = true;
        set->column[DATA_PIXEL][i] = (double)pixel + 1;
    }
    set->shape[0] = y->count;
    set->shape[1] = x->count;
    return true;
}

/* Every pixel of a detector, scanned along x or along y. Its lines are curved in q. */
static bool fill_raster(halo_dataset *set, bool along_x) {
    const double *fast = set->column[along_x ? DATA_QX : DATA_QY];
    const double *slow = set->column[along_x ? DATA_QY : DATA_QX];
    size_t count = set->count, length = 2;
    if (count < 4 || !(fabs(fast[1] - fast[0]) > fabs(slow[1] - slow[0])))
        return false;
    double step = fast[1] - fast[0];
    while (length < count && (fast[length] - fast[length - 1]) * step > 0)
        length++;
    if (length == count || count % length != 0)
        return false;
    size_t lines = count / length;
    double stride = slow[length] - slow[0];
    for (size_t i = 0; i < count; i++) {
        size_t line = i / length, k = i % length;
        if ((k && !((fast[i] - fast[i - 1]) * step > 0)) ||
            (line && !((slow[i] - slow[i - length]) * stride > 0 &&
                       fabs(fast[i] - fast[i - length]) < fabs(step))))
            return false;
        k = step > 0 ? k : length - 1 - k;
        line = stride > 0 ? line : lines - 1 - line;
        set->column[DATA_PIXEL][i] = (double)(along_x ? line * length + k : k * lines + line) + 1;
    }
    set->shape[0] = along_x ? lines : length;
    set->shape[1] = along_x ? length : lines;
    return true;
}

/* Above rows of text, halo writes "# image_shape: ROWS x COLUMNS". */
static void read_shape(halo_dataset *set) {
    static const char key[] = "# image_shape:";
    char *at = set->header ? strstr(set->header, key) : NULL;
    size_t rows = at ? strtoul(at + strlen(key), &at, 10) : 0;
    size_t columns = rows && strncmp(at, " x", 2) == 0 ? strtoul(at + 2, NULL, 10) : 0;
    if (columns &&
        (set->column[DATA_PIXEL] || (double)rows * (double)columns == (double)set->count)) {
        set->shape[0] = rows;
        set->shape[1] = columns;
    }
}

halo_status halo_pixels_arrange(halo_dataset *set, halo_error *err) {
    read_shape(set);
    if (set->shape[0] && set->column[DATA_PIXEL])
        return HALO_OK;
    TRY(halo_dataset_column(set, DATA_PIXEL, err));
    if (set->shape[0]) {
        for (size_t i = 0; i < set->count; i++)
            set->column[DATA_PIXEL][i] = (double)i + 1;
        return HALO_OK;
    }
    if (fill_raster(set, true) || fill_raster(set, false))
        return HALO_OK;
    struct {
        axis x, y;
        bool taken[];
    } *scratch = calloc(1, sizeof *scratch + SPARSEST * set->count);
    if (!scratch)
        return halo_fail_memory(err);
    if (!fill_lattice(set, &scratch->x, &scratch->y, scratch->taken))
        halo_dataset_remove(set, DATA_PIXEL);
    free(scratch);
    return HALO_OK;
}

halo_status halo_pixels_check(const halo_dataset *set, halo_error *err) {
    const double *pixel = set->column[DATA_PIXEL];
    double total = (double)set->shape[0] * (double)set->shape[1];
    if (!pixel)
        return HALO_OK;
    if (!(total >= 1 && total <= 1 << 26))
        return halo_fail(err, HALO_EINVAL, "shape is %zu x %zu; expected at most 2^26 pixels",
                         set->shape[0], set->shape[1]);
    bool *taken = calloc((size_t)total + 1, sizeof *taken);
    if (!taken)
        return halo_fail_memory(err);
    size_t i = 0;
    while (i < set->count && pixel[i] >= 1 && pixel[i] <= total && pixel[i] == floor(pixel[i]) &&
           !taken[(size_t)pixel[i]])
        taken[(size_t)pixel[i++]] = true;
    free(taken);
    if (i < set->count)
        return halo_fail(err, HALO_EINVAL,
                         "pixel[%zu] is %.15g; expected whole numbers from 1 to %.0f, none twice",
                         i + 1, pixel[i], total);
    return HALO_OK;
}
