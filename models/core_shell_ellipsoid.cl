#include "halo/sas/ellipsoid.cl"

real volume(real radius_equat_core, real x_core, real thick_shell, real x_polar_shell) {
    real polar = radius_equat_core * x_core + thick_shell * x_polar_shell;
    return spheroid_volume(polar, radius_equat_core + thick_shell);
}

real extent(real radius_equat_core, real x_core, real thick_shell, real x_polar_shell) {
    real polar = radius_equat_core * x_core + thick_shell * x_polar_shell;
    return 2 * fmax(polar, radius_equat_core + thick_shell);
}

real effective_radius(int mode, real radius_equat_core, real x_core, real thick_shell,
                      real x_polar_shell) {
    real polar = radius_equat_core * x_core + thick_shell * x_polar_shell;
    real equatorial = radius_equat_core + thick_shell;
    return ellipsoid_effective_radius(mode, equatorial, equatorial, polar);
}

/* The transform between a spheroid and one whose half axes are longer by on_polar and on_equator,
 * from the differences of their volumes and of their phases. Neither cancels for a thin shell. */
INLINE realv shell_amplitude(realv qab, realv qc, real polar, real equatorial, real on_polar,
                             real on_equator) {
    real more_area = on_equator * (2 * equatorial + on_equator);
    real more_volume =
        4 * PI / 3 * (more_area * (polar + on_polar) + square(equatorial) * on_polar);
    realv square_inner = qab * qab * square(equatorial) + qc * qc * square(polar);
    realv more = qab * qab * more_area + qc * qc * (on_polar * (2 * polar + on_polar));
    realv inner = sqrt(square_inner), outer = sqrt(square_inner + more), c;
    realv step = more / (inner + outer), middle = inner + step / 2, s = sin_cos(middle, &c);
    realv form = ball_form(inner), ratio = inner / outer;
    /* ball_form(outer) - form, with the wall of vesicle.cl */
    realv wall = 3 * (middle * s * sinc(step / 2) + step * step / 12 * c * ball_form(step / 2));
    realv change = step / outer * (wall / (outer * outer) - (1 + ratio + ratio * ratio) * form);
    return more_volume * form + spheroid_volume(polar + on_polar, equatorial + on_equator) *
                                    (outer < R(1e-4) ? (realv)0 : change);
}

realv amplitude(realv qab, realv qc, real radius_equat_core, real x_core, real thick_shell,
                real x_polar_shell, realv sld_core, realv sld_shell, realv sld_solvent) {
    real polar = radius_equat_core * x_core;
    realv core = spheroid_amplitude(qab, qc, polar, radius_equat_core);
    if (!HALO_F64)
        return (sld_core - sld_solvent) * core +
               (sld_shell - sld_solvent) * shell_amplitude(qab, qc, polar, radius_equat_core,
                                                           thick_shell * x_polar_shell,
                                                           thick_shell);
    realv whole = spheroid_amplitude(qab, qc, polar + thick_shell * x_polar_shell,
                                     radius_equat_core + thick_shell);
    return (sld_core - sld_shell) * core + (sld_shell - sld_solvent) * whole;
}
