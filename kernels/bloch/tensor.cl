/* The products of team.cl on NVIDIA's tensor cores, in f64.
 *
 * A warp adds the product of a 16 x 4 and a 4 x 8 matrix in one instruction (PTX ISA, "Matrix
 * Fragments for mma.m16n8k4 with .f64"). Its work-item 4 g + q holds a[g][q] and a[g + 8][q],
 * b[q][g], and columns 2 q and 2 q + 1 of the sum's rows g and g + 8. */

#define WARP ((uint)get_local_id(0) / 32)
#define IN_WARP ((uint)get_local_id(0) % 32)

INLINE void add_fragments(double4 *sum, double2 a, double b) {
    double s0 = sum->s0, s1 = sum->s1, s2 = sum->s2, s3 = sum->s3;
    __asm__ volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64"
                     " {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                     : "+d"(s0), "+d"(s1), "+d"(s2), "+d"(s3)
                     : "d"(a.s0), "d"(a.s1), "d"(b));
    *sum = (double4)(s0, s1, s2, s3);
}

/* A complex product is three real ones. */
typedef struct {
    double4 re_re, im_im, sum_sum;
} Block;

INLINE Block no_block(void) {
    Block block = {R(0), R(0), R(0)};
    return block;
}

INLINE void add_to_block(Block *block, const double2 a[PLANES], const double b[PLANES]) {
    add_fragments(&block->re_re, a[0], b[0]);
#if COMPLEX
    add_fragments(&block->im_im, a[1], b[1]);
    add_fragments(&block->sum_sum, a[0] + a[1], b[0] + b[1]);
#endif
}

INLINE double4 block_plane(const Block *block, int plane) {
    return plane == 0 ? block->re_re - block->im_im : block->sum_sum - block->re_re - block->im_im;
}

/* In the order in which a warp holds it. */
INLINE uint packed(uint rows, uint r, uint c) {
    return r / 16 * 16 * rows + c / 4 * 64 + (r % 8 * 4 + c % 4) * 2 + r / 8 % 2;
}

/* Each warp starts at another column, so that together they fetch all of x at once. Unrolling the
 * outer loops is 5 % slower on an H100. */
INLINE void multiply(const Slot *slot, global realv *out, global const real *matrix,
                     global const realv *x, uint turn, global const realv *soon) {
    uint rows = slot->rows, g = IN_WARP / 4, q = IN_WARP % 4;
    for (uint r = 16 * WARP; r < rows; r += TEAM / 2) {
        global const double2 *strip = (global const double2 *)(matrix + r * rows) + IN_WARP;
        global const double *tilt = (global const double *)x + q * WIDTH + g;
        Block block = no_block();
        _Pragma("unroll 1") for (uint done = 0; done < rows; done += 16) {
            uint c = r + (turn % 2 ? rows - 16 - done : done);
            c -= c < rows ? 0 : rows;
            double2 a[4][PLANES];
            double b[4][PLANES];
            UNROLL for (int j = 0; j < 4; j++) UNROLL for (int p = 0; p < PLANES; p++) {
                a[j][p] = (strip + p * rows * rows / 2 + c * 8)[j * 32];
                b[j][p] = (tilt + (p * rows + c) * WIDTH)[j * 4 * WIDTH];
            }
            UNROLL for (int j = 0; j < 4; j++) add_to_block(&block, a[j], b[j]);
        }
        UNROLL for (int p = 0; p < PLANES; p++) {
            global double2 *to = (global double2 *)out + (p * rows + r) * 4 + IN_WARP;
            to[0] = block_plane(&block, p).lo;
            to[32] = block_plane(&block, p).hi;
        }
    }
}

/* A warp takes 16 rows by 16 columns at a time. Tilts 2 q and 2 q + 1 take turns as the q-th. */
INLINE void add_outer_products(const Slot *slot, global const realv *terms, uint count) {
    uint rows = slot->rows, g = IN_WARP / 4, q = IN_WARP % 4;
    for (uint r = 16 * WARP; r < rows; r += TEAM / 2) {
        for (uint c = 0; c < rows; c += 16) {
            global const double2 *left = (global const double2 *)slot->chunk + r * 4 + IN_WARP;
            global const double2 *right = (global const double2 *)terms + c * 4 + IN_WARP;
            Block block[2] = {no_block(), no_block()};
            _Pragma("unroll 1") for (uint k = 0; k < count; k++) {
                double2 a[2][PLANES];
                double b[2][2][PLANES];
                UNROLL for (int p = 0; p < PLANES; p++, left += rows * 4, right += rows * 4) {
                    double2 upper = left[0], lower = left[32];
                    a[0][p] = (double2)(upper.s0, lower.s0);
                    a[1][p] = (double2)(upper.s1, lower.s1);
                    UNROLL for (int h = 0; h < 2; h++) {
                        double2 pair = right[32 * h];
                        b[h][0][p] = pair.s0, b[h][1][p] = pair.s1;
                    }
                }
                UNROLL for (int j = 0; j < 4; j++)
                    add_to_block(&block[j % 2], a[j / 2], b[j % 2][j / 2]);
            }
            double4 old[2][PLANES];
            global double2 *to = (global double2 *)(slot->matrix + summed(rows, r + g, c)) + q;
            UNROLL for (int h = 0; h < 2; h++) UNROLL for (int p = 0; p < PLANES; p++) {
                global double2 *at = to + p * rows * rows / 2 + 4 * h;
                old[h][p] = (double4)(at[0], at[4 * rows]) + block_plane(&block[h], p);
            }
            UNROLL for (int h = 0; h < 2; h++) UNROLL for (int p = 0; p < PLANES; p++) {
                global double2 *at = to + p * rows * rows / 2 + 4 * h;
                at[0] = old[h][p].lo, at[4 * rows] = old[h][p].hi;
            }
        }
    }
}
