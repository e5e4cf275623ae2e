/* The smaller part of a sphere cut by the end of a cylinder, for the models with rounded ends. */
#ifndef HALO_CAP
#define HALO_CAP
#include "halo/sas/cylinder.cl"

/* The distance from the centre of the sphere to the cut. */
INLINE real cap_offset(real radius, real sphere) {
    return sqrt((sphere - radius) * (sphere + radius));
}

/* sphere - cap_offset, which would cancel for a flat cap */
INLINE real cap_height(real radius, real sphere) {
    return radius == 0 ? 0 : square(radius) / (sphere + cap_offset(radius, sphere));
}

/* The volume of two caps. */
INLINE real lens_volume(real radius, real sphere) {
    real height = cap_height(radius, sphere);
    return PI * height * (square(radius) + square(height) / 3);
}

/* Half the chord from its rim to its top, which bounds the speed of its outline. */
INLINE real cap_inner_extent(real radius, real sphere) {
    return sqrt(square(radius) + square(cap_height(radius, sphere))) / 2;
}

/* Twice the real part of its transform about the middle of the cut, and twice the imaginary part.
 * It is a stack of discs. */
INLINE realv cap_amplitude(realv q, realv qab, realv qc, real radius, real sphere, Rules rules,
                           realv *imaginary) {
    real half_height = cap_height(radius, sphere) / 2;
    Rule rule = gauss_rule(rules, max_lane(q) * cap_inner_extent(radius, sphere));
    realv even = 0, odd = 0; /* the transform about half its height */
    for (uint k = 0; k < rule.count; k++) {
        real rise = half_height * rule.node[k].x, weight = 2 * half_height * rule.node[k].weight;
        real high = half_height - rise, low = half_height + rise; /* depths below the top */
        realv upper = disc_amplitude(qab, sqrt(high * (2 * sphere - high)));
        realv lower = disc_amplitude(qab, sqrt(low * (2 * sphere - low)));
        realv c, s = sin_cos(qc * rise, &c);
        even += weight * c * (upper + lower);
        odd += weight * s * (upper - lower);
    }
    realv c, s = sin_cos(qc * half_height, &c);
    *imaginary = s * even + c * odd;
    return c * even - s * odd;
}

/* A slice at a height z above each end gives 2 cos(qc (length/2 + z)). Expanding that cosine parts
 * the length from the radii: these terms multiply the cylinder's disc, and twice the real and the
 * imaginary part of the transform of one end. */
INLINE void axis_with_ends(realv qc, real length, realv *term) {
    term[0] = line_amplitude(qc, length);
    term[2] = -sin_cos(qc * (length / 2), &term[1]);
}

#endif
