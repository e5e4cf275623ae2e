#include "sas/grid/grid.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/pages.h"
#include "core/text.h"
#include "core/util.h"
#include "sas/grid/multiple_memo.h"
#include "sas/grid/plan.h"

#define LARGEST 1e15

const char *const halo_grid_field_names[] = {"q",        "qx",      "qy",          "xi",
                                             "dq",       "dq_perp", "slit_length", "slit_width",
                                             "q_accept", "q_range", "sector",      NULL};

/* The field that sets the kind of grid, and the number of its points. */
static int leading_field(const halo_list *f) {
    return f[GRID_XI].values ? GRID_XI : f[GRID_QX].values ? GRID_QX : GRID_Q;
}

static halo_status check_kind(const halo_list *f, halo_error *err) {
    int first = leading_field(f);
    if (!!f[GRID_Q].values + !!f[GRID_QX].values + !!f[GRID_XI].values != 1 ||
        !f[GRID_QX].values != !f[GRID_QY].values)
        return halo_fail(err, HALO_EINVAL, "a grid needs either q, or both qx and qy, or xi");
    if (first != GRID_Q && (f[GRID_SLIT_LENGTH].values || f[GRID_SLIT_WIDTH].values))
        return halo_fail(err, HALO_EINVAL, "a slit needs a 1D grid");
    if (first != GRID_QX && f[GRID_DQ_PERP].values)
        return halo_fail(err, HALO_EINVAL, "dq_perp needs a 2D grid");
    if (first == GRID_XI && f[GRID_DQ].values)
        return halo_fail(err, HALO_EINVAL, "dq needs a 1D or 2D grid");
    if (first != GRID_XI && f[GRID_Q_ACCEPT].values)
        return halo_fail(err, HALO_EINVAL, "q_accept needs a SESANS grid, which has xi");
    return HALO_OK;
}

/* The place of the first value that a field does not admit, or the count. */
static size_t first_wrong(int field, halo_list list, const char **expected) {
    bool accept = field == GRID_Q_ACCEPT, component = field == GRID_QX || field == GRID_QY;
    double least = accept ? DBL_TRUE_MIN : component ? nextafter(-LARGEST, 0) : 0;
    double most = accept ? INFINITY : nextafter(LARGEST, 0);
    size_t i = 0;
    while (i < list.count && list.values[i] >= least && list.values[i] <= most)
        i++;
    *expected = accept      ? "a number > 0"
                : component ? "a finite number, under 1e15 in size"
                            : "a finite number >= 0, under 1e15";
    return i;
}

static halo_status check_fields(const halo_list *f, halo_error *err) {
    TRY(check_kind(f, err));
    int first = leading_field(f);
    size_t count = f[first].count;
    if (count == 0 || count > HALO_MOST_POINTS)
        return halo_fail(err, HALO_EINVAL, "%s %s; expected 1 to %d points",
                         halo_grid_field_names[first], count ? "is too long" : "is empty",
                         HALO_MOST_POINTS);
    for (int k = 0; k < GRID_FIELDS; k++) {
        const char *name = halo_grid_field_names[k];
        if (f[k].values && f[k].count != count && !(k >= GRID_DQ && f[k].count == 1))
            return halo_fail(err, HALO_EINVAL, "%s has %zu values; expected %zu, as %s has", name,
                             f[k].count, count, halo_grid_field_names[first]);
        const char *expected;
        size_t i = f[k].values ? first_wrong(k, f[k], &expected) : f[k].count;
        if (i < f[k].count)
            return halo_fail(err, HALO_EINVAL, "%s[%zu] is %g; expected %s", name, i + 1,
                             halo_shown(f[k].values[i]), expected);
    }
    return HALO_OK;
}

double halo_grid_length(const halo_grid *grid, size_t i) {
    double x = halo_grid_at(grid, GRID_QX, i), y = halo_grid_at(grid, GRID_QY, i);
    return grid->field[GRID_QX] ? sqrt(x * x + y * y) : halo_grid_at(grid, GRID_Q, i);
}

void halo_grid_name_point(const halo_grid *grid, size_t i, char *name, size_t size) {
    if (grid->field[GRID_QX])
        halo_format(name, size, "pixel %zu (qx = %g, qy = %g)", i + 1, grid->field[GRID_QX][i],
                    grid->field[GRID_QY][i]);
    else
        halo_format(name, size, "point %zu (q = %g)", i + 1, halo_grid_length(grid, i));
}

/* A pattern's is found in squares. */
static void find_range(halo_grid *grid) {
    const double *x = grid->field[GRID_QX], *y = grid->field[GRID_QY];
    double least = INFINITY, most = 0;
    bool has_zero = false;
    for (size_t i = 0; i < grid->count; i++) {
        double q = x ? x[i] * x[i] + y[i] * y[i] : halo_grid_at(grid, GRID_Q, i);
        has_zero |= q == 0;
        if (q < least && q > 0)
            least = q;
        if (q > most)
            most = q;
    }
    grid->q_least = x ? sqrt(least) : least;
    grid->q_min = has_zero ? 0 : grid->q_least;
    grid->q_max = x ? sqrt(most) : most;
}

