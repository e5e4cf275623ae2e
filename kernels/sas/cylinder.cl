/* The geometry of a right circular cylinder, for the models built on one. */
#ifndef HALO_CYLINDER
#define HALO_CYLINDER
#include "halo/sas/line.cl"

INLINE real cylinder_volume(real radius, real length) { return PI * square(radius) * length; }

INLINE real cylinder_diagonal(real radius, real length) {
    return sqrt(square(2 * radius) + square(length));
}

/* The transform of its cross-section. Its own is this times line_amplitude. */
INLINE realv disc_amplitude(realv qab, real radius) {
    return PI * square(radius) * disc_form(qab * radius);
}

/* What stands for qab radius where the cross-section is an ellipse with half axes a and b. */
INLINE realv ellipse_phase(realv qa, realv qb, real a, real b) {
    realv x = qa * a, y = qb * b;
    return sqrt(x * x + y * y);
}

INLINE real cylinder_effective_radius(int mode, real radius, real length) {
    switch (mode) {
    case 1:
        return rod_radius(radius, length);
    case 2:
        return equal_ball(cylinder_volume(radius, length));
    case 3:
        return radius;
    case 4:
        return length / 2;
    case 5:
        return fmin(radius, length / 2);
    case 6:
        return fmax(radius, length / 2);
    default:
        return cylinder_diagonal(radius, length) / 2;
    }
}

#endif
