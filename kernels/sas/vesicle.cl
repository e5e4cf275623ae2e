/* The transform of count concentric walls, the first of which starts at radius. Each is expanded
 * about its middle, since the difference of two balls would cancel for a thin wall. */
#ifndef HALO_VESICLE
#define HALO_VESICLE

INLINE realv walls_amplitude(realv q, real radius, real thickness, real gap, int count) {
    realv sines = 0, cosines = 0;
    for (int k = 0; k < count; k++) {
        real middle = radius + thickness / 2 + k * (thickness + gap);
        realv c, s = sin_cos(q * middle, &c);
        sines += middle * (q * middle < R(1e-9) ? (realv)middle : quotient(s, q));
        cosines += c;
    }
    realv half_phase = q * (thickness / 2);
    return 4 * PI * thickness *
           (sines * sinc(half_phase) + square(thickness) / 12 * cosines * ball_form(half_phase));
}

#endif
