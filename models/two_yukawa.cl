/* The mean spherical approximation for hard spheres with two Yukawa tails (Høye and Blum 1977).
 * With r in diameters and n = 12 eta, Baxter's function times n is, summed over the tails,
 *
 *     outside the core:  Q = sum d exp(-z (r - 1))
 *     inside:            Q' = n (a r + b) - sum d g exp(-z r)
 *
 * where g is n exp(z) times the Laplace transform of r g(r) at z. Each tail gives two equations for
 * its d and g. They have many roots; the physical one is followed from that of hard spheres. */
#include "halo/math/exponentials.cl"
#include "halo/sas/baxter.cl"

typedef JOIN(real, 2) Pair;     /* a value for each tail */
typedef JOIN(real, 4) Unknowns; /* both d, then both g */

typedef struct {
    real eta;
    Pair z, decayed, phi1, phi2, phi3; /* exp(-z), and its remainders as in baxter.cl */
    Pair of_d[2], of_dg[2];            /* the transform of Q at each z, per d and d g of one tail */
} Fluid;

typedef struct {
    real a, b;
    Pair factor; /* 1 less the Laplace transform of Q at z */
    Pair source; /* what g times factor must equal */
} Response;

typedef struct {
    real value, slope, curvature, z[2], at_centre[2], at_contact[2];
} Solution;

/* phi_n(-z), for n = 1 to 3 */
INLINE real decay_remainder(real z, int n) {
    real phi = z < 1 ? max_lane(decay_series(z, 3)) / 6 : exp(-z);
    for (int k = 2; z < 1 && k >= n; k--)
        phi = (k == 2 ? R(0.5) : 1) - z * phi;
    for (int k = 0; z >= 1 && k < n; k++)
        phi = ((k == 2 ? R(0.5) : 1) - phi) / z;
    return phi;
}

INLINE Pair decay_remainders(Pair z, int n) {
    return (Pair)(decay_remainder(z.x, n), decay_remainder(z.y, n));
}

INLINE Fluid fluid_of(real eta, Pair z) {
    Fluid f = {
        eta, z, exp(-z), decay_remainders(z, 1), decay_remainders(z, 2), decay_remainders(z, 3)};
    for (int j = 0; j < 2; j++) {
        real own = j ? z.y : z.x, decayed = j ? f.decayed.y : f.decayed.x;
        f.of_d[j] = f.phi1 + f.decayed / (z + own);
        f.of_dg[j] = (decay_remainders(z + own, 1) - decayed * f.phi1) / own;
    }
    return f;
}

/* It is linear in d, d g and one, so with one = 0 it gives its own derivatives. */
INLINE Response respond(const Fluid *f, Pair d, Pair dg, real one) {
    real eta = f->eta, crowding = 1 / square(1 - eta);
    Pair z = f->z, range = 1 / z, outside = d * z - dg * f->decayed;
    real rest = one - dot(d, 1 + range) - dot(dg, f->phi1 - f->phi2);
    real moment = dot(d, R(0.5) + range * (1 + range)) + dot(dg, f->phi1 / 2 - f->phi2 + f->phi3);
    Response r = {((1 + 2 * eta) * rest + 6 * eta * moment) * crowding,
                  ((1 - 4 * eta) * moment - R(1.5) * eta * rest) * crowding};
    r.factor = one + 12 * eta * ((r.a + r.b) * f->phi2 - r.a * f->phi3) - d.x * f->of_d[0] -
               d.y * f->of_d[1] - dg.x * f->of_dg[0] - dg.y * f->of_dg[1];
    r.source = 12 * eta * range * (r.a * (1 + range) + r.b) + outside.x / (z + z.x) +
               outside.y / (z + z.y);
    return r;
}

/* Gauss-Jordan elimination of the rows m[i], whose last column is the right-hand side. */
INLINE Unknowns solve_linear(real m[4][5]) {
#pragma unroll /* or the compiler of PoCL 6.0 aborts */
    for (int i = 0; i < 4; i++) {
        for (int row = i + 1; row < 4; row++) {
            bool larger = fabs(m[row][i]) > fabs(m[i][i]);
            for (int k = i; k < 5 && larger; k++) {
                real kept = m[i][k];
                m[i][k] = m[row][k];
                m[row][k] = kept;
            }
        }
        for (int k = 4; k >= i; k--)
            m[i][k] /= m[i][i];
        for (int row = 0; row < 4; row++)
            for (int k = 4; k >= i && row != i; k--)
                m[row][k] -= m[row][i] * m[i][k];
    }
    return (Unknowns)(m[0][4], m[1][4], m[2][4], m[3][4]);
}

INLINE void set_column(real m[4][5], int k, Pair upper, Pair lower) {
    m[0][k] = upper.x;
    m[1][k] = upper.y;
    m[2][k] = lower.x;
    m[3][k] = lower.y;
}

