/* Sets of rotations of any size, spread evenly. */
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
