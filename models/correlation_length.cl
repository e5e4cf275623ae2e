#include "halo/sas/empirical.cl"

realv intensity(realv q, real lorentz_scale, real porod_scale, real cor_length, real porod_exp,
                real lorentz_exp) {
    return power_term(q, porod_scale, porod_exp) +
           lorentz_term(q * cor_length, lorentz_scale, lorentz_exp);
}
