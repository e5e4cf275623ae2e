/* The means of F^2 and F for one outer row and one direction of q.
 *
 * F = sum over k of the product over factors f of term k of f. Factors share no size but those of
 * the outer row, so <F^2> = sum over k, l of the product over f of <term k * term l>: the factors'
 * meshes add, where the plain sum multiplies them. A model that does not separate is one factor.
 * An intensity is such a sum itself, and needs no pairs.
 *
 * Each spin channel of a MAGNETIC program has its own SLDs, and so its own Moments. */
#define PAIRS (TERMS * (TERMS + 1) / 2)
#define CHANNELS (MAGNETIC ? MOST_CHANNELS : 1)

typedef struct {
    realv pair[PAIRS], term[TERMS];
} Moments;

/* What stays the same for one vector of points. */
typedef struct {
    global const real *table, *constants;
    global const Set *set;
    global const Mesh *mesh;
    Rules rules;
    real cutoff, extent, width, inner_extent, sharpness;
    bool one_row; /* no factor has a mesh of its own */
    realv *sld;   /* SLDS for each channel, at the points in hand */
} Work;

#if MAGNETIC
#define EACH_CHANNEL(c, count) _Pragma("nounroll") for (uint c = 0; c < (count); c++)
#else
#define EACH_CHANNEL(c, count) for (uint c = 0; c < 1; c++)
#endif

#define EACH_MOMENT(statement_for_pairs, statement_for_terms)                                      \
    _Pragma("unroll") for (int k = 0; k < PAIRS; k++) { statement_for_pairs; }                     \
    _Pragma("unroll") for (int k = 0; k < TERMS; k++) { statement_for_terms; }

INLINE Moments moments_of(real value) {
    Moments m;
    EACH_MOMENT(m.pair[k] = value, m.term[k] = value)
    return m;
}

INLINE void multiply(Moments *m, const Moments *by){
    EACH_MOMENT(m->pair[k] *= by->pair[k], m->term[k] *= by->term[k])}

INLINE void add_terms(Moments *m, real weight, const realv *term) {
#pragma unroll
    for (int k = 0, pair = 0; k < TERMS; k++) {
        realv weighted = weight * term[k];
        m->term[k] += weighted;
#pragma unroll
        for (int l = 0; l <= k; l++)
            m->pair[pair++] += weighted * term[l];
    }
}

/* Multiplies each channel's m by the moments of each factor whose bit is set in which. A factor
 * with no SLD serves every channel. For the others the channels are the innermost loop, so that the
 * compiler can lift the geometry out of it. */
INLINE void multiply_factors(Moments *m, uint which, const Work *work, real *p, Vector *at,
                             global const real *constants) {
#pragma unroll
    for (int f = 0; f < FACTORS; f++) {
        if (!(which >> f & 1))
            continue;
        uint channels = SLD_FACTORS >> f & 1 ? work->set->channel_count : 1;
        Moments sum[CHANNELS];
        EACH_CHANNEL(c, channels) { sum[c] = moments_of(0); }
        uint count = SEPARABLE ? work->mesh->factor_count[f] : 0, row = 0;
        do {
            real weight = count ? load_factor(f, p, work->table + work->mesh->factor[f], row) : 1;
            if (f == VALID_FACTOR && !call_valid(p))
                continue;
            EACH_CHANNEL(c, channels) {
                realv term[TERMS];
                at->sld = work->sld + c * SLDS;
                call_factor(f, p, at, work->rules, constants, term);
                add_terms(&sum[c], weight, term);
            }
        } while (++row < count);
        EACH_CHANNEL(c, work->set->channel_count) {
            multiply(&m[c], &sum[SLD_FACTORS >> f & 1 ? c : 0]);
        }
    }
}

/* The mean round the c axis. Midpoints of a quarter circle serve, by the particle's mirrors. If
 * the ring is in pieces, they add up to the mean. */
INLINE void multiply_ring(Moments *m, uint which, const Work *work, real *p, Vector *at,
                          global const real *constants) {
    Rule rule = gauss_rule(work->rules, max_lane(at->qab) * work->width +
                                            work->sharpness * log_accuracy(work->rules));
    Moments ring[CHANNELS], one[CHANNELS], share = moments_of(R(1) / rule.count);
    EACH_CHANNEL(c, work->set->channel_count) { ring[c] = moments_of(0); }
    for (uint j = work->rules.piece; j < rule.count; j += work->rules.pieces) {
        at->qa = at->qab * rule.node[j].cosine;
        at->qb = at->qab * rule.node[j].sine;
        EACH_CHANNEL(c, work->set->channel_count) { one[c] = moments_of(1); }
        multiply_factors(one, which, work, p, at, constants);
        EACH_CHANNEL(c, work->set->channel_count) {
            EACH_MOMENT(ring[c].pair[k] += one[c].pair[k], ring[c].term[k] += one[c].term[k])
        }
    }
    EACH_CHANNEL(c, work->set->channel_count) {
        multiply(&m[c], &ring[c]);
        multiply(&m[c], &share);
    }
}

INLINE void add_moments(realv *square, realv *mean, const Moments *m, bool one_point, real weight) {
    realv first = m->term[0], second = m->pair[0];
#pragma unroll
    for (int k = 1, pair = 1; k < TERMS; k++) {
        first += m->term[k];
#pragma unroll
        for (int l = 0; l <= k; l++)
            second += (l == k ? 1 : 2) * m->pair[pair++];
    }
#if WITH_MEAN
    second = m->term[0];
    first = m->term[1];
#elif !HAS_AMPLITUDE
    second = first;
#elif TERMS > 1
    /* Where the terms cancel, as at a contrast match, the pairs lose twice the digits that F does.
     * So what they add to <F>^2 is dropped if it must be 0, or comes out below 0. */
    realv least = first * first;
    second = one_point ? least : second < least ? least : second;
#endif
    *mean += weight * first;
    *square += weight * second;
}

INLINE void add_item(realv *square, realv *mean, const Work *work, real *p, uint outer, Vector *at,
                     real weight) {
    global const real *constants = work->constants + work->mesh->constants + outer * CONSTANTS;
    global const real *channels = work->table + work->set->spins;
    Moments m[CHANNELS];
    EACH_CHANNEL(c, work->set->channel_count) { m[c] = moments_of(1); }
#if TRIAXIAL && AVERAGED
    multiply_factors(m, AXIAL_FACTORS, work, p, at, constants);
    multiply_ring(m, ~AXIAL_FACTORS, work, p, at, constants);
#else
    multiply_factors(m, ~0u, work, p, at, constants);
#endif
    EACH_CHANNEL(c, work->set->channel_count) {
        add_moments(square, mean, &m[c], work->one_row && !(TRIAXIAL && AVERAGED),
                    MAGNETIC ? weight * channels[c * CHANNEL_SIZE + CHANNEL_WEIGHT] : weight);
    }
}
