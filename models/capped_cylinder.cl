/* A cap is a stack of discs at heights z above the end of the cylinder, and the two caps give
 * 2 cos(qc (length/2 + z)) for each. Expanding that cosine parts the length from the radii. */
#include "halo/sas/cylinder.cl"

/* radius_cap - sqrt(radius_cap^2 - radius^2), which would cancel for a flat cap */
INLINE real cap_height(real radius, real radius_cap) {
    real below = sqrt((radius_cap - radius) * (radius_cap + radius));
    return radius == 0 ? 0 : square(radius) / (radius_cap + below);
}

bool valid(real radius, real radius_cap) { return radius_cap >= radius; }

real volume(real radius, real radius_cap, real length) {
    real height = cap_height(radius, radius_cap);
    return cylinder_volume(radius, length) + PI * height * (square(radius) + square(height) / 3);
}

/* The diagonal of the cylinder that encloses it. */
real extent(real radius, real radius_cap, real length) {
    return cylinder_diagonal(radius, length + 2 * cap_height(radius, radius_cap));
}

/* Half the chord from a cap's rim to its top, which bounds the speed of its outline. */
real inner_extent(real radius, real radius_cap) {
    return sqrt(square(radius) + square(cap_height(radius, radius_cap))) / 2;
}

real effective_radius(int mode, real radius, real radius_cap, real length) {
    real height = cap_height(radius, radius_cap);
    switch (mode) {
    case 1:
        return rod_radius(radius, length + 2 * height);
    case 2:
        return equal_ball(volume(radius, radius_cap, length));
    case 3:
        return radius;
    case 4:
        return length / 2;
    default:
        return length / 2 + 2 * radius_cap - height;
    }
}

void section(realv q, realv qab, realv qc, real radius, real radius_cap, realv sld,
             realv sld_solvent, Rules rules, realv *term) {
    real half_height = cap_height(radius, radius_cap) / 2;
    Rule rule = gauss_rule(rules, max_lane(q) * inner_extent(radius, radius_cap));
    realv even = 0, odd = 0; /* the transform about the middle of the cap */
    for (uint k = 0; k < rule.count; k++) {
        real rise = half_height * rule.node[k].x;
        real high = half_height - rise, low = half_height + rise; /* depths below the top */
        realv upper = disc_amplitude(qab, sqrt(high * (2 * radius_cap - high)));
        realv lower = disc_amplitude(qab, sqrt(low * (2 * radius_cap - low)));
        realv c, s = sin_cos(qc * rise, &c);
        even += rule.node[k].weight * c * (upper + lower);
        odd += rule.node[k].weight * s * (upper - lower);
    }
    realv contrast = sld - sld_solvent, c, s = sin_cos(qc * half_height, &c);
    term[0] = contrast * disc_amplitude(qab, radius);
    term[1] = contrast * (2 * half_height) * (c * even - s * odd);
    term[2] = contrast * (2 * half_height) * (s * even + c * odd);
}

void axial(realv qc, real length, realv *term) {
    term[0] = line_amplitude(qc, length);
    term[2] = -sin_cos(qc * (length / 2), &term[1]);
}
