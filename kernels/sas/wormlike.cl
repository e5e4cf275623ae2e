/* A semiflexible chain with excluded volume: method 3 of J S Pedersen and P Schurtenberger,
 * Macromolecules 29 (1996) 7602, as corrected by W-R Chen, P D Butler and L J Magid, Langmuir 22
 * (2006) 6539. It is a coil up to a crossover, and then a rod plus two powers of q that match the
 * coil's value and slope. */
#ifndef HALO_WORMLIKE
#define HALO_WORMLIKE
#include "halo/math/exponentials.cl"

typedef struct {
    real gyration;
    real stiffness;          /* 0 up to four Kuhn lengths, where the coil is plain Gaussian */
    real crossover;          /* in q */
    real rod, first, second; /* the three parts of the form factor there */
} Chain;

INLINE real first_exponent(real stiffness) { return stiffness > 0 ? R(4.12) : R(5.36); }
INLINE real second_exponent(real stiffness) { return stiffness > 0 ? R(4.42) : R(5.62); }

/* Below this q Rg the swollen part would make the coil rise from q to 1.05 q, and is left out. */
#define TURNING R(0.088305524815183821)

/* The coil at x = q Rg, and its derivative by log x in *slope. */
INLINE realv coil_form(realv x, real stiffness, realv *slope) {
    realv u = x * x, mean, gaussian = debye(u, &mean), decay = 1 - u * mean;
    realv gaussian_slope = 4 * (mean - gaussian);
    *slope = gaussian_slope;
    if (stiffness == 0)
        return gaussian;

    const real flory = R(0.585), width = R(0.1477);
    realv y = x < TURNING ? (realv)0 : raised(x, -1 / flory);
    realv swollen = y * (R(1.22) + y * (R(0.4288) - R(1.651) * y));
    realv swollen_slope = y * (R(1.22) + y * (2 * R(0.4288) - 3 * R(1.651) * y)) / -flory;
    realv odds = exp(fmin((x - R(1.523)) * (2 / width), R(80))), share = 1 / (1 + odds);
    *slope = share * gaussian_slope +
             share * odds * (swollen_slope + 2 / width * x * share * (swollen - gaussian)) +
             stiffness * (14 * (decay - mean) + 22 * u * decay);
    return share * (gaussian + odds * swollen) + stiffness * (4 + 7 * mean - 11 * decay);
}

/* Rg^2 of a stiff chain over that of a Gaussian one, for t persistence lengths. */
INLINE real stiff_shrinkage(real t) {
    return t < 1 ? t / 4 * max_lane(decay_series(t, 4))
                 : 1 - 3 / t * (1 - 2 / t * (1 - (1 - exp(-t)) / t));
}

/* Which of the formulas below holds. */
INLINE int chain_formula(real length, real kuhn_length) {
    return (length > 4 * kuhn_length) + (length > 10 * kuhn_length);
}

INLINE Chain chain_of(real length, real kuhn_length) {
    real n = length / kuhn_length, stiffness = 0;
    real swelling = 1 + square(n / R(3.12)) + square(n / R(8.67)) * (n / R(8.67));
    real gyration = sqrt(length * kuhn_length / 6 * exp(R(0.176) / 3 * log(swelling)));
    real crossover = R(3.1) / kuhn_length;
    if (length > 4 * kuhn_length) {
        stiffness = (length > 10 * kuhn_length ? R(3.06) * exp(R(-0.44) * log(n)) : 1) / (15 * n);
    } else {
        gyration *= sqrt(stiff_shrinkage(2 * n));
        crossover = fmax(R(1.9) / gyration, R(3)) / kuhn_length;
    }
    realv slope, value = coil_form(crossover * gyration, stiffness, &slope);
    real rod = length == 0 ? 0 : PI / (crossover * length), excess = max_lane(value) - rod;
    real first = first_exponent(stiffness), second = second_exponent(stiffness);
    real portion = (max_lane(slope) + rod + second * excess) / (second - first);
    Chain chain = {gyration, stiffness, crossover, rod, portion, excess - portion};
    return chain;
}

/* The q of the crossover, and then of the step where the swollen part sets in. */
INLINE real chain_corner(int which, Chain chain) {
    return which == 1                          ? chain.crossover
           : which == 2 && chain.stiffness > 0 ? TURNING / chain.gyration
                                               : 0;
}

/* The form factor, which is 1 at q = 0. */
INLINE realv chain_form(realv q, Chain chain) {
    realv near = 0, far = 0, unused;
    if (any_lane(q <= chain.crossover))
        near = coil_form(q * chain.gyration, chain.stiffness, &unused);
    if (any_lane(q > chain.crossover)) {
        realv ratio = chain.crossover / q, logarithm = log(ratio);
        far = chain.first * exp(first_exponent(chain.stiffness) * logarithm) +
              chain.second * exp(second_exponent(chain.stiffness) * logarithm) + chain.rod * ratio;
    }
    return q <= chain.crossover ? near : far;
}

#endif
