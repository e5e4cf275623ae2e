/* Complex numbers, by lane. Nothing guards against overflow in a squared modulus. */
#ifndef HALO_COMPLEX
#define HALO_COMPLEX
#include "halo/math/trig.cl"

typedef struct {
    realv re, im;
} Complex;

INLINE Complex complex_of(realv re, realv im) {
    Complex z = {re, im};
    return z;
}

#define either(test, a, b) complex_of((test) ? (a).re : (b).re, (test) ? (a).im : (b).im)

/* exp(i x) */
INLINE Complex phasor(realv x) {
    Complex z;
    z.im = sin_cos(x, &z.re);
    return z;
}

INLINE realv norm(Complex z) { return z.re * z.re + z.im * z.im; }

INLINE Complex plus(Complex a, Complex b) { return complex_of(a.re + b.re, a.im + b.im); }

INLINE Complex minus(Complex a, Complex b) { return complex_of(a.re - b.re, a.im - b.im); }

INLINE Complex scaled(Complex z, realv by) { return complex_of(z.re * by, z.im * by); }

INLINE Complex times(Complex a, Complex b) {
    return complex_of(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

INLINE Complex reciprocal(Complex z) { return scaled(complex_of(z.re, -z.im), 1 / norm(z)); }

/* The root whose real part is not negative, for z other than 0. Each part keeps its own digits. */
INLINE Complex complex_root(Complex z) {
    realv large = sqrt((sqrt(norm(z)) + fabs(z.re)) / 2), small = z.im / (2 * large);
    return complex_of(z.re < 0 ? fabs(small) : large, z.re < 0 ? copysign(large, z.im) : small);
}

#endif
