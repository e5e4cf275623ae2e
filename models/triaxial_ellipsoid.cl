#include "halo/sas/ellipsoid.cl"

real volume(real radius_equat_minor, real radius_equat_major, real radius_polar) {
    return ellipsoid_volume(radius_equat_minor, radius_equat_major, radius_polar);
}

real width(real radius_equat_minor, real radius_equat_major) {
    return 2 * fmax(radius_equat_minor, radius_equat_major);
}

real extent(real radius_equat_minor, real radius_equat_major, real radius_polar) {
    return fmax(width(radius_equat_minor, radius_equat_major), 2 * radius_polar);
}

real effective_radius(int mode, real radius_equat_minor, real radius_equat_major,
                      real radius_polar) {
    return ellipsoid_effective_radius(mode, radius_equat_minor, radius_equat_major, radius_polar);
}

realv amplitude(realv qa, realv qb, realv qc, real radius_equat_minor, real radius_equat_major,
                real radius_polar, realv sld, realv sld_solvent) {
    realv x = qa * radius_equat_minor, y = qb * radius_equat_major, z = qc * radius_polar;
    return (sld - sld_solvent) * volume(radius_equat_minor, radius_equat_major, radius_polar) *
           ball_form(sqrt(x * x + y * y + z * z));
}
