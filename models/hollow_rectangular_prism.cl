/* The terms are the slices through the cavity, which are frames, and those through the two lids.
 * Each is a sum of walls, so nothing cancels when they are thin. */
#include "halo/sas/box.cl"

real volume(real length_a, real b2a_ratio, real c2a_ratio) {
    return square(length_a) * length_a * b2a_ratio * c2a_ratio;
}

real shell_volume(real length_a, real b2a_ratio, real c2a_ratio, real thickness) {
    real a = length_a, b = a * b2a_ratio, c = a * c2a_ratio, walls = 2 * thickness;
    return walls * ((a + b - walls) * (c - walls) + a * b);
}

/* Walls that are too thick give the cavity a negative side, which may be the longer. */
INLINE real reach(real side, real thickness) { return fmax(side, 2 * thickness - side); }

real width(real length_a, real b2a_ratio, real thickness) {
    return box_width(reach(length_a, thickness), reach(length_a * b2a_ratio, thickness));
}

real extent(real length_a, real b2a_ratio, real c2a_ratio, real thickness) {
    return box_width(width(length_a, b2a_ratio, thickness), reach(length_a * c2a_ratio, thickness));
}

real effective_radius(int mode, real length_a, real b2a_ratio, real c2a_ratio) {
    return length_a * box_effective_radius(mode, 1, b2a_ratio, c2a_ratio);
}

void section(realv qa, realv qb, real length_a, real b2a_ratio, real thickness, realv *term) {
    real a = length_a - 2 * thickness, b = length_a * b2a_ratio - 2 * thickness;
    realv cavity_a = line_amplitude(qa, a), walls_a = layers_amplitude(qa, a, thickness);
    realv cavity_b = line_amplitude(qb, b), walls_b = layers_amplitude(qb, b, thickness);
    term[0] = walls_a * (cavity_b + walls_b) + cavity_a * walls_b;
    term[1] = term[0] + cavity_a * cavity_b;
}

void axial(realv qc, real length_a, real c2a_ratio, real thickness, realv sld, realv sld_solvent,
           realv *term) {
    real c = length_a * c2a_ratio - 2 * thickness;
    term[0] = (sld - sld_solvent) * line_amplitude(qc, c);
    term[1] = (sld - sld_solvent) * layers_amplitude(qc, c, thickness);
}
