/* For spheres of concentric layers. Integrating by parts makes F a sum of uniform balls: one for
 * each step down in SLD on the way out, with that step as its contrast. */
#ifndef HALO_LAYERS
#define HALO_LAYERS

INLINE real total_of(const real *values, int count) {
    real sum = 0;
    for (int k = 0; k < count; k++)
        sum += values[k];
    return sum;
}

INLINE realv uniform_ball(realv q, real radius) {
    return ball_volume(radius) * ball_form(q * radius);
}

#endif
