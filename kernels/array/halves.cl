/* Between the half spectrum X of real rows of 2h values, and the transform Z of the same as h
 * complex ones. With Z' the conjugate of Z at the opposite frequency on every axis,
 * 2 X[k] = (Z + Z') - i turns[k] (Z - Z'). n is h, the sizes of the two axes before, and the length
 * of a stretch.
 */
#define real2 JOIN(real, 2)
#define CONJUGATE(z) ((z) * (real2)(1, -1))

kernel void turn(global real2 *turns, ulong h) {
    ulong k = get_global_id(0);
    if (k <= h)
        turns[k] = (real2)(cospi((real)k / h), -sinpi((real)k / h));
}

/* A group's stretch of one row, along which each work-item takes every TEAM-th. */
typedef struct {
    ulong row, opposite, first, end;
} Stretch;

INLINE Stretch stretch_of(ulong4 n, ulong length) {
    ulong run = n.w, parts = n.x / run + 1, row = get_group_id(0) / parts,
          first = get_group_id(0) % parts * run;
    ulong y = row % n.y, z = row / n.y % n.z;
    ulong opposite = row - y - z * n.y + (y ? n.y - y : 0) + (z ? n.z - z : 0) * n.y;
    return (Stretch){row, opposite, first + get_local_id(0), min(first + run, length)};
}

INLINE real2 butterfly(real2 a, real2 b, real2 turn) {
    real2 odd = a - b;
    return a + b + (real2)(turn.x * odd.y + turn.y * odd.x, turn.y * odd.y - turn.x * odd.x);
}

kernel void untangle(global const real2 *z, global real2 *x, global const real2 *turns, ulong4 n) {
    ulong h = n.x;
    Stretch s = stretch_of(n, h + 1);
    for (ulong k = s.first; k < s.end; k += TEAM) {
        ulong own = k < h ? k : 0;
        real2 other = CONJUGATE(z[s.opposite * h + (own ? h - own : 0)]);
        x[s.row * (h + 1) + k] = butterfly(z[s.row * h + own], other, turns[k]) * R(0.5f);
    }
}

/* Gives Z at the opposite frequency, over its count, so that the forward transform inverts it. Of
 * the first and last columns only the part counts that real values can have. */
kernel void tangle(global const real2 *x, global real2 *z, global const real2 *turns, ulong4 n) {
    ulong h = n.x;
    Stretch s = stretch_of(n, h);
    real scale = R(0.5f) / (h * n.y * n.z);
    global const real2 *own = x + s.row * (h + 1), *other = x + s.opposite * (h + 1);
    for (ulong k = s.first; k < s.end; k += TEAM) {
        real2 a = own[k], b = CONJUGATE(other[h - k]);
        if (k == 0)
            a = (a + CONJUGATE(other[0])) * R(0.5f), b = (b + own[h]) * R(0.5f);
        z[s.opposite * h + (k ? h - k : 0)] = butterfly(a, b, -CONJUGATE(turns[k])) * scale;
    }
}