static halo_status fill(halo_grid *grid, const halo_list *fields, halo_error *err) {
    for (int k = 0; k < GRID_FIELDS; k++) {
        halo_list list = fields[k];
        if (k == GRID_DQ_PERP && grid->planar && !list.values)
            list = fields[GRID_DQ];
        /* A dq_perp of 0 stays beside dq, which would stand for it in a copy. */
        bool wanted = list.values && (k < GRID_DQ || (k == GRID_DQ_PERP && grid->field[GRID_DQ]));
        for (size_t i = 0; list.values && i < list.count && !wanted; i++)
            wanted = list.values[i] > 0;
        if (!wanted)
            continue;
        size_t bytes = MAX(grid->count, 1) * sizeof(double);
        if (!(grid->field[k] = halo_huge_pages(malloc(bytes), bytes)))
            return halo_fail_memory(err);
        memcpy(grid->field[k], list.values, list.count * sizeof(double));
        for (size_t i = list.count; i < grid->count; i++)
            grid->field[k][i] = list.values[0];
        grid->smeared |= k >= GRID_DQ;
    }
    find_range(grid);
    for (size_t i = 0; i < grid->count && grid->smeared; i++) {
        if (halo_grid_at(grid, GRID_DQ, i) > 0 &&
            halo_grid_at(grid, GRID_SLIT_LENGTH, i) + halo_grid_at(grid, GRID_SLIT_WIDTH, i) > 0)
            return halo_fail(err, HALO_EINVAL, "point %zu has both dq and a slit; expected one",
                             i + 1);
    }
    return HALO_OK;
}

halo_status halo_grid_new(const halo_list fields[GRID_FIELDS], halo_grid **out, halo_error *err) {
    TRY(check_fields(fields, err));
    halo_grid *grid = calloc(1, sizeof *grid);
    if (!grid)
        return halo_fail_memory(err);
    int first = leading_field(fields);
    grid->count = fields[first].count;
    grid->references = 1;
    grid->planar = first == GRID_QX;
    grid->sesans = grid->smeared = grid->no_background = grid->open_ended = first == GRID_XI;
    grid->q_range[1] = INFINITY;
    halo_status status = fill(grid, fields, err);
    if (status == HALO_OK)
        *out = grid;
    else
        halo_grid_free(grid);
    return status;
}

halo_status halo_grid_set_q_range(halo_grid *grid, halo_list range, halo_error *err) {
    if (!grid->sesans)
        return halo_fail(err, HALO_EINVAL, "q_range needs a SESANS grid, which has xi");
    if (range.count != 2)
        return halo_fail(err, HALO_EINVAL, "q_range has %zu value%s; expected 2, from and to",
                         range.count, range.count == 1 ? "" : "s");
    double from = range.values[0], to = range.values[1];
    if (!(from >= 0 && from < to && (isinf(to) ? from : to) < LARGEST))
        return halo_fail(
            err, HALO_EINVAL,
            "q_range is {%g, %g}; expected 0 <= from < to, with to under 1e15 or infinite",
            halo_shown(from), halo_shown(to));
    grid->q_range[0] = from;
    grid->q_range[1] = to;
    grid->open_ended = isinf(to);
    return HALO_OK;
}

halo_status halo_grid_set_sector(halo_grid *grid, halo_sector sector, halo_error *err) {
    if (!grid->field[GRID_Q] || grid->field[GRID_SLIT_LENGTH] || grid->field[GRID_SLIT_WIDTH])
        return halo_fail(err, HALO_EINVAL, "a sector needs a 1D grid with no slit");
    if (!(fabs(sector.angle) <= 720 && sector.width >= 0 && sector.width <= 360))
        return halo_fail(err, HALO_EINVAL,
                         "the sector has angle %g and width %g; expected degrees, with a width "
                         "from 0 to 360",
                         halo_shown(sector.angle), halo_shown(sector.width));
    grid->sector = sector;
    grid->planar = grid->smeared = true;
    return HALO_OK;
}

halo_grid *halo_grid_retain(halo_grid *grid) {
    grid->references++;
    return grid;
}

bool halo_grid_equal(const halo_grid *a, const halo_grid *b) {
    bool equal = a->count == b->count && a->planar == b->planar && a->q_range[0] == b->q_range[0] &&
                 a->q_range[1] == b->q_range[1] && a->sector.angle == b->sector.angle &&
                 a->sector.width == b->sector.width;
    for (int k = 0; k < GRID_FIELDS && equal && a != b; k++)
        equal = a->field[k] && b->field[k]
                    ? memcmp(a->field[k], b->field[k], a->count * sizeof(double)) == 0
                    : a->field[k] == b->field[k];
    return equal;
}

void halo_grid_free(halo_grid *grid) {
    if (!grid || --grid->references > 0)
        return;
    halo_plans_free(grid->plans);
    halo_memos_free(grid);
    for (int k = 0; k < GRID_FIELDS; k++)
        free(grid->field[k]);
    free(grid);
}
