/* Rotations of space. */
#pragma once

/* Of the quaternion w, x, y, z, whose length is anything but 0. */
static inline void halo_rotation_matrix(const double q[4], double out[3][3]) {
    double w = q[0], x = q[1], y = q[2], z = q[3], norm = w * w + x * x + y * y + z * z;
    double r[3][3] = {{w * w + x * x - y * y - z * z, 2 * (x * y - w * z), 2 * (x * z + w * y)},
                      {2 * (x * y + w * z), w * w - x * x + y * y - z * z, 2 * (y * z - w * x)},
                      {2 * (x * z - w * y), 2 * (y * z + w * x), w * w - x * x - y * y + z * z}};
    for (int i = 0; i < 3; i++)
        for (int k = 0; k < 3; k++)
            out[i][k] = r[i][k] / norm;
}
