#include "halo/math/exponentials.cl"

realv intensity(realv q, real ndensity, real v_core, real v_corona, realv sld_solvent,
                realv sld_core, realv sld_corona, real radius_core, real rg, real d_penetration,
                real n_aggreg) {
    realv core = v_core * (sld_core - sld_solvent) * ball_form(q * radius_core);
    realv chain = v_corona * (sld_corona - sld_solvent), mean;
    realv alone = chain * chain * debye(square(rg) * q * q, &mean);
    realv corona = chain * mean * sinc(q * (radius_core + d_penetration * rg));
    realv whole = n_aggreg * (core + corona);
    return R(1e-13) * ndensity * (whole * whole + n_aggreg * (alone - corona * corona));
}
