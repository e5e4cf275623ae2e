realv intensity(realv q, real gauss_scale, real cor_length_static, real lorentz_scale,
                real cor_length_dynamic) {
    return gauss_scale * exp(-square(cor_length_static) / 2 * q * q) +
           lorentz_scale / (1 + square(cor_length_dynamic) * q * q);
}
