/* The restraint search, for a batch of rotations, which are the second axis of each range. A
 * rotation has a word for each tile, of the lanes that may be complexes. They are sifted by clashes
 * and then by touching, and tallied. */
#include "halo/dock/layout.h"

#include "halo/dock/bricks.h"
#include "halo/dock/distances.h"

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

/* On an H100 at 1 Å these are within 7%: DENSE_BRICK 12 to 32, STAGED 16 and 32, AHEAD 2 to 8. */
#define DENSE_BRICK 16 /* voxels */
#define STAGED 16      /* pairs between looks at whether a tile is decided */
#define AHEAD 4        /* pairs that are loaded together */

#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)
#define GROUP_OF_32 __attribute__((reqd_work_group_size(32, 1, 1)))

/* A group takes a block, and lists it unless it is empty. */
kernel GROUP_OF_32 void turn_ligand(Plan plan, global const uchar *ligand, global const Turn *turns,
                                    global ulong *bricks, global Block *blocks,
                                    global Lengths *lengths) {
    local Filled filled;
    int me = get_local_id(0), rotation = get_group_id(1);
    if (me == 0)
        filled = (Filled){0, 0};
    SYNC();
    Box box = ligand_bricks(plan.half_side);
    Turn turn = turns[rotation];
    Point at = plus(block_corner(plan.half_side, get_group_id(0)), bit_point(me));
    ulong brick = turned_brick(ligand, plan.reach, &turn, at);
    bricks[(size_t)rotation * box_size(box) + box_index(box, at)] = brick;
    if (brick)
        atomic_or(&filled.all, 1U << me);
    if (popcount(brick) >= DENSE_BRICK)
        atomic_or(&filled.dense, 1U << me);
    SYNC();
    if (me == 0 && filled.all)
        blocks[rotation * get_num_groups(0) + atomic_inc(&lengths[rotation].blocks)] =
            (Block){filled, box_index(box, at), box_step(plan.lattice, at)};
}

/* Opens the tiles that have enough pairs of a brick and a cell to touch. At each position, surface
 * has the block of cells that starts there. */
kernel void open_tiles(Plan plan, global const Filled *surface, global const Block *blocks,
                       global const Lengths *lengths, global ulong *tiles) {
    size_t rotation = get_global_id(1);
    Box grid = grid_tiles(&plan);
    if (get_global_id(0) >= box_size(grid))
        return;
    Point at = box_point(grid, get_global_id(0));
    int position = box_index(plan.lattice, at), most = 0, count = lengths[rotation].blocks;
    for (int i = 0; i < count; i++) {
        Block block = blocks[rotation * block_count(&plan) + i];
        uint cells = surface[position + block.step].all;
        most += DENSE_BRICK * popcount(block.bricks.all & cells) +
                (64 - DENSE_BRICK) * popcount(block.bricks.dense & cells);
    }
    tiles[rotation * box_size(grid) + get_global_id(0)] =
        most >= plan.touch_from ? lanes_in_grid(plan.shape, at) : 0;
}

INLINE uint next_planes(uint a, uint b) { return upsample((ushort)b, (ushort)(a >> 16)); }

/* What a work-item's two lanes have in common with the cells of some pairs. A pair is the two
 * halves of a brick, and where its cell starts.
 *
 * The windows of a cell at one x and y are 7 planes of 16 bits, of which z picks 4. A cell is
 * stored as 4 rows of 16 words, each of two planes. */
INLINE int2 meet(local const uint4 *pairs, int count, global const uint *cells) {
    int2 sum = 0;
    for (int i = 0; i < count; i += AHEAD) {
        UNROLLED
        for (int k = 0; k < AHEAD; k++) {
            uint4 pair = pairs[i + k];
            global const uint *cell = cells + (pair.z + (uint)get_local_id(0));
            uint a = cell[0], b = cell[16], c = cell[32];
            sum.x += popcount(pair.x & a) + popcount(pair.y & b);
            sum.y += popcount(pair.x & next_planes(a, b)) + popcount(pair.y & next_planes(b, c));
        }
    }
    return sum;
}

