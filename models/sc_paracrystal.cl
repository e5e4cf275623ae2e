#include "halo/sas/paracrystal.cl"

INLINE Lattice cell(void) { return (Lattice){1, 0, 1, 1}; }

bool valid(real dnn) { return dnn > 0; }

real volume(real radius) { return ball_volume(radius); }

real inner_extent(real dnn, real d_factor) { return lattice_reach(dnn, d_factor); }

real feature_q(int mode, real dnn) { return bragg_q(cell(), mode, dnn); }

real feature_width(int mode, real dnn, real d_factor) {
    return bragg_width(cell(), mode, dnn, d_factor);
}

realv lattice(realv qa, realv qb, realv qc, real dnn, real d_factor, Rules rules) {
    return lattice_factor(cell(), qa, qb, qc, dnn, d_factor, rules);
}

realv spheres(realv q, real radius, realv sld, realv sld_solvent) {
    return packed_spheres(q, radius, sld - sld_solvent);
}
