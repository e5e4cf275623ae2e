#include "halo/sas/vesicle.cl"

real volume(real radius, real thickness) { return ball_volume(radius + thickness); }

real shell_volume(real radius, real thickness) {
    return 4 * PI * thickness * (radius * (radius + thickness) + square(thickness) / 3);
}

real extent(real radius, real thickness) { return 2 * (radius + thickness); }

real effective_radius(real radius, real thickness) { return radius + thickness; }

realv amplitude(realv q, real radius, real thickness, real volfraction, realv sld,
                realv sld_solvent) {
    return sqrt(volfraction) * (sld - sld_solvent) * walls_amplitude(q, radius, thickness, 0, 1);
}
