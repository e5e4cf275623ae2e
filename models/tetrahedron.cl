#include "halo/sas/tetrahedron.cl"

real volume(real radius) { return tetrahedron_volume(radius); }

real extent(real radius) { return tetrahedron_edge(radius); }

realv intensity(realv qa, realv qb, realv qc, real radius, realv sld, realv sld_solvent) {
    return tetrahedron_intensity(qa, qb, qc, radius, 0, sld - sld_solvent);
}
