/* Turns a volume about a point. The build defines ELEMENT and, to interpolate, WEIGHT, which is the
 * type of an ELEMENT's parts. Triples are x, y, z, and x runs fastest. */

/* Zero outside the volume. */
static ELEMENT voxel(global const ELEMENT *volume, long4 size, real x, real y, real z) {
    bool inside = x >= 0 && x < size.x && y >= 0 && y < size.y && z >= 0 && z < size.z;
    return inside ? volume[((long)z * size.y + (long)y) * size.x + (long)x] : (ELEMENT)0;
}

/* pose is the matrix, row by row, and then the centre. */
kernel void rotate_volume(global const ELEMENT *volume, long4 size, constant real *pose,
                          global ELEMENT *out) {
    long i = get_global_id(0), row = i / size.x;
    if (i >= size.x * size.y * size.z)
        return;
    constant real *centre = pose + 9;
    real v[3] = {i % size.x - centre[0], row % size.y - centre[1], row / size.y - centre[2]};
    real whole[3], fraction[3];
    for (int k = 0; k < 3; k++) { /* where it came from, which rounds away from the centre */
        real from = pose[k] * v[0] + pose[3 + k] * v[1] + pose[6 + k] * v[2];
        real middle = floor(centre[k]), offset = from + (centre[k] - middle);
#ifdef WEIGHT
        whole[k] = middle + floor(offset);
        fraction[k] = offset - floor(offset);
#else
        whole[k] = middle + round(offset);
#endif
    }
#ifdef WEIGHT
    ELEMENT sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        int x = corner & 1, y = corner >> 1 & 1, z = corner >> 2;
        real weight = (x ? fraction[0] : 1 - fraction[0]) * (y ? fraction[1] : 1 - fraction[1]) *
                      (z ? fraction[2] : 1 - fraction[2]);
        if (weight > 0)
            sum += (WEIGHT)weight * voxel(volume, size, whole[0] + x, whole[1] + y, whole[2] + z);
    }
    out[i] = sum;
#else
    out[i] = voxel(volume, size, whole[0], whole[1], whole[2]);
#endif
}
