/* Bricks: those of the turned ligand, and those that start between others.
 * Compiled both as C and as OpenCL C, after layout.h. */
#ifndef HALO_DOCK_BRICKS_H
#define HALO_DOCK_BRICKS_H

/* The ligand's volume at the voxel nearest to Rᵀv, with halves rounded away from zero. */
static inline int turned_voxel(IN_GLOBAL const uint8_t *volume, int reach, const Turn *turn,
                               Point v) {
    int middle = reach + LIGAND_MARGIN, position = 0;
    UNROLLED
    for (int axis = 2; axis >= 0; axis--) {
        const int64_t *row = turn->matrix[axis];
        int64_t exact = row[0] * v.x + row[1] * v.y + row[2] * v.z;
        int64_t raised = exact - (exact < 0) + ((int64_t)(2 * middle + 1) << (MATRIX_BITS - 1));
        position = position * (2 * middle + 1) + (int)(raised >> MATRIX_BITS);
    }
    return volume[position];
}

static inline uint64_t turned_brick(IN_GLOBAL const uint8_t *volume, int reach, const Turn *turn,
                                    Point brick) {
    Point corner = times(brick, 4), v = plus(corner, (Point){2, 2, 2});
    if (v.x * v.x + v.y * v.y + v.z * v.z > (reach + 4) * (reach + 4) ||
        !turned_voxel(volume, reach, turn, v))
        return 0;
    uint64_t bits = 0;
    for (v.z = corner.z + 3; v.z >= corner.z; v.z--)
        for (v.y = corner.y + 3; v.y >= corner.y; v.y--) {
            UNROLLED
            for (int x = 3; x >= 0; x--) {
                v.x = corner.x + x;
                bits = 2 * bits + (uint64_t)(turned_voxel(volume, reach, turn, v) >> 1);
            }
        }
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

#endif
