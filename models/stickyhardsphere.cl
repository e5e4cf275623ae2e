/* Baxter's adhesive spheres, whose diameter is the outer one of the well (Menon et al. 1991). */
#include "halo/sas/baxter.cl"

enum { DIAMETER, VALUE, SLOPE, CURVATURE };

INLINE real packing(real volfraction, real perturb) {
    return volfraction / ((1 - perturb) * square(1 - perturb));
}

bool valid(real volfraction, real perturb) {
    return volfraction >= 0 && perturb < 1 && packing(volfraction, perturb) < 1;
}

real extent(real radius_effective, real perturb) { return 4 * radius_effective / (1 - perturb); }

bool prepare(real radius_effective, real volfraction, real perturb, real stickiness,
             global real *constants) {
    /* lambda is the smaller root of eta lambda^2/12 - b lambda + c. */
    real eta = packing(volfraction, perturb), b = stickiness + eta / (1 - eta), c = hard_slope(eta);
    real discriminant = b * b - eta * c / 3, root = sqrt(fmax(discriminant, R(0)));
    real lambda = eta == 0 ? 0 : b > 0 ? 2 * c / (b + root) : 6 * (b - root) / eta;
    real adhesion = lambda * eta / (1 - eta);
    constants[DIAMETER] = 2 * radius_effective / (1 - perturb);
    constants[VALUE] = eta * lambda;
    constants[SLOPE] = 12 * eta * (c - adhesion / 2);
    constants[CURVATURE] = 12 * eta * (hard_curvature(eta) - adhesion);
    return discriminant >= 0 && adhesion <= hard_curvature(eta);
}

realv intensity(realv q, global const real *constants) {
    Complex phi[4];
    exponential_remainders(q * constants[DIAMETER], phi);
    return baxter_structure(
        baxter_core(phi, constants[VALUE], constants[SLOPE], constants[CURVATURE]));
}
