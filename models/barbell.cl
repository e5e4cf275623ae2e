/* A bell is a whole sphere, less the cap that lies within the cylinder and points inwards. */
#include "halo/sas/cap.cl"

bool valid(real radius, real radius_bell) { return radius_bell >= radius; }

real volume(real radius, real radius_bell, real length) {
    return cylinder_volume(radius, length) + 2 * ball_volume(radius_bell) -
           lens_volume(radius, radius_bell);
}

real extent(real radius, real radius_bell, real length) {
    return length + 2 * (cap_offset(radius, radius_bell) + radius_bell);
}

real inner_extent(real radius, real radius_bell) { return cap_inner_extent(radius, radius_bell); }

real effective_radius(int mode, real radius, real radius_bell, real length) {
    switch (mode) {
    case 1:
        return rod_radius(radius_bell, length + 2 * (cap_offset(radius, radius_bell) + radius));
    case 2:
        return equal_ball(volume(radius, radius_bell, length));
    case 3:
        return radius;
    case 4:
        return length / 2;
    default:
        return extent(radius, radius_bell, length) / 2;
    }
}

void section(realv q, realv qab, realv qc, real radius, real radius_bell, realv sld,
             realv sld_solvent, Rules rules, realv *term) {
    realv imaginary, cap = cap_amplitude(q, qab, qc, radius, radius_bell, rules, &imaginary);
    realv balls = 2 * ball_volume(radius_bell) * ball_form(q * radius_bell);
    realv contrast = sld - sld_solvent, c, s = sin_cos(qc * cap_offset(radius, radius_bell), &c);
    term[0] = contrast * disc_amplitude(qab, radius);
    term[1] = contrast * (balls * c - cap);
    term[2] = contrast * (balls * s + imaginary);
}

void axial(realv qc, real length, realv *term) { axis_with_ends(qc, length, term); }
