#include "halo/sas/empirical.cl"

realv intensity(realv q, real lorentz_scale_1, real lorentz_length_1, real lorentz_exp_1,
                real lorentz_scale_2, real lorentz_length_2, real lorentz_exp_2) {
    return lorentz_term(q * lorentz_length_1, lorentz_scale_1, lorentz_exp_1) +
           lorentz_term(q * lorentz_length_2, lorentz_scale_2, lorentz_exp_2);
}
