#include "halo/sas/empirical.cl"

realv intensity(realv q, real porod_scale, real porod_exp, real peak_scale, real correlation_length,
                real peak_pos, real width_exp, real shape_exp) {
    realv sum = power_term(q, porod_scale, porod_exp) +
                lorentz_term((q - peak_pos) * correlation_length, peak_scale, width_exp);
    return shape_exp == 1 ? sum : shape_exp == 2 ? sum * sum : raised(sum, shape_exp);
}
