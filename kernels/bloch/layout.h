/* What the host and the diffraction kernels agree on. Compiled both as C and as OpenCL C.
 *
 * Tilts that share an index matrix go in tiles, and a work-group works on one tile. A vector holds
 * a real for each row (a beam, or padding) and each tilt of the tile, with the tilt running
 * fastest. A call is one upload, the table: a TilePlan, a Tile for each tile, and reals. */
#ifndef HALO_BLOCH_LAYOUT_H
#define HALO_BLOCH_LAYOUT_H

/* The gradient's outer products are taken this many at a time: a chunk of terms, for each tilt. */
#define CHUNK_DEPTH 128

enum { PASS_EXPAND, PASS_FORWARD, PASS_COMPARE, PASS_BACKWARD, PASS_FOLD, PASS_GATHER, PASSES };

/* The sections of a pattern's data, each with a vector for each tile. */
enum { DATA_DIAGONAL, DATA_OBSERVED, DATA_WEIGHT, DATA_SECTIONS };

/* The table's first reals. */
enum { STATE_SCALE, STATE_OFFSET, STATE_ZIGMOID, STATE_U /* re and im, from u[0] = 0 */ };

/* The results start with these sums, for each tile and each of its tilts. */
enum { TOTAL_SQUARE, TOTAL_ABSOLUTE, TOTAL_SCALE, TOTAL_OFFSET, TOTAL_T, TOTALS };

/* A work-group's scratch memory starts with these waves, each of one vector for each plane. */
enum {
    WAVE_PRODUCT,                 /* two: what a matrix gave */
    WAVE_PART = WAVE_PRODUCT + 2, /* two: the sums of the even and of the odd terms */
    WAVE_SEED = WAVE_PART + 2,    /* two: the misfit's derivatives by those */
    WAVE_ADJOINT = WAVE_SEED + 2, /* two: its derivatives by the last two terms */
    WAVE_START = WAVE_ADJOINT + 2 /* one for each step; then come the ring, a chunk and a matrix */
};

/* Offsets and sizes count reals, but for those into the indices. */
typedef struct {
    unsigned long beams, rows;
    unsigned long data;          /* its vector, within a section */
    unsigned long index;         /* its matrix in the indices, followed by its runs (tiles.h) */
    unsigned long runs;          /* how many */
    unsigned long couplings;     /* U, followed by its transpose if there is a backward pass */
    unsigned long scaling;       /* in the table: each tilt's centre, then each tilt's gain */
    unsigned long series, terms; /* in the table: coefficients 0 to terms */
} Tile;

typedef struct {
    unsigned long tiles, factors, incident, has_zigmoid;
    unsigned long section;  /* the size of one of the data */
    unsigned long steps;    /* into which the thickness is split */
    unsigned long ring;     /* the number of terms that are kept */
    unsigned long slot;     /* the size of a work-group's scratch memory */
    unsigned long slots;    /* the most work-groups in a launch */
    unsigned long want_t;   /* the derivative by t */
    unsigned long backward; /* those by u or by the diagonal */
    /* Where more results go, or 0 if they are not wanted. */
    unsigned long by_u, by_u_and_slot;
    unsigned long by_diagonal, intensities; /* each like a section of the data */
} TilePlan;

#endif
