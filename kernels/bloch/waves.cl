/* Bloch waves by a Chebyshev series, and its gradient by running it backwards.
 *
 * With B = gain (A - centre), whose spectrum lies about [-1, 1], one step through the crystal is
 *
 *     v[0] = start,  v[1] = B v[0],  v[k] = 2 B v[k-1] - v[k-2],
 *     psi = sum of c[k] v[k] over even k + i (sum of c[k] v[k] over odd k),
 *
 * but for a phase that no intensity shows. The host gives the real c[k] (chebyshev.c). All that a
 * pass needs is in scratch memory, so that it can be split into launches over any range of terms.
 */
#include "halo/bloch/wave.cl"
#if TEAM > 1
#include "halo/bloch/team.cl"
#else
#include "halo/bloch/core.cl"
#endif

/* Work-group g takes tile first + g. The range of terms, least to most, includes both its ends. */
#define PARAMETERS                                                                                 \
    global const TilePlan *plan, global const realv *data, global const uint *indices,             \
        global real *couplings, global real *scratch, global real *results, uint passes,           \
        uint first, uint end, uint step, uint least, uint most
#define KERNEL(name) kernel __attribute__((reqd_work_group_size(TEAM, 1, 1))) void name(PARAMETERS)

#if TEAM > 1
#define PASS(name) KERNEL(name)
#define SHARED local
#else
#define PASS(name) INLINE void name(PARAMETERS)
#define SHARED private
#endif

INLINE global const realv *data_of(const Slot *slot, global const realv *data, int section) {
    return data + (section * slot->plan->section + slot->tile.data) / LANES;
}

INLINE global realv *result_of(const Slot *slot, global real *results, ulong which) {
    return (global realv *)(results + which + slot->tile.data);
}

/* Makes U, and its transpose, for the tile `first`. Any number of work-groups share the work. */
KERNEL(expand) {
    Tile tile = tile_of(plan, first);
    uint rows = tile.rows, beams = tile.beams, size = rows * rows;
    global real *to = couplings + tile.couplings;
    for (uint i = get_global_id(0); i < size; i += get_global_size(0)) {
        uint r = i / rows, c = i % rows;
        uint j = r < beams && c < beams ? indices[tile.index + r * beams + c] : 0;
        global const real *u = table_of(plan) + STATE_U + 2 * j;
        UNROLL for (int p = 0; p < PLANES; p++) {
            real value = p < 2 ? u[p] : u[0] + u[1];
            to[p * size + packed(rows, r, c)] = value;
            if (plan->backward)
                to[(PLANES + p) * size + packed(rows, c, r)] = value;
        }
    }
}

/* What B needs beside a product with U. */
typedef struct {
    global const realv *diagonal;
    realv centre, gain;
} Scaling;

INLINE Scaling scaling_of(const Slot *slot, global const realv *data) {
    global const real *values = slot->table + slot->tile.scaling;
    Scaling scaling = {data_of(slot, data, DATA_DIAGONAL), my_tilts(values),
                       my_tilts(values + WIDTH)};
    return scaling;
}

/* Cell i of factor B x - other, given the product U x. */
INLINE wave recur(const Slot *slot, const Scaling *b, uint i, real factor, global const realv *x,
                  global const realv *product, wave other) {
    wave sum = plus(get_product(slot, product, i), b->diagonal[i] - b->centre, get(slot, x, i));
    return plus(scaled(R(-1), other), factor * b->gain, sum);
}

INLINE wave get_psi(const Slot *slot, uint i) {
    return joined(get(slot, wave_at(slot, WAVE_PART), i),
                  get(slot, wave_at(slot, WAVE_PART + 1), i));
}

PASS(forward) {
    Slot slot = open_slot(plan, couplings, scratch, first);
    Scaling b = scaling_of(&slot, data);
    global const real *series = slot.table + slot.tile.series;
    global realv *product = wave_at(&slot, WAVE_PRODUCT);
    if (least == 0) {
        FOR_CELLS(i, slot) {
            wave v = step > 0 ? get(&slot, wave_at(&slot, WAVE_START + step), i)
                              : make_wave(R(i / ACROSS == plan->incident), R(0));
            put(&slot, term_at(&slot, 0), i, v);
            put(&slot, wave_at(&slot, WAVE_PART), i, scaled(series[0], v));
            put(&slot, wave_at(&slot, WAVE_PART + 1), i, no_wave());
        }
    }
    team_barrier();
    uint last = min(most, (uint)slot.tile.terms);
    for (uint k = max(least, 1u); k <= last; k++) {
        global realv *next = term_at(&slot, k), *part = wave_at(&slot, WAVE_PART + k % 2);
        global const realv *x = term_at(&slot, k - 1), *before = term_at(&slot, max(k, 2u) - 2);
        real c = series[k];
        multiply(&slot, product, slot.couplings, x, k, next);
        team_barrier();
        FOR_CELLS(i, slot) {
            wave other = scaled(R(k > 1), get(&slot, before, i)), sum = get(&slot, part, i);
            wave v = recur(&slot, &b, i, k > 1 ? 2 : 1, x, product, other);
            put(&slot, next, i, v);
            put_briefly(&slot, part, i, plus(sum, c, v));
        }
        team_barrier();
    }
    if (COMPLEX && step + 1 < plan->steps && last == slot.tile.terms)
        FOR_CELLS(i, slot) put(&slot, wave_at(&slot, WAVE_START + step + 1), i, get_psi(&slot, i));
}

