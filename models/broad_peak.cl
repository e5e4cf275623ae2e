#include "halo/sas/empirical.cl"

/* The peak, and the cusp at its top. */
real feature_q(int mode, real peak_pos, real width_exp) {
    return mode == 1 || (mode == 2 && width_exp != 2) ? peak_pos : 0;
}

real feature_width(int mode, real correlation_length) {
    return mode == 1 ? 1 / correlation_length : 0;
}

realv intensity(realv q, real porod_scale, real porod_exp, real peak_scale, real correlation_length,
                real peak_pos, real width_exp, real shape_exp) {
    realv sum = power_term(q, porod_scale, porod_exp) +
                lorentz_term((q - peak_pos) * correlation_length, peak_scale, width_exp);
    return shape_exp == 1 ? sum : shape_exp == 2 ? sum * sum : raised(sum, shape_exp);
}
