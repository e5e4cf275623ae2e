#include "halo/sas/vesicle.cl"

INLINE real outer_radius(real radius, real thick_shell, real thick_solvent, real count) {
    return radius + count * thick_shell + (count - 1) * thick_solvent;
}

bool valid(real n_shells) { return n_shells >= R(0.5) && n_shells <= R(1e5); }

real volume(real radius, real thick_shell, real thick_solvent, real n_shells) {
    return ball_volume(outer_radius(radius, thick_shell, thick_solvent, round_count(n_shells)));
}

real extent(real radius, real thick_shell, real thick_solvent, real n_shells) {
    return 2 * outer_radius(radius, thick_shell, thick_solvent, round_count(n_shells));
}

real effective_radius(real radius, real thick_shell, real thick_solvent, real n_shells) {
    return outer_radius(radius, thick_shell, thick_solvent, n_shells);
}

realv amplitude(realv q, real volfraction, real radius, real thick_shell, real thick_solvent,
                real n_shells, realv sld, realv sld_solvent) {
    return sqrt(volfraction) * (sld - sld_solvent) *
           walls_amplitude(q, radius, thick_shell, thick_solvent, (int)round_count(n_shells));
}