/* The misfit changes by Re(z . dpsi). */
INLINE void put_seeds(const Slot *slot, uint i, wave z) {
    put(slot, wave_at(slot, WAVE_SEED), i, z);
    put(slot, wave_at(slot, WAVE_SEED + 1), i, times_i(z));
}

/* Sums x over the work-items that have the same tilts. */
INLINE void store_total(global realv *to, realv x, SHARED realv *shares) {
    uint me = get_local_id(0);
    shares[me] = x;
    team_barrier();
    if (me < ACROSS) {
        for (uint other = me + ACROSS; other < TEAM; other += ACROSS)
            x += shares[other];
        to[me] = x;
    }
    team_barrier();
}

/* Compares the last step's waves with what was observed, and prepares the backward pass. */
PASS(compare) {
    SHARED realv shares[TEAM];
    Slot slot = open_slot(plan, couplings, scratch, first);
    real scale = slot.table[STATE_SCALE], offset = slot.table[STATE_OFFSET];
    for (uint part = 0; part < 2 * plan->want_t; part++) {
        global realv *sum = wave_at(&slot, WAVE_PART + part);
        if (PLANES == 3) /* it was put briefly */
            FOR_CELLS(i, slot) put(&slot, sum, i, get(&slot, sum, i));
        multiply(&slot, wave_at(&slot, WAVE_PRODUCT + part), slot.couplings, sum, part,
                 wave_at(&slot, WAVE_SEED + part));
    }
    team_barrier();
    realv total[TOTALS] = {R(0), R(0), R(0), R(0), R(0)};
    FOR_CELLS(i, slot) {
        wave psi = get_psi(&slot, i);
        realv intensity = psi.re * psi.re + psi.im * psi.im;
        realv observed = data_of(&slot, data, DATA_OBSERVED)[i];
        realv weight = data_of(&slot, data, DATA_WEIGHT)[i];
        if (plan->has_zigmoid)
            weight /= 1 + exp(4 * PI * slot.table[STATE_ZIGMOID] * observed);
        realv e = weight * (observed - scale * intensity - offset), slope = -2 * weight * e;
        wave z = scaled(2 * scale * slope, make_wave(psi.re, -psi.im));
        total[TOTAL_SQUARE] += e * e;
        total[TOTAL_ABSOLUTE] += e < 0 ? -e : e;
        total[TOTAL_SCALE] += slope * intensity;
        total[TOTAL_OFFSET] += slope;
        if (plan->want_t) { /* dpsi/dt = i A psi, in which the diagonal only turns phases */
            wave u_psi = joined(get_product(&slot, wave_at(&slot, WAVE_PRODUCT), i),
                                get_product(&slot, wave_at(&slot, WAVE_PRODUCT + 1), i));
            total[TOTAL_T] += real_product(z, times_i(u_psi));
        }
        put_seeds(&slot, i, z);
        if (plan->intensities)
            result_of(&slot, results, plan->intensities)[i] = intensity;
        if (plan->by_diagonal)
            result_of(&slot, results, plan->by_diagonal)[i] = 0;
    }
    if (plan->by_u)
        for (uint i = get_local_id(0); i < PLANES * slot.rows * whole_rows(slot.rows) / LANES;
             i += TEAM)
            ((global realv *)slot.matrix)[i] = 0;
    global realv *totals = (global realv *)results + (first + get_group_id(0)) * TOTALS * ACROSS;
    for (int j = 0; j < TOTALS; j++)
        store_total(totals + j * ACROSS, total[j], shares);
}

/* The derivative by v[k] is w[k] = c[k] seed + 2 B' w[k+1] - w[k+2], and that by B[r][c] is the sum
 * of 2 w[k][r] v[k-1][c]; where v[1] is made, each 2 is 1. w[0] seeds the step before.
 *
 * The ring holds the last terms of the forward pass. Earlier ones come from running the recurrence
 * in reverse, which is as stable, and costs one more product. */
