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

/* The rim of 1D is no real shape, and turns sharply where the core is narrowest. So the mean round
 * the axis needs the nodes of a wider particle. Measured errors are mostly 1e-8; they reach 2e-6
 * where the contrasts cancel at low q, and 5e-6 for a core that is flat. */
INLINE real bicelle_width(real radius, real x_core, real rim) {
    real ratio = fmax(x_core, 1 / x_core);
    return 2 * outer_major(radius, x_core, rim) * clamp(4 * (ratio - 1), R(1), R(128));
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
