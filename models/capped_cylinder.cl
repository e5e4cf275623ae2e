#include "halo/sas/cap.cl"

bool valid(real radius, real radius_cap) { return radius_cap >= radius; }

real volume(real radius, real radius_cap, real length) {
    return cylinder_volume(radius, length) + lens_volume(radius, radius_cap);
}

/* The diagonal of the cylinder that encloses it. */
real extent(real radius, real radius_cap, real length) {
    return cylinder_diagonal(radius, length + 2 * cap_height(radius, radius_cap));
}

real inner_extent(real radius, real radius_cap) { return cap_inner_extent(radius, radius_cap); }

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
    realv imaginary, cap = cap_amplitude(q, qab, qc, radius, radius_cap, rules, &imaginary);
    realv contrast = sld - sld_solvent;
    term[0] = contrast * disc_amplitude(qab, radius);
    term[1] = contrast * cap;
    term[2] = contrast * imaginary;
}

void axial(realv qc, real length, realv *term) { axis_with_ends(qc, length, term); }
