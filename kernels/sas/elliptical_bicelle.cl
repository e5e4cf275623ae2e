/* What the two bicelles with an elliptical core share. The core's half axes are radius and
 * radius * x_core. */
#ifndef HALO_ELLIPTICAL_BICELLE
#define HALO_ELLIPTICAL_BICELLE
#include "halo/sas/cylinder.cl"

INLINE real outer_major(real radius, real x_core, real rim) {
    return radius * fmax(x_core, 1) + rim;
}

INLINE real outer_area(real radius, real x_core, real rim) {
    return PI * (radius + rim) * (radius * x_core + rim);
}

/* The rim of 1D is no real shape. It follows the core's half width, sqrt(cos^2 + x_core^2 sin^2),
 * which has branch points this near to the real angles. */
INLINE real bicelle_sharpness(real x_core, real rim) {
    return rim > 0 ? 1 / atanh(fmin(x_core, 1 / x_core)) : 0;
}

INLINE real bicelle_effective_radius(int mode, real radius, real x_core, real rim, real length,
                                     real volume) {
    real low = radius * fmin(x_core, 1) + rim, high = outer_major(radius, x_core, rim);
    switch (mode) {
    case 1:
        return rod_radius(sqrt(low * high), length);
    case 2:
        return equal_ball(volume);
    case 3:
        return (low + high) / 2;
    case 4:
        return low;
    case 5:
        return high;
    case 6:
        return length / 2;
    default:
        return cylinder_diagonal(high, length) / 2;
    }
}

/* The transform of the rim's cross-section, and in *core that of the core's. */
INLINE realv rim_amplitude(realv qa, realv qb, realv qab, real radius, real x_core, real rim,
                           realv *core) {
    real major = radius * x_core;
    realv inner = ellipse_phase(qa, qb, radius, major);
    realv outer = PLANAR ? ellipse_phase(qa, qb, radius + rim, major + rim) : inner + qab * rim;
    *core = PI * radius * major * disc_form(inner);
    return outer_area(radius, x_core, rim) * disc_form(outer) - *core;
}

#endif
