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

realv amplitude(realv qab, realv qc, real radius_equat_core, real x_core, real thick_shell,
                real x_polar_shell, realv sld_core, realv sld_shell, realv sld_solvent) {
    real polar = radius_equat_core * x_core;
    realv core = spheroid_amplitude(qab, qc, polar, radius_equat_core);
    realv whole = spheroid_amplitude(qab, qc, polar + thick_shell * x_polar_shell,
                                     radius_equat_core + thick_shell);
    return (sld_core - sld_shell) * core + (sld_shell - sld_solvent) * whole;
}
