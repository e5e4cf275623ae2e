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

/* Mode 1 takes the spheroid whose axis is the one that stands out. */
INLINE real ellipsoid_effective_radius(int mode, real a, real b, real c) {
    real low = fmin(a, fmin(b, c)), high = fmax(a, fmax(b, c));
    real middle = fmax(fmin(a, b), fmin(fmax(a, b), c));
    bool oblate = middle - low > high - middle;
    switch (mode) {
    case 1:
        return spheroid_radius(oblate ? low : high, sqrt(middle * (oblate ? high : low)));
    case 2:
        return equal_ball(ellipsoid_volume(a, b, c));
    case 3:
        return low;
    default:
        return high;
    }
}

#endif
