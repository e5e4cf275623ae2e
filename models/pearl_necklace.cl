/* The joints are free, so each one between two parts multiplies their interference by
 * sinc(q spacing) (Schweins and Huber 2004). */
#include "halo/math/sine_integral.cl"
#include "halo/sas/cylinder.cl"
#include "halo/sas/rows.cl"

bool valid(real radius, real thick_string, real num_pearls) {
    return thick_string < radius && num_pearls >= 1 && num_pearls <= R(1e9);
}

real volume(real radius, real edge_sep, real thick_string, real num_pearls) {
    return num_pearls * ball_volume(radius) +
           (num_pearls - 1) * cylinder_volume(thick_string / 2, edge_sep);
}

real extent(real radius, real edge_sep, real num_pearls) {
    return 2 * radius + (num_pearls - 1) * (edge_sep + 2 * radius);
}

real effective_radius(real radius, real edge_sep, real thick_string, real num_pearls) {
    return equal_ball(volume(radius, edge_sep, thick_string, num_pearls));
}

realv intensity(realv q, real radius, real edge_sep, real thick_string, real num_pearls, realv sld,
                realv sld_string, realv sld_solvent) {
    real strings = num_pearls - 1, far_end = radius + edge_sep;
    realv pearl = (sld - sld_solvent) * ball_volume(radius) * ball_form(q * radius);
    realv per_length = (sld_string - sld_solvent) * (PI / 4 * square(thick_string));
    /* A string as seen from the centre of a pearl that it joins, and with itself */
    realv string = per_length * (far_end * mean_sinc(q * far_end) - radius * mean_sinc(q * radius));
    realv mass = per_length * edge_sep, along = sinc(q * (edge_sep / 2));
    realv rod = mass * mass * (2 * mean_sinc(q * edge_sep) - along * along);

    Complex joint = {sinc(q * (edge_sep + 2 * radius)), 0};
    Row row = row_of((uint)strings, joint);
    return R(1e-4) * (pearl * pearl * (2 * longer_pairs(row) - num_pearls) + strings * rod +
                      2 * string * string * (row.pairs.re - row.first.re) +
                      4 * pearl * string * row.pairs.re);
}
