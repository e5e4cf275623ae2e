/* Clusters whose pair correlation is r^(D - 3) exp(-r/length): J Teixeira, J. Appl. Cryst. 21
 * (1988) 781. A model that includes this has 4 constants. */
#ifndef HALO_FRACTAL
#define HALO_FRACTAL
#include "halo/math/exponentials.cl"

enum { FORWARD, ORDER, QUARTER_SINE, QUARTER_COSINE };

/* forward is the value that the transform is to have at q = 0. */
INLINE bool prepare_cluster(real dimension, real forward, global real *constants) {
    real order = dimension - 1;
    constants[FORWARD] = forward;
    constants[ORDER] = order;
    constants[QUARTER_SINE] = order == 0 ? PI / 2 : sinpi(order / 2) / order;
    constants[QUARTER_COSINE] = cospi(order / 2);
    return true;
}

/* forward sin(n atan x)/(n x (1 + x^2)^(n/2)), where x = q length and n = D - 1. Above x = 1 the
 * angle is measured back from a quarter turn, as the sine tends to 0 there when D is 3. */
INLINE realv cluster_transform(realv x, global const real *constants) {
    real order = constants[ORDER];
    realv tangent = x < 1 ? x : 1 / x, ratio = tangent == 0 ? (realv)1 : atan(tangent) / tangent;
    realv angle = ratio * tangent, near = ratio * sinc(order * angle), c;
    sin_cos(order * angle, &c);
    realv far =
        (constants[QUARTER_SINE] * c - constants[QUARTER_COSINE] * near * tangent) * tangent;
    return constants[FORWARD] * (x < 1 ? near : far) * raised(1 + x * x, -order / 2);
}

/* For a cluster of spheres, whose structure factor is then 1 + cluster_transform. Spheres of no
 * size scatter nothing. */
INLINE bool prepare_aggregate(real radius, real dimension, real length, global real *constants) {
    real neighbours = radius == 0 ? 0 : tgamma(dimension + 1) * pow(length / radius, dimension);
    return prepare_cluster(dimension, neighbours, constants);
}

#endif
