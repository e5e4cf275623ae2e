#include "halo/sas/cylinder.cl"
#include "halo/sas/wormlike.cl"

bool valid(real kuhn_length) { return kuhn_length > 0; }

real inner_extent(real radius, real axis_ratio) { return 2 * radius * fmax(axis_ratio, R(1)); }

bool prepare(real length, real kuhn_length, global real *constants) {
    return prepare_chain(length, kuhn_length, constants);
}

realv intensity(realv q, real length, real radius, real axis_ratio, realv sld, realv sld_solvent,
                Rules rules, global const real *constants) {
    Rule rule = gauss_rule(rules, max_lane(q) * inner_extent(radius, axis_ratio));
    realv section = 0, contrast = sld - sld_solvent;
    for (uint k = 0; k < rule.count; k++) { /* midpoints of a quarter circle */
        real stretch = sqrt(square(rule.node[k].cosine) + square(axis_ratio * rule.node[k].sine));
        realv form = disc_form(q * (radius * stretch));
        section += form * form;
    }
    return R(1e-4) * cylinder_volume(radius * axis_ratio, length) / rule.count * contrast *
           contrast * section * chain_form(q, constants);
}
