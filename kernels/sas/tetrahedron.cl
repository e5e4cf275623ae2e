/* A regular tetrahedron, with a share t of each edge cut off at every corner.
 *
 * Its corners are (1, 1, 1), (1, -1, -1), (-1, 1, -1) and (-1, -1, 1), times radius/sqrt(3). Then
 * |F|^2 has all the mirrors of a cube, and q can be folded to a >= b >= c >= 0 in those units. */
#ifndef HALO_TETRAHEDRON
#define HALO_TETRAHEDRON
#include "halo/math/complex.cl"

INLINE real tetrahedron_volume(real radius) {
    return 8 / (9 * sqrt(R(3))) * radius * radius * radius;
}

INLINE real tetrahedron_edge(real radius) { return sqrt(R(8) / 3) * radius; }

/* F/V is the third divided difference of exp(i x) over the phases of the corners. They are in
 * order, so the only small divisor is a - c, near a threefold axis. */
INLINE Complex tetrahedron_form(realv a, realv b, realv c) {
    Complex turn = phasor(a), high = scaled(turn, sinc(b + c));
    Complex middle = scaled(phasor(-c), sinc(a - b));
    Complex low = scaled(complex_of(turn.re, -turn.im), sinc(b - c));
    Complex difference =
        minus(scaled(minus(middle, low), a + c), scaled(minus(high, middle), a - c));
    return scaled(difference, R(1.5) / ((a + b) * (a + c) * (a - c)));
}

/* 1e-4 |F|^2. Guinier's law serves below q radius = 0.01, where the differences cancel, and a is
 * kept off the axis by 1e-8. Relative error of the mean over directions: 1e-10. */
INLINE realv tetrahedron_intensity(realv qa, realv qb, realv qc, real radius, real t,
                                   realv contrast) {
    real unit = radius / sqrt(R(3)), cut = t * t * t, left = 1 - 4 * cut;
    realv x = fabs(qa) * unit, y = fabs(qb) * unit, z = fabs(qc) * unit;
    realv larger = x > y ? x : y, smaller = x > y ? y : x, c = smaller > z ? z : smaller;
    realv a = larger > z ? larger : z, b = larger > z ? (smaller > z ? smaller : z) : larger;
    a = a - c > R(1e-8) * c ? a : c + R(1e-8) * c;
    Complex form = tetrahedron_form(a, b, c);
    if (cut > R(1e-18)) { /* the corners are tetrahedra too */
        Complex u = phasor((1 - t) * a), v = phasor((1 - t) * b), w = phasor((1 - t) * c);
        Complex corners = complex_of(u.re * v.re * w.re, -u.im * v.im * w.im);
        form = minus(form, scaled(times(tetrahedron_form(t * a, t * b, t * c), corners), 4 * cut));
    }
    real gyration = (R(0.2) - 4 * cut * (t * t / 5 + square(1 - t))) / left; /* Rg^2/radius^2 */
    realv near = x * x + y * y + z * z, forward = R(0.01) * contrast * tetrahedron_volume(radius);
    return forward * forward *
           (near < R(1e-4) / 3 ? square(left) * (1 - gyration * near) : norm(form));
}

#endif
