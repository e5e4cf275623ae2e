#include "halo/sas/wormlike.cl"

bool valid(real kuhn_length) { return kuhn_length > 0; }

int which_formula(real length, real kuhn_length) { return chain_formula(length, kuhn_length); }

real inner_extent(real radius, real axis_ratio) { return 2 * radius * fmax(axis_ratio, R(1)); }

real feature_q(int mode, real length, real kuhn_length) {
    return chain_corner(mode, chain_of(length, kuhn_length));
}

realv chain(realv q, real length, real kuhn_length) {
    return length * chain_form(q, chain_of(length, kuhn_length));
}

realv section(realv q, real radius, real axis_ratio, realv sld, realv sld_solvent, Rules rules) {
    Rule rule = gauss_rule(rules, max_lane(q) * inner_extent(radius, axis_ratio));
    realv sum = 0, contrast = sld - sld_solvent;
    for (uint k = 0; k < rule.count; k++) { /* midpoints of a quarter circle */
        real stretch = sqrt(square(rule.node[k].cosine) + square(axis_ratio * rule.node[k].sine));
        realv form = disc_form(q * (radius * stretch));
        sum += form * form;
    }
    return R(1e-4) * PI * square(radius * axis_ratio) / rule.count * contrast * contrast * sum;
}
