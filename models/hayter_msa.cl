/* The mean spherical approximation for hard spheres with the tail U/kT = K exp(-z (r - 1))/r, with
 * r in diameters. Baxter's function is then D exp(-z (r - 1)) outside the core, and a quadratic
 * plus E exp(-z r)/z inside. The closure comes down to one equation for a screening parameter G,
 *
 *     G (G + z) (f0 + f1 G)^2 = 6 eta K,
 *
 * which has one positive root (M Ginoza, J. Phys. Soc. Jpn. 55 (1986) 95). The pair correlation at
 * contact is that of hard spheres less G (G + z)/(6 eta). Everything is written in the remainders
 * phi_n of baxter.cl, so that nothing cancels for weak screening or at low q. */
#include "halo/sas/baxter.cl"

enum { DIAMETER, DECAY, VALUE, SLOPE, CURVATURE, TAIL, TAIL_AT_CONTACT };

typedef struct {
    real eta, z, f0, f1;
} Fluid;

/* phi_3(x) for |x| < 2 */
INLINE real third_remainder(real x) {
    real sum = 1;
#pragma unroll
    for (int j = HALO_F64 ? 24 : 16; j > 3; j--)
        sum = 1 + x * (R(1) / j) * sum;
    return sum * (R(1) / 6);
}

INLINE Fluid fluid_at(real eta, real z) {
    real phi1, phi2, phi3;
    if (z < 2) {
        phi3 = third_remainder(-z);
        phi2 = R(0.5) - z * phi3;
        phi1 = 1 - z * phi2;
    } else {
        real inverse = 1 / z;
        phi1 = (1 - exp(-z)) * inverse;
        phi2 = (1 - phi1) * inverse;
        phi3 = (R(0.5) - phi2) * inverse;
    }
    Fluid fluid = {eta, z, 1 + 12 * eta * (hard_slope(eta) * phi2 - hard_curvature(eta) * phi3),
                   phi1 + 12 * eta / (1 - eta) * (phi2 / 2 - phi3)};
    return fluid;
}

/* The positive G with G (G + z) = product. */
INLINE real screening(real z, real product) {
    return 2 * product / (z + sqrt(z * z + 4 * product));
}

/* The G at which the pair correlation vanishes at contact. */
INLINE real touching(Fluid f) { return screening(f.z, 6 * f.eta * hard_slope(f.eta)); }

/* The logarithm of the K that gives that G. */
INLINE real log_touching_strength(Fluid f) {
    return log(hard_slope(f.eta) * square(f.f0 + f.f1 * touching(f)));
}

/* Newton's method descends to the root: the function is convex, and both starts lie above it. */
INLINE real solve_screening(Fluid f, real strength) {
    real target = 6 * f.eta * strength;
    real g = fmin(screening(f.z, target / square(f.f0)), sqrt(sqrt(target) / f.f1));
    for (int i = 0; i < 60; i++) {
        real sum = f.f0 + f.f1 * g, product = g * (g + f.z);
        real step =
            (product * sum * sum - target) / (sum * ((2 * g + f.z) * sum + 2 * f.f1 * product));
        g -= step;
        if (!(step > sqrt(REAL_EPSILON) * g))
            return g;
    }
    return NAN;
}

/* Hansen and Hayter: the factor by which the core grows, at the same number density and potential,
 * until the pair correlation vanishes at contact. excess is positive, and falls with that factor.
 * The secant method, with bisection whenever it leaves the bracket. */
INLINE real solve_rescaling(Fluid f, real log_strength, real excess) {
    real low = 1, high = 1 / cbrt(f.eta), last = 1;
    real s = 1 + excess / (1 + f.z + excess / (R(0.6) * (high - 1)));
    for (int i = 0; i < 100; i++) {
        real now = log_strength - log(s) - f.z * (s - 1) -
                   log_touching_strength(fluid_at(f.eta * s * s * s, f.z * s));
        low = now > 0 ? s : low;
        high = now > 0 ? high : s;
        real next = now == excess ? s : s - now * (s - last) / (now - excess);
        if (fabs(next - s) <= (HALO_F64 ? R(1e-11) : R(1e-6)) * s)
            return next;
        last = s;
        excess = now;
        s = next > low && next < high ? next : (low + high) / 2;
    }
    return NAN;
}

