#include "halo/sas/box.cl"

real volume(real length_a, real b2a_ratio, real c2a_ratio) {
    return square(length_a) * length_a * b2a_ratio * c2a_ratio;
}

real width(real length_a, real b2a_ratio) { return length_a * box_width(1, b2a_ratio); }

real extent(real length_a, real b2a_ratio, real c2a_ratio) {
    return length_a * box_diagonal(1, b2a_ratio, c2a_ratio);
}

real effective_radius(int mode, real length_a, real b2a_ratio, real c2a_ratio) {
    return length_a * box_effective_radius(mode, 1, b2a_ratio, c2a_ratio);
}

realv side_a(realv qa, real length_a) { return line_amplitude(qa, length_a); }

realv side_b(realv qb, real length_a, real b2a_ratio) {
    return line_amplitude(qb, length_a * b2a_ratio);
}

realv side_c(realv qc, real length_a, real c2a_ratio, realv sld, realv sld_solvent) {
    return (sld - sld_solvent) * line_amplitude(qc, length_a * c2a_ratio);
}
