/* With D as the matrix, I is c' (1 + G K)^-1 G c, where c and K are taken against D, and G is the
 * ideal response S0 made incompressible: S0 - S0 1 1' S0/(1' S0 1). No matrix that is singular at
 * low q, or for an absent component, is inverted. */
#include "halo/math/exponentials.cl"

#define EACH(i, end) _Pragma("unroll") for (int i = 0; i < (end); i++)

INLINE int first_present(int case_num) { return case_num < 2 ? 2 : case_num < 5 ? 1 : 0; }

/* Whether components i <= j are blocks of one chain. Bit k of a case joins k to k + 1. */
INLINE bool joined(int case_num, int i, int j) {
    const int links[] = {0, 4, 0, 4, 6, 0, 4, 6, 5, 7}, needed = (1 << j) - (1 << i);
    return (links[case_num] & needed) == needed;
}

INLINE real fraction_of(int i, int case_num, const real *Phi) {
    real rest = 1;
    for (int k = first_present(case_num); k < 3; k++)
        rest -= Phi[k];
    return i < first_present(case_num) ? 0 : i < 3 ? Phi[i] : rest;
}

/* Fractions that sum to 1 may round to just over it. */
bool valid(int case_num, const real *Phi) { return fraction_of(3, case_num, Phi) > R(-1e-15); }

/* (1 + a)(1 + b) - 1 */
INLINE realv compound(realv a, realv b) { return a + b + a * b; }

/* S0, less its value at q = 0 within the chain of D. That part would cancel from G. */
INLINE void ideal_response(realv S[4][4], realv q, int case_num, const real *g, const real *N,
                           const real *b) {
    realv within[4], to_end[4], across[4]; /* each less 1 */
    EACH(i, 4) {
        realv x = N[i] * square(b[i]) / 6 * q * q, unused, whole = debye(x, &unused);
        within[i] = x < 1 ? -x / 3 * decay_series(x, 3) : whole - 1;
        to_end[i] = -x / 2 * whole;
        across[i] = x * (-1 - to_end[i]);
    }
    EACH(i, 4) {
        realv path = to_end[i];
        EACH(j, 4) {
            if (j < i)
                continue;
            realv change = j == i ? within[i] : compound(path, to_end[j]);
            path = j == i ? path : compound(path, across[j]);
            real weight = joined(case_num, i, j) ? g[i] * g[j] : 0;
            S[i][j] = S[j][i] = weight * (change + (joined(case_num, i, 3) ? 0 : 1));
        }
    }
}

/* chain is g within the chain of D, and 0 outside it. */
INLINE void make_incompressible(realv S[4][4], const real *chain) {
    real sum = chain[0] + chain[1] + chain[2] + chain[3], share[3];
    realv row[4], total = 0;
    EACH(i, 4) total += row[i] = S[i][0] + S[i][1] + S[i][2] + S[i][3];
    EACH(i, 3) share[i] = sum > 0 ? chain[i] / sum : 0;
    realv inverse = 1 / (total + square(sum));
    EACH(i, 3) EACH(j, 3) {
        realv left = row[i] - share[i] * total, right = row[j] - share[j] * total;
        S[i][j] -= share[i] * right + share[j] * row[i] + left * right * inverse;
    }
}

/* c' M^-1 y, by Cramer's rule. */
INLINE realv solve_between(const real *c, realv M[3][3], const realv *y) {
    realv sum = 0, determinant = 0;
    EACH(i, 3) EACH(j, 3) {
        int k = (i + 1) % 3, l = (i + 2) % 3, m = (j + 1) % 3, n = (j + 2) % 3;
        realv cofactor = M[k][m] * M[l][n] - M[k][n] * M[l][m];
        sum += c[j] * cofactor * y[i];
        determinant += i == 0 ? M[i][j] * cofactor : 0;
    }
    return sum / determinant;
}

realv intensity(realv q, int case_num, const real *N, const real *Phi, const real *v, const real *L,
                const real *b, real K12, real K13, real K14, real K23, real K24, real K34) {
    const real K[3][4] = {{0, K12, K13, K14}, {K12, 0, K23, K24}, {K13, K23, 0, K34}};
    real g[4], chain[4], c[4];
    EACH(i, 4) {
        real fraction = fraction_of(i, case_num, Phi);
        g[i] = sqrt(N[i] * (i == 3 ? fmax(fraction, R(0)) : fraction) * v[i]);
        chain[i] = joined(case_num, i, 3) ? g[i] : 0;
        c[i] = i < first_present(case_num) ? 0 : L[i] / v[i] - L[3] / v[3];
    }
    realv G[4][4], M[3][3], y[3];
    ideal_response(G, q, case_num, g, N, b);
    make_incompressible(G, chain);
    EACH(i, 3) {
        y[i] = G[i][0] * c[0] + G[i][1] * c[1] + G[i][2] * c[2];
        EACH(j, 3) {
            M[i][j] = i == j;
            EACH(k, 3) M[i][j] += G[i][k] * (K[k][j] - K[k][3] - K[j][3]);
        }
    }
    return R(6.022045e-3) * solve_between(c, M, y);
}