bool valid(real radius_effective, real volfraction, real charge, real temperature,
           real concentration_salt, real dielectconst) {
    return radius_effective > 0 && volfraction >= 0 && volfraction < 1 && charge >= 0 &&
           temperature > 0 && concentration_salt >= 0 && dielectconst > 0;
}

real extent(real radius_effective) { return 4 * radius_effective; }

bool prepare(real radius_effective, real volfraction, real charge, real temperature,
             real concentration_salt, real dielectconst, global real *constants) {
    /* e^2/(4 pi epsilon k T) in Å, with the physical constants that sasmodels has */
    real bjerrum = square(R(1.602189)) / (4 * PI * R(8.85418782) * R(1.380662)) * R(1e7) /
                   (dielectconst * temperature);
    real diameter = 2 * radius_effective;
    real ions =
        charge * volfraction / ball_volume(radius_effective) + 2 * R(6.022e-4) * concentration_salt;
    real z = diameter * sqrt(4 * PI * bjerrum * ions);
    real strength = 4 * bjerrum * square(charge / (2 + z)) / diameter;

    bool repels = strength > 0 && volfraction > 0;
    Fluid f = fluid_at(volfraction, repels ? z : 1);
    real excess = repels ? log(strength) - log_touching_strength(f) : 0, g = 0;
    if (excess > 0) {
        real s = solve_rescaling(f, log(strength), excess);
        diameter *= s;
        f = fluid_at(f.eta * s * s * s, f.z * s);
        g = touching(f);
    } else if (repels) {
        g = solve_screening(f, strength);
    }

    /* Each of these is 12 eta times its quantity: Q, Q' and Q'' at contact, and E z^2. */
    z = f.z;
    real density = 12 * f.eta, void_share = 1 - f.eta, product = g * (g + z);
    real slope = hard_slope(f.eta), curvature = hard_curvature(f.eta);
    real value = -2 * g * (f.f0 + f.f1 * g);
    real tail =
        -2 * g * (density * (slope * z + curvature + g * (1 + z / 2) / void_share) - g * z * z);
    real decayed = exp(-z);
    constants[DIAMETER] = diameter;
    constants[DECAY] = z;
    constants[VALUE] = value;
    constants[SLOPE] = density * slope - 2 * product - z * value;
    constants[CURVATURE] = z * z * value + 2 * z * product +
                           density * (curvature + 2 * slope * g + product / void_share);
    constants[TAIL] = tail * (z < 2 ? decayed * third_remainder(z)
                                    : (1 - decayed * (1 + z + z * z / 2)) / (z * z * z));
    constants[TAIL_AT_CONTACT] = tail * decayed;
    return isfinite(constants[CURVATURE] + constants[TAIL]);
}

realv intensity(realv q, global const real *constants) {
    realv k = q * constants[DIAMETER];
    real z = constants[DECAY], value = constants[VALUE], at_contact = constants[TAIL_AT_CONTACT];
    Complex phi[4];
    exponential_remainders(k, phi);
    Complex factor = baxter_core(phi, value, constants[SLOPE], constants[CURVATURE]);
    /* The exponential parts of Q give (re + i im)/(z - i k). */
    realv re = constants[TAIL] - at_contact * phi[3].re + value * phi[0].re;
    realv im = value * phi[0].im - at_contact * phi[3].im, inverse = 1 / (z * z + k * k);
    factor.re -= (re * z - im * k) * inverse;
    factor.im -= (re * k + im * z) * inverse;
    return baxter_structure(factor);
}
