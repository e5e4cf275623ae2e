/* Sets of rotations: spread evenly, or as the user lists them. */
#include <math.h>

#include "dock/search.h"

void halo_dock_spiral(size_t count, halo_dock_rotation *out) {
    const double psi = 1.533751168755204288; /* psi^4 = psi + 4 */
    for (size_t i = 0; i < count; i++) {
        double s = (double)i + 0.5, share = s / (double)count;
        double r = sqrt(share), alpha = 2 * M_PI * s / M_SQRT2;
        double u = sqrt(1 - share), beta = 2 * M_PI * s / psi;
        out[i] =
            (halo_dock_rotation){{r * sin(alpha), r * cos(alpha), u * sin(beta), u * cos(beta)}, 1};
    }
}

const char *halo_dock_rotation_objection(const double *row, size_t width) {
    if (width != 4 && width != 5)
        return "the row has not 4 or 5 values; expected w x y z, or w x y z weight";
    for (size_t k = 0; k < width; k++)
        if (!(fabs(row[k]) <= 1e100))
            return "a value is not a finite number";
    if (row[0] == 0 && row[1] == 0 && row[2] == 0 && row[3] == 0)
        return "the quaternion is 0; expected a rotation";
    return width == 5 && row[4] < 0 ? "the weight is negative; expected >= 0" : NULL;
}

double halo_dock_rotations(const double *rows, size_t count, size_t width,
                           halo_dock_rotation *out) {
    double sum = 0;
    for (size_t i = 0; i < count; i++, rows += width) {
        out[i] =
            (halo_dock_rotation){{rows[0], rows[1], rows[2], rows[3]}, width == 5 ? rows[4] : 1};
        sum += out[i].weight;
    }
    return sum / (double)count;
}
