/* Clusters whose pair correlation is r^(D - 3) exp(-r/length): J Teixeira, J. Appl. Cryst. 21
 * (1988) 781. */
#ifndef HALO_FRACTAL
#define HALO_FRACTAL
#include "halo/math/exponentials.cl"

typedef struct {
    real forward;      /* the transform at q = 0 */
    real order;        /* n = D - 1 */
    real sine, cosine; /* sin(n pi/2)/n and cos(n pi/2) */
} Cluster;

INLINE Cluster cluster_of(real dimension, real forward) {
    real n = dimension - 1;
    Cluster cluster = {forward, n, n == 0 ? PI / 2 : sinpi(n / 2) / n, cospi(n / 2)};
    return cluster;
}

/* forward sin(n atan x)/(n x (1 + x^2)^(n/2)), where x = q length. Above x = 1 the angle is
 * measured back from a quarter turn, as the sine tends to 0 there when D is 3. */
INLINE realv cluster_transform(realv x, Cluster cluster) {
    realv tangent = x < 1 ? x : 1 / x, angle = atan(tangent), c;
    realv near = x == 0 ? (realv)1 : angle / tangent * sinc(cluster.order * angle);
    sin_cos(cluster.order * angle, &c);
    realv far = (cluster.sine * c - cluster.cosine * near * tangent) * tangent;
    return cluster.forward * (x < 1 ? near : far) * raised(1 + x * x, -cluster.order / 2);
}

/* The intensity of a cluster of spheres has two terms, each sphere with itself and with the others,
 * and two factors. This one depends on the spheres, whose amplitude is f. */
INLINE void block_terms(realv f, real radius, real dimension, real length, realv *term) {
    term[0] = f * f;
    term[1] = radius == 0 ? (realv)0 : f * f * raised(length / radius, dimension);
}

INLINE void cluster_terms(realv q, real volfraction, real dimension, real length, realv *term) {
    term[0] = R(1e-4) * volfraction;
    term[1] = term[0] * cluster_transform(q * length, cluster_of(dimension, tgamma(dimension + 1)));
}

#endif
