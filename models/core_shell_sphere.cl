#include "halo/sas/vesicle.cl"

real volume(real radius, real thickness) { return ball_volume(radius + thickness); }

real extent(real radius, real thickness) { return 2 * (radius + thickness); }

real effective_radius(int mode, real radius, real thickness) {
    return mode == 1 ? radius + thickness : radius;
}

realv amplitude(realv q, real radius, real thickness, realv sld_core, realv sld_shell,
                realv sld_solvent) {
    if (!HALO_F64) /* two balls take half the time, but cancel for a thin shell */
        return (sld_core - sld_solvent) * ball_volume(radius) * ball_form(q * radius) +
               (sld_shell - sld_solvent) * walls_amplitude(q, radius, thickness, 0, 1);
    real outer = radius + thickness;
    return (sld_core - sld_shell) * ball_volume(radius) * ball_form(q * radius) +
           (sld_shell - sld_solvent) * ball_volume(outer) * ball_form(q * outer);
}