/* Keeps the lanes that share at least threshold voxels with the receptor if keep_reached, and else
 * the rest. A group takes one tile at a time. It queues the pairs of 32 blocks, first those in
 * which both are dense, and stops when no lane is left in doubt. */
kernel GROUP_OF_32 void sift(Plan plan, global const Filled *restrict filled,
                             global const uint *restrict slots, global const uint *restrict cells,
                             int threshold, int keep_reached, global const ulong *restrict bricks,
                             global const Block *restrict blocks, global const Lengths *lengths,
                             global ulong *tiles) {
    local uint4 pairs[STAGED];
    local ushort queue[32 * BLOCK];
    local uint queued, doubt;
    size_t rotation = get_group_id(1);
    Box box = ligand_bricks(plan.half_side), grid = grid_tiles(&plan);
    bricks += rotation * box_size(box);
    blocks += rotation * block_count(&plan);
    tiles += rotation * box_size(grid);
    int me = get_local_id(0), listed = lengths[rotation].blocks, padded = (listed + 31) & ~31;
    uint2 mine = (uint2)(1, 1 << 16) << (me & 15); /* of one half of the lanes */
    uint taken = 0, looks = 0;
    if (me == 0)
        queued = doubt = 0;
    for (int t = get_group_id(0); t < box_size(grid); t += get_num_groups(0)) {
        ulong lanes = tiles[t];
        if (!lanes)
            continue;
        bool open = true;
        int position = box_index(plan.lattice, box_point(grid, t));
        int2 left = threshold & (((uint)(lanes >> (me & 16) * 2) & mine) != 0);
        for (int turn = 0; turn < 2 * padded && open; turn += 32) {
            int base = turn < padded ? turn : turn - padded;
            uint bits = 0;
            if (base + me < listed) {
                Block block = blocks[base + me];
                Filled met = filled[position + block.step];
                uint dense = block.bricks.dense & met.dense;
                bits = turn < padded ? dense : (block.bricks.all & met.all) ^ dense;
            }
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
            if (bits)
                for (uint at = atomic_add(&queued, popcount(bits)) - taken; bits; at++) {
                    uint bit = 31 - clz(bits);
                    queue[at] = me * BLOCK + bit;
                    bits ^= 1U << bit;
                }
            SYNC();
            int count = queued - taken;
            taken += count;
            for (int first = 0; first < count && open; first += STAGED) {
                uint4 pair = 0;
                if (me < min(STAGED, count - first)) {
                    Block block = blocks[base + queue[first + me] / BLOCK];
                    Point by = bit_point(queue[first + me] % BLOCK);
                    ulong brick = bricks[block.first + box_step(box, by)];
                    uint slot = slots[position + block.step + box_step(plan.lattice, by)];
                    pair = (uint4)((uint)brick, (uint)(brick >> 32), slot * 64, 0);
                }
                if (me < STAGED)
                    pairs[me] = pair;
                SYNC();
                left -= meet(pairs, min(STAGED, count - first), cells);
                looks++;
                if (max(left.x, left.y) > 0)
                    doubt = looks;
                SYNC();
                open = doubt == looks;
            }
        }
        uint2 dropped = mine & as_uint2(keep_reached ? left > 0 : left <= 0);
        if (dropped.x | dropped.y)
            atomic_and((global uint *)&tiles[t] + me / 16, ~(dropped.x | dropped.y));
    }
}

