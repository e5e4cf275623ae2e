#include "halo/math/exponentials.cl"

realv intensity(realv q, real gamma, real q_0) {
    realv x = fabs(q / q_0);
    return (1 + gamma / 2) * x * x / (gamma / 2 + raised(x, 2 + gamma));
}