PASS(backward) {
    Slot slot = open_slot(plan, couplings, scratch, first);
    Scaling b = scaling_of(&slot, data);
    global realv *product = wave_at(&slot, WAVE_PRODUCT), *again = wave_at(&slot, WAVE_PRODUCT + 1);
    global realv *by_diagonal =
        plan->by_diagonal ? result_of(&slot, results, plan->by_diagonal) : 0;
    int terms = slot.tile.terms, ring = plan->ring;
    bool by_u = plan->by_u;
    for (int k = min((int)most, terms); k >= max((int)least, step > 0 ? 0 : 1); k--) {
        global realv *adjoint = wave_at(&slot, WAVE_ADJOINT + k % 2);
        global const realv *x = wave_at(&slot, WAVE_ADJOINT + (k + 1) % 2);
        global const realv *seed = wave_at(&slot, WAVE_SEED + k % 2);
        global realv *term = term_at(&slot, max(k, 1) - 1);
        real c = slot.table[slot.tile.series + k];
        bool lost = k > 0 && k - 1 + ring <= terms;
        if (k < terms)
            multiply(&slot, product, slot.transposed, x, k, term);
        if (lost)
            multiply(&slot, again, slot.couplings, term_at(&slot, k), k, term);
        team_barrier();
        FOR_CELLS(i, slot) {
            wave w = k + 2 <= terms ? get(&slot, adjoint, i) : no_wave();
            w = k < terms ? recur(&slot, &b, i, k > 0 ? 2 : 1, x, product, w) : w;
            w = plus(w, c, get(&slot, seed, i));
            if (k == 0) {
                put_seeds(&slot, i, w);
                continue;
            }
            put(&slot, adjoint, i, w);
            if (lost)
                put(&slot, term, i,
                    recur(&slot, &b, i, 2, term_at(&slot, k), again,
                          get(&slot, term_at(&slot, k + 1), i)));
            w = scaled((k > 1 ? 2 : 1) * b.gain, w);
            if (by_diagonal)
                by_diagonal[i] += real_product(w, get(&slot, term, i));
            if (by_u)
                keep_in_chunk(&slot, (k - 1) % CHUNK, i, w);
        }
        team_barrier();
        if (by_u && k > 0 && (k - 1) % CHUNK == 0) /* the ring is whole chunks */
            add_outer_products(&slot, term, min(CHUNK, terms - k + 1));
    }
}

/* Adds the derivatives by the entries of A to the slot's, by the structure factors that they hold.
 */
PASS(fold) {
    Slot slot = open_slot(plan, couplings, scratch, first);
    global const uint *runs = indices + slot.tile.index + slot.tile.beams * slot.tile.beams;
    global const uint *entries = runs + 2 * slot.tile.runs + 1;
    global real *by_u = results + plan->by_u_and_slot + get_group_id(0) * 2 * plan->factors;
    uint size = slot.rows * whole_rows(slot.rows);
    for (uint run = get_local_id(0); run < slot.tile.runs; run += TEAM) {
        real sum[3] = {0, 0, 0};
        for (uint e = runs[2 * run]; e < runs[2 * run + 2]; e++) {
            uint at = summed(slot.rows, entries[e] >> 16, entries[e] & 0xffff);
            UNROLL for (int p = 0; p < PLANES; p++) sum[p] += slot.matrix[p * size + at];
        }
        global real *to = by_u + 2 * (runs[2 * run + 1] - 1);
        to[0] += PLANES == 3 ? sum[0] - sum[1] : sum[0];
        to[1] -= PLANES == 3 ? sum[2] - sum[0] - sum[1] : sum[1];
    }
}

#if TEAM == 1
/* Waking a CPU's threads can take as long as a pass. So there one launch may make several, each
 * named by a bit, for round after round of tiles up to end. */
KERNEL(rounds) {
#define CALL(name, pass)                                                                           \
    if (passes & 1 << pass)                                                                        \
    name(plan, data, indices, couplings, scratch, results, passes, first, end, step, least, most)
    for (; first + get_group_id(0) < end; first += get_num_groups(0)) {
        CALL(forward, PASS_FORWARD);
        CALL(compare, PASS_COMPARE);
        CALL(backward, PASS_BACKWARD);
        CALL(fold, PASS_FOLD);
    }
}
#endif

/* Sums the derivatives by u over the slots. Any number of work-groups share the work. */
KERNEL(gather) {
    size_t count = 2 * plan->factors, slots = plan->slots;
    global const real *from = results + plan->by_u_and_slot;
    for (size_t j = get_global_id(0); j < count; j += get_global_size(0)) {
        real sum = 0;
        for (size_t s = 0; s < slots; s++)
            sum += from[s * count + j];
        results[plan->by_u + j] = sum;
    }
}
