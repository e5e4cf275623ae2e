#include "halo/math/exponentials.cl"

real feature_q(real crossover) { return crossover; }

realv intensity(realv q, real coefficent_1, real crossover, real power_1, real power_2) {
    realv bend = q > crossover ? raised(crossover / q, power_2 - power_1) : (realv)1;
    return coefficent_1 * raised(q, -power_1) * bend;
}
