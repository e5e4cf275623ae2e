#include "halo/sas/ellipsoid.cl"

real volume(real radius_polar, real radius_equatorial) {
    return spheroid_volume(radius_polar, radius_equatorial);
}

real extent(real radius_polar, real radius_equatorial) {
    return 2 * fmax(radius_polar, radius_equatorial);
}

real effective_radius(int mode, real radius_polar, real radius_equatorial) {
    return ellipsoid_effective_radius(mode, radius_equatorial, radius_equatorial, radius_polar);
}

realv amplitude(realv qab, realv qc, real radius_polar, real radius_equatorial, realv sld,
                realv sld_solvent) {
    return (sld - sld_solvent) * spheroid_amplitude(qab, qc, radius_polar, radius_equatorial);
}
