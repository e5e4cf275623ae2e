/* For the mean over directions it does not matter which axis is which. So 1D puts the longest along
 * c, which leaves the fewest nodes round it. */
#include "halo/sas/ellipsoid.cl"

real volume(real radius_equat_minor, real radius_equat_major, real radius_polar) {
    return ellipsoid_volume(radius_equat_minor, radius_equat_major, radius_polar);
}

real width(real radius_equat_minor, real radius_equat_major, real radius_polar) {
    Axes r = sorted_axes(radius_equat_minor, radius_equat_major, radius_polar);
    return 2 * (PLANAR ? fmax(radius_equat_minor, radius_equat_major) : r.middle);
}

real extent(real radius_equat_minor, real radius_equat_major, real radius_polar) {
    return 2 * sorted_axes(radius_equat_minor, radius_equat_major, radius_polar).high;
}

real effective_radius(int mode, real radius_equat_minor, real radius_equat_major,
                      real radius_polar) {
    return ellipsoid_effective_radius(mode, radius_equat_minor, radius_equat_major, radius_polar);
}

int which_formula(int mode, real radius_equat_minor, real radius_equat_major, real radius_polar) {
    return mode == 1 && is_flat(radius_equat_minor, radius_equat_major, radius_polar);
}

realv amplitude(realv qa, realv qb, realv qc, real radius_equat_minor, real radius_equat_major,
                real radius_polar, realv sld, realv sld_solvent) {
    real a = radius_equat_minor, b = radius_equat_major, c = radius_polar;
    Axes r = sorted_axes(a, b, c);
    realv x = qa * (PLANAR ? a : r.low), y = qb * (PLANAR ? b : r.middle);
    realv z = qc * (PLANAR ? c : r.high);
    return (sld - sld_solvent) * ellipsoid_volume(a, b, c) * ball_form(sqrt(x * x + y * y + z * z));
}
