#include "halo/sas/paracrystal.cl"

bool valid(real dnn) { return dnn > 0; }

real volume(real radius) { return ball_volume(radius); }

real inner_extent(real dnn, real d_factor) { return lattice_reach(dnn, d_factor); }

realv lattice(realv qa, realv qb, realv qc, real dnn, real d_factor, Rules rules) {
    return lattice_factor((Lattice){1, 0, 1, 1}, qa, qb, qc, dnn, d_factor, rules);
}

realv spheres(realv q, real radius, realv sld, realv sld_solvent) {
    return packed_spheres(q, radius, sld - sld_solvent);
}
