/* What src/sas/atoms and its kernels agree on. Compiled both as C and as OpenCL C. */
#ifndef HALO_ATOMS_LAYOUT_H
#define HALO_ATOMS_LAYOUT_H

#define MOST_WIDTH 16 /* cells of a window */

/* Complex values at whole steps of k, from -reach to reach, with x running fastest. The amplitude
 * at -k is the conjugate of that at k, so x starts only half a window below 0. */
typedef struct {
    double per_step[3]; /* steps in a unit of k */
    double window[MOST_WIDTH + 1]
                 [MOST_WIDTH]; /* by power and cell, for an offset from -1/2 to 1/2 */
    int reach[3], width;
} Lattice;

static inline int lattice_side(int reach, int width, int axis) {
    return reach + 1 + (axis ? reach : width / 2);
}

/* A node of a mean over directions, with the fixed partner's amplitude: weight times its size, and
 * its phase. */
typedef struct {
    double k[3], size, phase;
} Met;

typedef struct {
    double matrix[3][3];
} Rotation;

/* Where the moving partner's centre lies, from the fixed one's. */
typedef struct {
    double shift[3];
    int rotation, padding;
} Placing;

/* A GPU counts pairs in fixed point, so that their order does not matter. A copy of the histogram
 * takes so few between two drains that 38 bits are left for the fraction. */
#define PAIRS_OF_A_COPY (1 << 24)
#define PAIR_UNIT 0x1p38
#define PAIR_GROUP 128
#define PAIR_RUN 4096 /* partners of a row that one group takes */

typedef struct {
    double per_step, heaviest;
    int count, size, copies; /* of the points; of a histogram, in moments */
    int row, first, end;     /* the first of the launch, and their partners */
} Counting;

#endif
