/* The terms are the four walls round the c axis, and the two lids. */
#include "halo/sas/box.cl"

real volume(real length_a, real b2a_ratio, real c2a_ratio) {
    return square(length_a) * length_a * b2a_ratio * c2a_ratio;
}

real shell_volume(real length_a, real b2a_ratio, real c2a_ratio) {
    return 2 * square(length_a) * (b2a_ratio + c2a_ratio + b2a_ratio * c2a_ratio);
}

real width(real length_a, real b2a_ratio) { return length_a * box_width(1, b2a_ratio); }

real extent(real length_a, real b2a_ratio, real c2a_ratio) {
    return length_a * box_diagonal(1, b2a_ratio, c2a_ratio);
}

real effective_radius(int mode, real length_a, real b2a_ratio, real c2a_ratio) {
    return length_a * box_effective_radius(mode, 1, b2a_ratio, c2a_ratio);
}

void section(realv qa, realv qb, real length_a, real b2a_ratio, realv *term) {
    real a = length_a, b = a * b2a_ratio;
    realv along_a = line_amplitude(qa, a), along_b = line_amplitude(qb, b);
    term[0] = 2 * (cosine(qa * (a / 2)) * along_b + along_a * cosine(qb * (b / 2)));
    term[1] = along_a * along_b;
}

void axial(realv qc, real length_a, real c2a_ratio, realv sld, realv sld_solvent, realv *term) {
    real c = length_a * c2a_ratio;
    term[0] = (sld - sld_solvent) * line_amplitude(qc, c);
    term[1] = (sld - sld_solvent) * 2 * cosine(qc * (c / 2));
}
