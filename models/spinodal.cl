#include "halo/math/exponentials.cl"

real feature_q(real q_0) { return fabs(q_0); }

real feature_width(real q_0, real gamma) { return q_0 / (2 + fabs(gamma)); }

realv intensity(realv q, real gamma, real q_0) {
    realv x = fabs(q / q_0);
    return (1 + gamma / 2) * x * x / (gamma / 2 + raised(x, 2 + gamma));
}
