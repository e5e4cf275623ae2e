#include "halo/sas/tetrahedron.cl"

bool valid(real truncation) { return truncation <= R(0.5); }

real volume(real radius, real truncation) {
    return tetrahedron_volume(radius) * (1 - 4 * truncation * truncation * truncation);
}

/* No more than the diameter of the sphere through its corners. */
real extent(real radius, real truncation) {
    return fmin(tetrahedron_edge(radius),
                2 * radius * sqrt((1 + 2 * square(1 - 2 * truncation)) / 3));
}

realv intensity(realv qa, realv qb, realv qc, real radius, real truncation, realv sld,
                realv sld_solvent) {
    return tetrahedron_intensity(qa, qb, qc, radius, truncation, sld - sld_solvent);
}
