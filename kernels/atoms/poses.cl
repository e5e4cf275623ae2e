/* The cross term of src/sas/atoms/poses.c at one q, on a GPU. */
#include "halo/atoms/layout.h"

/* The turned partner's amplitude times the conjugate of the other's, for each wave and rotation. */
kernel void meet(global const Lattice *restrict shape, global const double2 *restrict values,
                 int count, global const Met *restrict waves,
                 global const Rotation *restrict rotations, global double2 *met) {
    size_t n = get_global_id(0), rotation = get_global_id(1);
    if (n >= count)
        return;
    Met wave = waves[n];
    double k[3], window[3][MOST_WIDTH];
    int first[3], width = shape->width;
    for (int a = 0; a < 3; a++) {
        k[a] = 0;
        for (int b = 0; b < 3; b++)
            k[a] += rotations[rotation].matrix[b][a] * wave.k[b];
    }
    double sign = k[0] < 0 ? -1 : 1;
    for (int a = 0; a < 3; a++) {
        double place = sign * k[a] * shape->per_step[a], whole = floor(place);
        first[a] = (int)whole - width / 2 + 1 + (a ? shape->reach[a] : width / 2);
        for (int cell = 0; cell < width; cell++) {
            double sum = 0;
            for (int power = width; power >= 0; power--)
                sum = sum * (place - whole - 0.5) + shape->window[power][cell];
            window[a][cell] = sum;
        }
    }
    int row = lattice_side(shape->reach[0], width, 0),
        plane = row * lattice_side(shape->reach[1], width, 1);
    double2 sum = 0;
    for (int z = 0; z < width; z++)
        for (int y = 0; y < width; y++)
            for (int x = 0; x < width; x++)
                sum += window[2][z] * window[1][y] * window[0][x] *
                       values[(first[2] + z) * plane + (first[1] + y) * row + first[0] + x];
    met[rotation * count + n] =
        (double2)(wave.size * length(sum), atan2(sign * sum.y, sum.x) - wave.phase);
}

/* A group takes a pose. */
kernel void cross_terms(int count, global const Met *restrict waves,
                        global const double2 *restrict met, global const Placing *restrict poses,
                        global double *out) {
    local double sums[PAIR_GROUP];
    Placing pose = poses[get_group_id(0)];
    int me = get_local_id(0);
    double sum = 0;
    for (int n = me; n < count; n += get_local_size(0)) {
        double2 own = met[(size_t)pose.rotation * count + n];
        sum += own.x * cos(own.y + waves[n].k[0] * pose.shift[0] + waves[n].k[1] * pose.shift[1] +
                           waves[n].k[2] * pose.shift[2]);
    }
    for (int half_group = get_local_size(0) / 2; half_group > 0; half_group /= 2) {
        sums[me] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
        sum += me < half_group ? sums[me + half_group] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (me == 0)
        out[get_group_id(0)] = sum;
}
