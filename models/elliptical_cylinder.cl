#include "halo/sas/cylinder.cl"

real volume(real radius_minor, real axis_ratio, real length) {
    return axis_ratio * cylinder_volume(radius_minor, length);
}

real width(real radius_minor, real axis_ratio) { return 2 * radius_minor * fmax(axis_ratio, 1); }

real extent(real radius_minor, real axis_ratio, real length) {
    return cylinder_diagonal(width(radius_minor, axis_ratio) / 2, length);
}

real effective_radius(int mode, real radius_minor, real axis_ratio, real length) {
    real low = radius_minor * fmin(axis_ratio, 1), high = radius_minor * fmax(axis_ratio, 1);
    switch (mode) {
    case 1:
        return rod_radius(sqrt(low * high), length);
    case 2:
        return equal_ball(volume(radius_minor, axis_ratio, length));
    case 3:
        return (low + high) / 2;
    case 4:
        return low;
    case 5:
        return high;
    case 6:
        return sqrt(low * high);
    case 7:
        return length / 2;
    case 8:
        return fmin(low, length / 2);
    case 9:
        return fmax(high, length / 2);
    default:
        return cylinder_diagonal(high, length) / 2;
    }
}

realv section(realv qa, realv qb, real radius_minor, real axis_ratio) {
    real major = radius_minor * axis_ratio;
    return PI * radius_minor * major * disc_form(ellipse_phase(qa, qb, radius_minor, major));
}

realv axial(realv qc, real length, realv sld, realv sld_solvent) {
    return (sld - sld_solvent) * line_amplitude(qc, length);
}
