/* What the host and the scattering kernels agree on. Compiled both as C and as OpenCL C.
 *
 * A batch is one upload, the table. Job j has a Set for each member m, at j * members + m.
 *
 *   0                                         Launch.sets          + Launch.tiers Sets
 *   | reals                                   | Sets               | tiers              |
 *   | values | spins | rows | turns | values..| Set | Set | ...    | Mesh | Mesh | ...  |
 *     ^        ^       ^      ^                  |                   ^
 *     +--------+-------+------+------------------+-------------------+
 *     .values  .spins  .mesh.outer, .factor, .turns                  .tiers
 *
 * An offset counts reals from the start of its buffer, but Set.tiers counts Meshes. The kernels
 * only read the table. docs/architecture.md has a glossary. */
#ifndef HALO_SAS_LAYOUT_H
#define HALO_SAS_LAYOUT_H

#define MOST_FACTORS 3
#define MOST_FEATURES 4
#define MOST_CUTS 6 /* on one line through a mesh */
#define HALO_MOST_MEMBERS 16

/* The lengths that decide how many nodes an integral takes, in Å. */
enum {
    REACH_EXTENT,    /* the largest distance within the particle */
    REACH_WIDTH,     /* the same within its ab plane */
    REACH_INNER,     /* for the model's own integrals: degree <= q * this */
    REACH_SHARPNESS, /* no length: it adds log(100/tolerance) times this to the degree round c */
    REACH_COUNT
};

/* The reals at Set.values. */
enum {
    VALUE_SCALE,
    VALUE_BACKGROUND,
    VALUE_CUTOFF,
    VALUE_EXTENT, /* if not 0, these two stand in for the particle's own */
    VALUE_WIDTH,
    VALUE_WIDER,     /* the physics' extent and width are multiplied by this, */
    VALUE_SLACK,     /* and then this is added */
    VALUE_PARAMETERS /* the member's, in the order of its table */
};

/* What the prepare kernel finds for one Set. Sums are weighted, over the valid mesh points. After
 * what the mesh gives come the q and the width of each feature, at the parameters as given. */
enum {
    SUM_WEIGHT,
    SUM_VOLUME,
    SUM_SHELL,
    SUM_RADIUS,
    SUM_EXTENT,
    SUM_FINER_WEIGHT, /* these two are over the Set's finer mesh */
    SUM_FINER_RADIUS,
    MAX_REACH,
    SUMMARY_FAULT = MAX_REACH + REACH_COUNT,
    MESH_SUMMARY_SIZE,
    SUMMARY_FEATURES = MESH_SUMMARY_SIZE,
    SUMMARY_SIZE = SUMMARY_FEATURES + 2 * MOST_FEATURES
};

enum { FAULT_NONE, FAULT_SOLVER, FAULT_NOT_FINITE, FAULT_NEGATIVE };

enum { TURN_SIZE = 7 }; /* a weight, then qa, qb and qc, each as multiples of qx and qy */

/* The reals at Set.spins: each spin channel of the beam, and then each SLD's magnetic moment. A
 * channel sees its share of the nuclear SLD, and the moment normal to q along its axis. */
enum { CHANNEL_WEIGHT, CHANNEL_NUCLEAR, CHANNEL_AXIS, CHANNEL_SIZE = CHANNEL_AXIS + 3 };
enum { MOMENT_NUCLEAR, MOMENT_VECTOR, MOMENT_SIZE = MOMENT_VECTOR + 3 };
#define MOST_CHANNELS 4

/* What a member gives to its term. S is the curve of the next member. */
enum {
    GIVES_NOTHING, /* it is left out, or it is that S */
    GIVES_OWN,
    GIVES_PRODUCT,   /* P S */
    GIVES_BETA,      /* P + <F>^2 (S - 1) */
    GIVES_STRUCTURE, /* S */
    GIVES_MEAN,      /* <F>^2 */
    GIVES_AMPLITUDE  /* <F> */
};

/* What a structure factor takes from the member before it. */
enum { FOLLOWS_RADIUS = 1, FOLLOWS_VOLUME = 2 };

/* A mesh is the product of the outer rows, each factor's rows and the turns. A row is a weight,
 * then sizes: all of them in an outer row, a factor's own in its rows. */