/* The physical factor has no zero at Re s >= 0, so it is positive at each z, and at 0 where it is
 * a. */
INLINE bool is_physical(Response r) { return r.a > 0 && r.factor.x > 0 && r.factor.y > 0; }

/* Newton's method for tails of strength k. It gives up unless it converges fast, as it could
 * otherwise land on another root. */
INLINE bool correct(const Fluid *f, Pair k, Unknowns *x) {
    real allowed = 1;
    for (int i = 0; i < 8; i++) {
        Pair d = x->lo, g = x->hi;
        Response r = respond(f, d, d * g, 1);
        real m[4][5];
        for (int j = 0; j < 4; j++) {
            Unknowns unit = (Unknowns)(j == 0, j == 1, j == 2, j == 3);
            Response by = respond(f, unit.lo, unit.lo * g + d * unit.hi, 0);
            set_column(m, j, unit.lo * r.factor + d * by.factor,
                       unit.hi * r.factor + g * by.factor - by.source);
        }
        set_column(m, 4, d * r.factor + 12 * f->eta * k / f->z, g * r.factor - r.source);
        Unknowns step = solve_linear(m);
        *x -= step;
        /* The step is measured by what it does to a and the factors. */
        Response next = respond(f, x->lo, x->lo * x->hi, 1);
        Pair change = fabs(next.factor / r.factor - 1);
        real size = change.x + change.y + fabs(next.a - r.a) / (1 + fabs(r.a));
        if (!(size < allowed && is_physical(next)))
            return false;
        if (size < R(1e-6))
            return true;
        allowed = size / 2;
    }
    return false;
}

/* Takes the root *x from the strengths `from` to `to`, in steps that adapt. */
INLINE bool follow(const Fluid *f, Pair from, Pair to, Unknowns *x) {
    real done = 0, step = 1;
    Unknowns speed = 0;
    for (int i = 0; i < 400 && done < 1; i++) {
        real next = fmin(done + step, R(1));
        Unknowns trial = *x + (next - done) * speed;
        if (next > done && correct(f, from + next * (to - from), &trial)) {
            speed = (trial - *x) / (next - done);
            *x = trial;
            done = next;
            step *= 2;
        } else {
            step = (next - done) / 4;
        }
    }
    return done == 1;
}

bool valid(real volfraction) { return volfraction >= 0 && volfraction < 1; }

real extent(real radius_effective) { return 4 * radius_effective; }

bool prepare(real volfraction, real k1, real k2, real z1, real z2, global real *constants) {
    Pair k = (Pair)(k1, k2), z = fmax((Pair)(z1, z2), R(0.01));
    k = fabs(k) >= R(1e-4) ? k : k < 0 ? (Pair)R(-1e-4) : (Pair)R(1e-4);
    if (fabs(z.x - z.y) < R(0.01))
        z = z.x >= z.y ? (Pair)(z.y + R(0.01), z.y) : (Pair)(z.x, z.x + R(0.01));

    /* Repulsion first: the attraction then meets a spinodal only if the end lies beyond one. */
    Fluid f = fluid_of(volfraction, z);
    Response r = respond(&f, 0, 0, 1);
    Unknowns x = (Unknowns)((Pair)0, r.source / r.factor);
    Pair strengths[3] = {(Pair)0, fmax(k, R(0)), k};
    for (int leg = 0; leg < 2; leg++)
        if (!follow(&f, strengths[leg], strengths[leg + 1], &x))
            return false;

    r = respond(&f, x.lo, x.lo * x.hi, 1);
    Pair at_centre = x.lo * x.hi / z, at_contact = x.lo - at_centre * f.decayed;
    Solution solution = {at_contact.x + at_contact.y, 12 * volfraction * (r.a + r.b),
                         12 * volfraction * r.a,      {z.x, z.y},
                         {at_centre.x, at_centre.y},  {at_contact.x, at_contact.y}};
    *(global Solution *)constants = solution;
    return true;
}

realv intensity(realv q, real radius_effective, global const real *constants) {
    global const Solution *s = (global const Solution *)constants;
    realv k = 2 * radius_effective * q;
    Complex phi[4];
    exponential_remainders(k, phi);
    Complex factor = baxter_core(phi, s->value, s->slope, s->curvature);
    for (int j = 0; j < 2; j++) { /* the exponentials of a tail give (re + i im)/(z - i k) */
        realv re = s->at_centre[j] + s->at_contact[j] * phi[0].re,
              im = s->at_contact[j] * phi[0].im;
        realv inverse = 1 / (square(s->z[j]) + k * k);
        factor.re -= (re * s->z[j] - im * k) * inverse;
        factor.im -= (re * k + im * s->z[j]) * inverse;
    }
    return baxter_structure(factor);
}
