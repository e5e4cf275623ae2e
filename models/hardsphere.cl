#include "halo/sas/baxter.cl"

bool valid(real volfraction) { return volfraction >= 0 && volfraction < 1; }

real extent(real radius_effective) { return 4 * radius_effective; }

realv intensity(realv q, real radius_effective, real volfraction) {
    Complex phi[4];
    exponential_remainders(2 * radius_effective * q, phi);
    return baxter_structure(baxter_core(phi, 0, 12 * volfraction * hard_slope(volfraction),
                                        12 * volfraction * hard_curvature(volfraction)));
}
