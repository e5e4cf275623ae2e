/* Interference within a row of n equal objects, in which objects k apart are correlated by z^k. */
#ifndef HALO_ROWS
#define HALO_ROWS
#include "halo/math/complex.cl"

typedef struct {
    Complex power; /* z^n */
    Complex first; /* the sum of z^k over 0 <= k < n: the first object with each one */
    Complex pairs; /* the sum of (n - k) z^k: each object with itself and with those after it */
} Row;

/* a b + c */
INLINE Complex multiply_add(Complex a, Complex b, Complex c) {
    Complex sum = {a.re * b.re - a.im * b.im + c.re, a.re * b.im + a.im * b.re + c.im};
    return sum;
}

/* The row of m + n objects, from a head of m and a tail of n. */
INLINE Row join_rows(Row head, Row tail, uint n) {
    Complex zero = {0, 0};
    Complex pairs = {head.pairs.re + (real)n * head.first.re,
                     head.pairs.im + (real)n * head.first.im};
    Row row = {multiply_add(head.power, tail.power, zero),
               multiply_add(head.power, tail.first, head.first),
               multiply_add(head.power, tail.pairs, pairs)};
    return row;
}

/* By doubling, in log n steps. The closed forms divide by 1 - z, which is 0 at every peak. */
INLINE Row row_of(uint n, Complex z) {
    Row row = {{1, 0}, {0, 0}, {0, 0}}, one = {z, {1, 0}, {1, 0}};
    if (n == 0)
        return row;
    row = one;
    for (int bit = 30 - (int)clz(n); bit >= 0; bit--) {
        row = join_rows(row, row, n >> (bit + 1));
        if (n >> bit & 1)
            row = join_rows(row, one, 1);
    }
    return row;
}

/* The pairs of a row that is one object longer. */
INLINE realv longer_pairs(Row row) { return row.pairs.re + row.first.re + row.power.re; }

#endif
