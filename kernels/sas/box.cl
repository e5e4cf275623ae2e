/* The geometry of a rectangular box, for the models built on one. */
#ifndef HALO_BOX
#define HALO_BOX
#include "halo/sas/line.cl"

INLINE real box_width(real a, real b) { return sqrt(square(a) + square(b)); }

INLINE real box_diagonal(real a, real b, real c) { return sqrt(square(a) + square(b) + square(c)); }

/* Mode 1 takes c as the axis of the equivalent cylinder, whichever side stands out. */
INLINE real box_effective_radius(int mode, real a, real b, real c) {
    switch (mode) {
    case 1:
        return rod_radius(sqrt(a * b / PI), c);
    case 2:
        return equal_ball(a * b * c);
    case 3:
        return a / 2;
    case 4:
        return b / 2;
    case 5:
        return c / 2;
    case 6:
        return sqrt(a * b / PI);
    case 7:
        return box_width(a, b) / 2;
    default:
        return box_diagonal(a, b, c) / 2;
    }
}

#endif
