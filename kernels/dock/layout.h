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
#define count_bits(word) popcount(word)
#define lowest_bit(word) (63 - (int)clz((word) & -(word)))
#else
#include <stdint.h>
#define IN_GLOBAL
#define count_bits(word) __builtin_popcountll(word)
#define lowest_bit(word) __builtin_ctzll(word)
#endif

#define MATRIX_BITS 48 /* of the fraction of a rotation's entries */
#define POINT_BITS 19  /* of the fraction of a position, in voxels */
#define BLOCK 32       /* bricks */

/* What a voxel of a volume holds. NEAR is the receptor's contact layer, and round the ligand it is
 * where a brick's middle may lie if the brick is not empty. */
#define NEAR 1
#define INSIDE 2
#define LIGAND_MARGIN 8 /* voxels of the ligand's volume beyond its reach */

typedef struct {
    int x, y, z;
} Point;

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
    Point shape;  /* of the grid, in voxels */
    Box lattice;  /* the grid's tiles, and all that the ligand covers from them */
    Box occupied; /* the tiles of an occupancy map, which start 3 voxels on from the lattice's */
    int reach;    /* in voxels */
    int half;     /* the ligand's bricks run from -half to half - 1; it is even */
    int clash_from, touch_from; /* the fewest voxels that clash, or 0 if none do; and that touch */
    int restraints, receptor_residues, ligand_residues;
    int min_level; /* of the complexes to analyse; above every level if there is no analysis */
    int unused;
    Shell contact;
} Plan;

/* The complexes of one tile that have one level. */
typedef struct {
    uint64_t lanes;
    int tile, level; /* its place in the lattice */
} Hit;

static inline int box_size(Box box) { return box.side.x * box.side.y * box.side.z; }

static inline int box_step(Box box, Point by) {
    return (by.z * box.side.y + by.y) * box.side.x + by.x;
}

static inline int box_place(Box box, Point at) {
    return box_step(box, at) - box_step(box, box.first);
}

static inline Point box_point(Box box, int place) {
    int row = place / box.side.x;
    return (Point){box.first.x + place % box.side.x, box.first.y + row % box.side.y,
                   box.first.z + row / box.side.y};
}

/* Of a brick's voxel, a tile's lane or a block's brick. */
static inline Point bit_point(int bit) { return (Point){bit & 3, bit >> 2 & 3, bit >> 4}; }

static inline Point plus(Point a, Point b) { return (Point){a.x + b.x, a.y + b.y, a.z + b.z}; }
static inline Point times(Point a, int by) { return (Point){a.x * by, a.y * by, a.z * by}; }

static inline Box ligand_bricks(int half) {
    return (Box){{-half, -half, -half}, {2 * half, 2 * half, 2 * half}};
}

static inline Box ligand_cells(int half) {
    return (Box){{-half - 1, -half - 1, -half - 1}, {2 * half + 1, 2 * half + 1, 2 * half + 1}};
}

/* The first brick of each of the ligand's half³ / 4 blocks. */
static inline Point block_corner(int half, int block) {
    int side = half / 2;
    return (Point){block % side * 4 - half, block / side % side * 4 - half,
                   block / side / side * 2 - half};
}

/* The ligand's volume at the voxel nearest to Rᵀv, with halves rounded away from zero. */
static inline int turned_voxel(IN_GLOBAL const uint8_t *volume, int reach, const Turn *turn,
                               Point v) {
    int middle = reach + LIGAND_MARGIN, place = 0;
    for (int axis = 2; axis >= 0; axis--) {
        const int64_t *row = turn->matrix[axis];
        int64_t exact = row[0] * v.x + row[1] * v.y + row[2] * v.z;
        int64_t raised = exact - (exact < 0) + ((int64_t)(2 * middle + 1) << (MATRIX_BITS - 1));
        place = place * (2 * middle + 1) + (int)(raised >> MATRIX_BITS);
    }
    return volume[place];
}

static inline uint64_t turned_brick(IN_GLOBAL const uint8_t *volume, int reach, const Turn *turn,
                                    Point brick) {
    Point corner = times(brick, 4), v = plus(corner, (Point){2, 2, 2});
    if (v.x * v.x + v.y * v.y + v.z * v.z > (reach + 4) * (reach + 4) ||
        !turned_voxel(volume, reach, turn, v))
        return 0;
    uint64_t bits = 0;
    for (int bit = 0; bit < 64; bit++)
        bits |= (uint64_t)(turned_voxel(volume, reach, turn, plus(corner, bit_point(bit))) / INSIDE)
                << bit;
    return bits;
}

