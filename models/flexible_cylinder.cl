#include "halo/sas/cylinder.cl"
#include "halo/sas/wormlike.cl"

bool valid(real kuhn_length) { return kuhn_length > 0; }

int which_formula(real length, real kuhn_length) { return chain_formula(length, kuhn_length); }

bool prepare(real length, real kuhn_length, global real *constants) {
    *(global Chain *)constants = chain_of(length, kuhn_length);
    return true;
}

real feature_q(int mode, real length, real kuhn_length) {
    return chain_corner(mode, chain_of(length, kuhn_length));
}

realv intensity(realv q, real length, real radius, realv sld, realv sld_solvent,
                global const real *constants) {
    realv section = (sld - sld_solvent) * disc_form(q * radius);
    return R(1e-4) * cylinder_volume(radius, length) * section * section *
           chain_form(q, *(global const Chain *)constants);
}