/* Neighbouring work-items take different rotations, so that their counts do not contend. */
kernel void tally(Plan plan, int batch, global const Position *receptor_points,
                  global const Shell *shells, global const Position *ligand_points,
                  global Lengths *lengths, global const ulong *tiles, global uint *counts,
                  global uint *map, global Hit *hits, ulong most_hits) {
    size_t rotation = get_global_id(0) % batch;
    Box grid = grid_tiles(&plan);
    tiles += rotation * box_size(grid);
    ligand_points += rotation * ligand_point_count(&plan);
    counts += rotation * counts_per_rotation(&plan);
    int t = get_global_id(0) / batch;
    if (t >= box_size(grid) || !tiles[t])
        return;
    Point at = box_point(grid, t);
    ulong met[MOST_RESTRAINTS];
    Levels levels = {{0}};
    for (int i = 0; i < plan.restraints; i++) {
        met[i] = lanes_within(gap_at(at, receptor_points[i], ligand_points[i]), shells[i]);
        raise_levels(&levels, met[i]);
    }
    for (ulong complexes = tiles[t]; complexes;) {
        Hit hit = first_hit(&levels, at, complexes);
        complexes &= ~hit.lanes;
        global uint *row = counts + hit.level * (plan.restraints + 1);
        atomic_add(row, (uint)popcount(hit.lanes));
        for (int i = 0; i < plan.restraints; i++)
            atomic_add(row + 1 + i, (uint)popcount(hit.lanes & ~met[i]));
        for (ulong lanes = hit.lanes; lanes && hit.level > 0; lanes &= lanes - 1)
            atomic_max(&map[voxel_index(&plan, at, lowest_bit(lanes))], (uint)hit.level);
        if (hit.level >= plan.min_level)
            hits[rotation * most_hits + atomic_inc(&lengths[rotation].hits)] = hit;
    }
}

/* A work-item takes a residue of each partner. */
kernel void add_contacts(Plan plan, global const Turn *turns, global const Lengths *lengths,
                         global const Hit *hits, ulong most_hits, global ulong *contacts,
                         global const Position *receptor_points,
                         global const Position *ligand_points) {
    size_t rotation = get_global_id(1);
    int i = get_global_id(0) / plan.ligand_residues, k = get_global_id(0) % plan.ligand_residues;
    if (i >= plan.receptor_residues)
        return;
    Position receptor = receptor_points[plan.restraints + i];
    Position ligand = ligand_points[rotation * ligand_point_count(&plan) + plan.restraints + k];
    for (int h = 0; h < lengths[rotation].hits; h++) {
        Hit hit = hits[rotation * most_hits + h];
        ulong lanes = hit.lanes & lanes_within(gap_at(hit.tile, receptor, ligand), plan.contact);
        if (lanes) {
            global ulong *row = contacts + (hit.level - plan.min_level) * residue_count(&plan);
            atom_add(&row[i], turns[rotation].weight * popcount(lanes));
            atom_add(&row[plan.receptor_residues + k], turns[rotation].weight * popcount(lanes));
        }
    }
}

/* A work-item takes a window of one of the ligand's cells. */
kernel void add_occupancy(Plan plan, global const Turn *turns, global const Lengths *lengths,
                          global const Hit *hits, ulong most_hits, global ulong *occupancy,
                          global const ulong *bricks) {
    size_t rotation = get_global_id(1), lane = get_global_id(0) % 64;
    Box box = ligand_bricks(plan.half_side);
    Point at = box_point(ligand_cells(plan.half_side), get_global_id(0) / 64);
    ulong cell[8], weight = turns[rotation].weight;
    int hit_count = lengths[rotation].hits;
    if (hit_count == 0 || !read_cell(bricks + rotation * box_size(box), box, at, cell))
        return;
    ulong window = mirrored(cell_window(cell, lane));
    for (int h = 0; h < hit_count && window; h++) {
        Hit hit = hits[rotation * most_hits + h];
        size_t tile = (size_t)(hit.level - plan.min_level) * box_size(plan.occupied) +
                      box_index(plan.occupied, plus(hit.tile, at));
        if (hit.lanes & window)
            atom_add(&occupancy[tile * 64 + lane], weight * popcount(hit.lanes & window));
    }
}