/* A cell is the 2 x 2 x 2 bricks from one on. Says whether they hold anything. */
static inline int read_cell(IN_GLOBAL const uint64_t *bricks, Box box, Point at, uint64_t cell[8]) {
    uint64_t any = 0;
    for (int i = 0; i < 8; i++) {
        Point p = plus(at, (Point){i & 1, i >> 1 & 1, i >> 2}), q = plus(p, times(box.first, -1));
        int held = q.x >= 0 && q.y >= 0 && q.z >= 0 && q.x < box.side.x && q.y < box.side.y &&
                   q.z < box.side.z;
        any |= cell[i] = held ? bricks[box_step(box, q)] : 0;
    }
    return any != 0;
}

/* The brick that starts some voxels into a and ends in b, along the axis of that stride in bits.
 * starts has the first bit of each line along it. */
static inline uint64_t slide(uint64_t a, uint64_t b, int voxels, int stride, uint64_t starts) {
    int down = voxels * stride, up = 4 * stride - down;
    uint64_t kept = ((starts << (up - 1)) << 1) - starts;
    return (a >> down & kept) | ((b << (up - 1)) << 1 & ~kept);
}

/* The brick that starts at a lane of a cell. Bit j of window i is also bit i of window j. */
static inline uint64_t cell_window(const uint64_t cell[8], int lane) {
    Point by = bit_point(lane);
    uint64_t rows[4], planes[2];
    for (int i = 0; i < 4; i++)
        rows[i] = slide(cell[i + i], cell[i + i + 1], by.x, 1, 0x1111111111111111);
    for (int i = 0; i < 2; i++)
        planes[i] = slide(rows[i + i], rows[i + i + 1], by.y, 4, 0x0001000100010001);
    return slide(planes[0], planes[1], by.z, 16, 1);
}

/* Voxel (x, y, z) becomes (3 - x, 3 - y, 3 - z). */
static inline uint64_t mirrored(uint64_t bits) {
    uint64_t low = 0xffffffff;
    for (int width = 32; width > 0; width /= 2, low ^= low << width)
        bits = (bits & low) << width | (bits >> width & low);
    return bits;
}

/* The lanes of a tile that lie within the grid. */
static inline uint64_t lanes_in_grid(Point shape, Point tile) {
    Point left = plus(shape, times(tile, -4));
    uint64_t all = ~(uint64_t)0;
    return slide(all, 0, left.x < 4 ? 4 - left.x : 0, 1, 0x1111111111111111) &
           slide(all, 0, left.y < 4 ? 4 - left.y : 0, 4, 0x0001000100010001) &
           slide(all, 0, left.z < 4 ? 4 - left.z : 0, 16, 1);
}

/* From a point of the receptor to one of the turned ligand, at a tile's first lane. */
static inline Point gap_at(Point tile, Point receptor, Point ligand) {
    return plus(times(tile, 4 << POINT_BITS), plus(ligand, times(receptor, -1)));
}

static inline uint64_t square(int x) { return (uint64_t)((int64_t)x * x); }

/* Adds the bounds of one axis's share of the squared distance, over a tile. */
static inline void widen(Shell *bounds, int gap) {
    int last = gap + (3 << POINT_BITS);
    bounds->least += square(gap > 0 ? gap : last < 0 ? last : 0);
    bounds->most += square(-gap > last ? gap : last);
}

/* Those of the lanes at which the distance is within the shell. */
static inline uint64_t lanes_within(Point gap, Shell shell, uint64_t lanes) {
    Shell bounds = {0, 0};
    widen(&bounds, gap.x);
    widen(&bounds, gap.y);
    widen(&bounds, gap.z);
    if (bounds.least > shell.most || bounds.most < shell.least)
        return 0;
    if (bounds.least >= shell.least && bounds.most <= shell.most)
        return lanes;
    uint64_t within = 0;
    for (; lanes; lanes &= lanes - 1) {
        int lane = lowest_bit(lanes);
        Point d = plus(gap, times(bit_point(lane), 1 << POINT_BITS));
        uint64_t distance = square(d.x) + square(d.y) + square(d.z);
        within |= (uint64_t)((distance >= shell.least) & (distance <= shell.most)) << lane;
    }
    return within;
}

#endif
