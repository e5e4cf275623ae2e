/* What the search in C and its kernels agree on. Compiled both as C and as OpenCL C.
 *
 * A brick is 4 x 4 x 4 voxels in one word, with voxel (x, y, z) at bit x + 4y + 16z. A tile is
 * 4 x 4 x 4 translations, its lanes, in the same order. A block is 4 x 4 x 2 bricks.
 *
 * The geometry is in fixed point, so that every device decides alike. */
#ifndef HALO_DOCK_LAYOUT_H
#define HALO_DOCK_LAYOUT_H

#ifdef __OPENCL_VERSION__
#define int64_t long
#define uint64_t ulong
#define uint32_t uint
#define uint8_t uchar
#define IN_GLOBAL global
#if HALO_CPU /* where it only makes the build slow */
#define UNROLLED
#else
#define UNROLLED _Pragma("unroll")
#endif
#define llabs(number) abs(number)
#define count_bits(word) popcount(word)
#define lowest_bit(word) (63 - (int)clz((word) & -(word)))
#else
#include <stdint.h>
#include <stdlib.h>
#define IN_GLOBAL
#define UNROLLED _Pragma("GCC unroll 64")
#define count_bits(word) __builtin_popcountll(word)
#define lowest_bit(word) __builtin_ctzll(word)
#endif

#define MATRIX_BITS 48   /* of the fraction of a rotation's entries */
#define POSITION_BITS 40 /* of the fraction of a position, in voxels */
#define SQUARE_BITS 38   /* of the fraction of its square */
#define MOST_RESTRAINTS 255
#define BLOCK 32 /* bricks */

/* What a voxel of a volume holds. NEAR is the receptor's contact layer, and round the ligand it is
 * where a brick's middle may lie if the brick is not empty. */
#define NEAR 1
#define INSIDE 2
#define LIGAND_MARGIN 8 /* voxels of the ligand's volume beyond its reach */

typedef struct {
    int x, y, z;
} Point;

/* Within 3,100 voxels of 0, so that the sum of three squares fits. */
typedef struct {
    int64_t x, y, z;
} Position;

/* The squares of the least and the greatest distance. */
typedef struct {
    uint64_t least, most;
} Shell;

typedef struct {
    int64_t matrix[3][3]; /* the transpose of R */
    uint64_t weight;
} Turn;

/* Part of the lattice of tiles, stored with x running fastest. */
typedef struct {
    Point first, side;
} Box;

typedef struct {
    Point shape;   /* of the grid, in voxels */
    Box lattice;   /* the grid's tiles, and all that the ligand covers from them */
    Box occupied;  /* the tiles of an occupancy map, which start 3 voxels on from the lattice's */
    int reach;     /* in voxels */
    int half_side; /* the ligand's bricks run from -half_side to half_side - 1; it is even */
    int clash_from, touch_from; /* the fewest voxels that clash, or 0 if none do; and that touch */
    int restraints, receptor_residues, ligand_residues;
    int min_level; /* of the complexes to analyse; above every level if there is no analysis */
    int padding;
    Shell contact;
} Plan;

/* Of the bricks of a block, or of the cells that they meet: a bit for each that holds much, and for
 * each that holds anything. */
typedef struct {
    uint32_t dense, all;
} Filled;

/* A block of the turned ligand, as a kernel sees it. */
typedef struct {
    Filled bricks;
    int first; /* its position among the ligand's bricks */
    int step;  /* in the lattice, from a tile to the cell that its first brick meets */
} Block;

/* How long a rotation's lists are. */
typedef struct {
    int blocks, hits;
} Lengths;

/* The complexes of one tile that have one level. */
typedef struct {
    uint64_t lanes;
    Point tile;
    int level;
} Hit;

/* The level of each lane of a tile: bit i of it is in word i. */
typedef struct {
    uint64_t words[8];
} Levels;

static inline int box_size(Box box) { return box.side.x * box.side.y * box.side.z; }

static inline int box_step(Box box, Point by) {
    return (by.z * box.side.y + by.y) * box.side.x + by.x;
}

static inline int box_index(Box box, Point at) {
    return box_step(box, at) - box_step(box, box.first);
}

static inline Point box_point(Box box, int position) {
    int row = position / box.side.x;
    return (Point){box.first.x + position % box.side.x, box.first.y + row % box.side.y,
                   box.first.z + row / box.side.y};
}

/* Of a brick's voxel, a tile's lane or a block's brick. */
static inline Point bit_point(int bit) { return (Point){bit & 3, bit >> 2 & 3, bit >> 4}; }

static inline Point plus(Point a, Point b) { return (Point){a.x + b.x, a.y + b.y, a.z + b.z}; }
static inline Point times(Point a, int by) { return (Point){a.x * by, a.y * by, a.z * by}; }

static inline Box grid_tiles(const Plan *plan) {
    Point n = plan->shape;
    return (Box){{0, 0, 0}, {(n.x + 3) / 4, (n.y + 3) / 4, (n.z + 3) / 4}};
}

static inline size_t counts_per_rotation(const Plan *plan) {
    return ((size_t)plan->restraints + 1) * ((size_t)plan->restraints + 1);
}

static inline size_t residue_count(const Plan *plan) {
    return (size_t)plan->receptor_residues + (size_t)plan->ligand_residues;
}

static inline size_t ligand_point_count(const Plan *plan) {
    return (size_t)plan->restraints + (size_t)plan->ligand_residues;
}

static inline Box ligand_bricks(int half_side) {
    return (Box){{-half_side, -half_side, -half_side},
                 {2 * half_side, 2 * half_side, 2 * half_side}};
}

static inline Box ligand_cells(int half_side) {
    return (Box){{-half_side - 1, -half_side - 1, -half_side - 1},
                 {2 * half_side + 1, 2 * half_side + 1, 2 * half_side + 1}};
}

static inline size_t block_count(const Plan *plan) {
    return (size_t)box_size(ligand_bricks(plan->half_side)) / BLOCK;
}

static inline int voxel_index(const Plan *plan, Point tile, int lane) {
    return box_step((Box){{0, 0, 0}, plan->shape}, plus(times(tile, 4), bit_point(lane)));
}

/* The first brick of each of the ligand's blocks. */
static inline Point block_corner(int half_side, int block) {
    int side = half_side / 2;
    return (Point){block % side * 4 - half_side, block / side % side * 4 - half_side,
                   block / side / side * 2 - half_side};
}

#endif
