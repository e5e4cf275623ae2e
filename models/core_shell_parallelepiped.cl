/* The terms are the core with the slabs across a, the slabs across b, and those across c. */
#include "halo/sas/box.cl"

INLINE real section_area(real a, real b, real rim_a, real rim_b) {
    return a * b + 2 * (rim_a * b + a * rim_b);
}

real volume(real length_a, real length_b, real length_c, real thick_rim_a, real thick_rim_b,
            real thick_rim_c) {
    return section_area(length_a, length_b, thick_rim_a, thick_rim_b) * length_c +
           2 * length_a * length_b * thick_rim_c;
}

real width(real length_a, real length_b, real thick_rim_a, real thick_rim_b) {
    return box_width(length_a + 2 * thick_rim_a, length_b + 2 * thick_rim_b);
}

real extent(real length_a, real length_b, real length_c, real thick_rim_a, real thick_rim_b,
            real thick_rim_c) {
    return box_diagonal(length_a + 2 * thick_rim_a, length_b + 2 * thick_rim_b,
                        length_c + 2 * thick_rim_c);
}

real effective_radius(int mode, real length_a, real length_b, real length_c, real thick_rim_a,
                      real thick_rim_b, real thick_rim_c) {
    switch (mode) {
    case 1:
        return box_radius(length_a + thick_rim_a, length_b + thick_rim_b, length_c + thick_rim_c);
    case 2:
        return equal_ball(
            volume(length_a, length_b, length_c, thick_rim_a, thick_rim_b, thick_rim_c));
    case 6:
        return sqrt(section_area(length_a, length_b, thick_rim_a, thick_rim_b) / PI);
    default:
        return box_effective_radius(mode, length_a + 2 * thick_rim_a, length_b + 2 * thick_rim_b,
                                    length_c + 2 * thick_rim_c);
    }
}

int which_formula(int mode, real length_a, real length_b, real length_c, real thick_rim_a,
                  real thick_rim_b, real thick_rim_c) {
    return mode == 1 &&
           is_flat(length_a + thick_rim_a, length_b + thick_rim_b, length_c + thick_rim_c);
}

void side_a(realv qa, real length_a, real thick_rim_a, realv sld_core, realv sld_a,
            realv sld_solvent, realv *term) {
    term[1] = term[2] = line_amplitude(qa, length_a);
    term[0] = (sld_core - sld_solvent) * term[1] +
              (sld_a - sld_solvent) * layers_amplitude(qa, length_a, thick_rim_a);
}

void side_b(realv qb, real length_b, real thick_rim_b, realv sld_b, realv sld_solvent,
            realv *term) {
    term[0] = term[2] = line_amplitude(qb, length_b);
    term[1] = (sld_b - sld_solvent) * layers_amplitude(qb, length_b, thick_rim_b);
}

void side_c(realv qc, real length_c, real thick_rim_c, realv sld_c, realv sld_solvent,
            realv *term) {
    term[0] = term[1] = line_amplitude(qc, length_c);
    term[2] = (sld_c - sld_solvent) * layers_amplitude(qc, length_c, thick_rim_c);
}