typedef struct {
    unsigned outer, outer_count; /* 0 rows: the member is left out */
    unsigned factor[MOST_FACTORS];
    unsigned factor_count[MOST_FACTORS]; /* 0: the factor takes the outer row's sizes */
    unsigned turns, turn_count;
    unsigned constants; /* where prepare stores them, for one outer row after another */
    /* Of a tier: the q that it can serve. Before its constants, prepare stores its extent and
     * width. */
    float q_min, q_max;
    unsigned ascending; /* a bit for each factor whose first and last rows bound the others */
} Mesh;

enum { TIER_EXTENT = -2, TIER_WIDTH = -1, TIER_SIZE = 2 };

/* The rows of factor f that prepare visits. */
static inline unsigned rows_to_visit(unsigned count, unsigned ascending, int f) {
    return count == 0 ? 1 : ascending >> f & 1 && count > 2 ? 2 : count;
}

/* One member with one set of parameters.
 *
 * Where a distribution is integrated, a higher q needs more points. The Set then has tiers: a mesh
 * for each band of q, from the highest down. Its own mesh only gives the summary. */
typedef struct {
    unsigned values;
    Mesh mesh;
    unsigned tiers, tier_count;
    unsigned has_finer;            /* behind the tiers is a finer mesh, to test the mean radius */
    unsigned spins, channel_count; /* only for the magnetic program */
    unsigned out;                  /* where the set's curve starts in the result */
    unsigned radius_mode, follows, gives;
    unsigned starts_term;
    unsigned slice; /* items that a work-item sums before it adds them to its total */

    /* For the host. */
    Mesh most;        /* each count is the largest of the meshes that give the curve */
    unsigned visited; /* the most points that prepare visits in one mesh */
    unsigned smooth;  /* its sizes have distributions that wash out the fringes of their tails */
} Set;

/* Where a kernel writes, or where the next one reads. In the result, a curve starts at
 * start + Set.out and has its background. Anywhere else, set s has `splits` partial curves, one
 * after another, from start + s * splits * points. */
typedef struct {
    unsigned start, splits;
    unsigned mean;   /* how far the curves of <F> lie behind those of <F^2>, or 0 for none */
    unsigned scaled; /* the values include scale */
    unsigned result;
} Output;

typedef struct {
    Output of[HALO_MOST_MEMBERS];
} Outputs;

typedef struct {
    unsigned sets;  /* where the Sets start */
    unsigned tiers; /* how many Sets lie before the tiers */
    unsigned member, members;
    unsigned points;
    unsigned first_set, first_point, end_point, first_slice, end_slice;
    unsigned last;       /* no slice is left after this launch */
    unsigned team;       /* work-items of one group that share a point */
    unsigned span;       /* vectors of points for each work-item, where a group is one work-item */
    unsigned rule_limit; /* the largest Gauss rule on the device */
    float margin;        /* see rule_count */
    float bound[REACH_COUNT]; /* a set that reaches further is skipped */
    Output to;
} Launch;

/* The reals of a radial table: a head, a row for each octave of u = scale |q| from 1 downwards, and
 * the cells. A cell holds the coefficients of t^0, t^1, ..., where t runs from -1 to 1. */
enum { RADIAL_SCALE, RADIAL_LEAST, RADIAL_BELOW, RADIAL_HEAD }; /* the least u; I below it */
enum {
    RADIAL_LEVEL,
    RADIAL_FIRST,
    RADIAL_STRETCH,
    RADIAL_ROW
}; /* 2^level cells from there; dt/du */
enum { RADIAL_ORDER = 12, RADIAL_OCTAVES = 64 };

/* The Gauss rules lie one after another, behind one node of NaN. Rule n holds the n positive nodes
 * of the Gauss-Legendre rule of order 2n, and n midpoints of a quarter circle. */
enum { NODE_SIZE = 5 };

/* The n that integrates exp(i degree x), and any function on the sphere of that band limit. Their
 * expansions die away beyond degree + margin * cbrt(degree); the square root bounds that. */
static inline unsigned rule_count(float degree, float root_of_degree, float margin) {
    return (unsigned)(0.25f * (degree + margin * (0.47f * root_of_degree + 0.67f) + 2)) + 1;
}

/* Rounds *count up to a rule that is stored (eight to an octave), and says at which node it is. */
static inline unsigned rule_offset(unsigned *count) {
    unsigned shift = 0;
    while (16u << shift < *count)
        shift++;
    unsigned steps = ((*count - 1) >> shift) + 1;
    *count = steps << shift;
    return ((steps * (steps - 1) / 2 + 64) << shift) - 63;
}

#endif
