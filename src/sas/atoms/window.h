/* The window of a lattice (lattice.h), for the loops that spread points and read amplitudes. */
#pragma once

#include "kernels/atoms/layout.h"
#include "numeric/wide.h"

/* A loop over a window is unrolled for each width. */
#define FOR_WIDTH(width, call, ...)                                                                \
    ((width) == 6    ? call(6, __VA_ARGS__)                                                        \
     : (width) == 8  ? call(8, __VA_ARGS__)                                                        \
     : (width) == 10 ? call(10, __VA_ARGS__)                                                       \
     : (width) == 12 ? call(12, __VA_ARGS__)                                                       \
     : (width) == 14 ? call(14, __VA_ARGS__)                                                       \
                     : call(16, __VA_ARGS__))

static inline size_t cells_along(const Lattice *shape, int axis) {
    return (size_t)lattice_side(shape->reach[axis], shape->width, axis);
}

typedef halo_four window_values[3][MOST_WIDTH / 4];

/* The window about a place, in cells, along so many axes; and the cell at which each starts. */
HALO_INLINE void windows_at(int width, int axes, const Lattice *shape, const double *place,
                            window_values out, long *first) {
    double t[3];
    for (int a = 0; a < axes; a++) {
        double whole = floor(place[a]);
        t[a] = place[a] - whole - 0.5;
        first[a] = (long)whole - width / 2 + 1;
    }
    for (int i = 0; i < (width + 3) / 4; i++) {
        halo_four sum[3] = {0};
        for (int power = width; power >= 0; power--)
            for (int a = 0; a < axes; a++)
                sum[a] = sum[a] * t[a] + *(const halo_four *)&shape->window[power][4 * (size_t)i];
        for (int a = 0; a < axes; a++)
            out[a][i] = sum[a];
    }
}

/* Adds up a window's complex values along x. */
HALO_INLINE void along_x(int width, const halo_four *values, window_values w, double out[2]) {
    const double *weights = (double *)w[0];
    halo_four sum = {0};
    for (long x = 0; x < width / 2; x++)
        sum += values[x] *
               (halo_four){weights[2 * x], weights[2 * x], weights[2 * x + 1], weights[2 * x + 1]};
    out[0] = sum[0] + sum[2];
    out[1] = sum[1] + sum[3];
}
