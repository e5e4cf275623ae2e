/* The geometry of an ellipsoid, for the models built on one. */
#ifndef HALO_ELLIPSOID
#define HALO_ELLIPSOID

INLINE real ellipsoid_volume(real a, real b, real c) { return 4 * PI / 3 * a * b * c; }

INLINE real spheroid_volume(real polar, real equatorial) {
    return ellipsoid_volume(polar, equatorial, equatorial);
}

INLINE realv spheroid_amplitude(realv qab, realv qc, real polar, real equatorial) {
    realv across = qab * equatorial, along = qc * polar;
    return spheroid_volume(polar, equatorial) * ball_form(sqrt(across * across + along * along));
}

typedef struct {
    real low, middle, high;
} Axes;

INLINE Axes sorted_axes(real a, real b, real c) {
    real low = min(a, b), high = max(a, b);
    return (Axes){min(low, c), max(low, min(high, c)), max(high, c)};
}

/* Mode 1 takes the spheroid whose axis is the one that stands out. */
INLINE real ellipsoid_effective_radius(int mode, real a, real b, real c) {
    Axes r = sorted_axes(a, b, c);
    switch (mode) {
    case 1:
        return is_flat(a, b, c) ? spheroid_radius(r.low, sqrt(r.middle * r.high))
                                : spheroid_radius(r.high, sqrt(r.low * r.middle));
    case 2:
        return equal_ball(ellipsoid_volume(a, b, c));
    case 3:
        return r.low;
    default:
        return r.high;
    }
}

#endif
