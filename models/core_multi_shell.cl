#include "halo/sas/layers.cl"
#include "halo/sas/vesicle.cl"

real volume(real radius, int n, const real *thickness) {
    return ball_volume(radius + total_of(thickness, n));
}

real extent(real radius, int n, const real *thickness) {
    return 2 * (radius + total_of(thickness, n));
}

real effective_radius(int mode, real radius, int n, const real *thickness) {
    return radius + (mode == 1 ? total_of(thickness, n) : 0);
}

realv amplitude(realv q, real radius, int n, const real *thickness, realv sld_core,
                const realv *sld, realv sld_solvent) {
    if (!HALO_F64) { /* balls take half the time, but cancel for a thin shell */
        realv sum = (sld_core - sld_solvent) * uniform_ball(q, radius);
        for (int k = 0; k < n; radius += thickness[k++])
            sum += (sld[k] - sld_solvent) * walls_amplitude(q, radius, thickness[k], 0, 1);
        return sum;
    }
    realv sum = 0, inside = sld_core;
    for (int k = 0; k < n; k++) {
        sum += (inside - sld[k]) * uniform_ball(q, radius);
        inside = sld[k];
        radius += thickness[k];
    }
    return sum + (inside - sld_solvent) * uniform_ball(q, radius);
}
