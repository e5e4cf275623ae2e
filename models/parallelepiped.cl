#include "halo/sas/box.cl"

real volume(real length_a, real length_b, real length_c) { return length_a * length_b * length_c; }

real width(real length_a, real length_b) { return box_width(length_a, length_b); }

real extent(real length_a, real length_b, real length_c) {
    return box_diagonal(length_a, length_b, length_c);
}

real effective_radius(int mode, real length_a, real length_b, real length_c) {
    return mode == 1 ? box_radius(length_a, length_b, length_c)
                     : box_effective_radius(mode, length_a, length_b, length_c);
}

int which_formula(int mode, real length_a, real length_b, real length_c) {
    return mode == 1 && is_flat(length_a, length_b, length_c);
}

realv side_a(realv qa, real length_a) { return line_amplitude(qa, length_a); }

realv side_b(realv qb, real length_b) { return line_amplitude(qb, length_b); }

realv side_c(realv qc, real length_c, realv sld, realv sld_solvent) {
    return (sld - sld_solvent) * line_amplitude(qc, length_c);
}
