/* A grid: the points of a curve or a pattern, with their resolution, or the spin-echo lengths of
 * SESANS. It never changes. */
#pragma once

#include "core/dtype.h"
#include "core/error.h"

/* In 1/Å, but for xi in Å. dq is one standard deviation along q, and dq_perp across it; the slit's
 * are half extents. From GRID_DQ on, one value may stand for every point. */
enum {
    GRID_Q,
    GRID_QX,
    GRID_QY,
    GRID_XI,
    GRID_DQ,
    GRID_DQ_PERP,
    GRID_SLIT_LENGTH,
    GRID_SLIT_WIDTH,
    GRID_Q_ACCEPT,
    GRID_FIELDS
};

/* Then "q_range" and "sector", which belong to the whole grid, and NULL. */
extern const char *const halo_grid_field_names[];

enum { HALO_MOST_POINTS = 1 << 26 };

/* In degrees: the middle, anticlockwise from +qx, and the whole opening. */
typedef struct halo_sector {
    double angle, width;
} halo_sector;

typedef struct halo_grid {
    size_t count, references;
    bool planar; /* the model is computed in 2D: the points are a pattern's, or a sector's */
    bool sesans;
    bool smeared; /* its points are weighted sums over other q: it has resolution, or is SESANS */
    bool no_background; /* a flat background adds nothing to what is measured here */
    bool open_ended;    /* its integral runs to infinite q, so it is refined whatever the model */
    double *field[GRID_FIELDS]; /* NULL if absent, as is a width that changes nothing */
    double q_min, q_max;        /* of |q|; 0 for SESANS */
    double q_least;             /* above 0, or infinite */
    double q_range[2];          /* of the SESANS integral */
    halo_sector sector;
    struct halo_plan *plans; /* the most recently used first */
    struct halo_memo *memos; /* the newest first */
    size_t memo_bytes;
} halo_grid;

/* Copies the fields. One with no values is absent, and a width of one value holds at every point.
 * In 2D, dq also stands for a dq_perp that is absent. The caller owns *out. */
halo_status halo_grid_new(const halo_list fields[GRID_FIELDS], halo_grid **out, halo_error *err);

/* Completes a new SESANS grid, if its integral is not to run from 0 to infinity. */
halo_status halo_grid_set_q_range(halo_grid *grid, halo_list range, halo_error *err);

/* Completes a new 1D grid, whose points are then averages of the pattern over the sector. */
halo_status halo_grid_set_sector(halo_grid *grid, halo_sector sector, halo_error *err);

static inline bool halo_grid_is_sector(const halo_grid *grid) {
    return grid->planar && grid->field[GRID_Q];
}

halo_grid *halo_grid_retain(halo_grid *grid);
void halo_grid_free(halo_grid *grid); /* accepts NULL */

bool halo_grid_equal(const halo_grid *a, const halo_grid *b);

/* A field at point i, or 0 if it is absent. */
static inline double halo_grid_at(const halo_grid *grid, int field, size_t i) {
    return grid->field[field] ? grid->field[field][i] : 0;
}

double halo_grid_length(const halo_grid *grid, size_t i); /* |q| */

/* Such as "pixel 7 (qx = 0.01, qy = 0)", for a message. */
void halo_grid_name_point(const halo_grid *grid, size_t i, char *name, size_t size);
