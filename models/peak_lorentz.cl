real feature_q(real peak_pos) { return peak_pos; }

real feature_width(real peak_hwhm) { return peak_hwhm; }

realv intensity(realv q, real peak_pos, real peak_hwhm) {
    realv x = (q - peak_pos) / peak_hwhm;
    return 1 / (1 + x * x);
}
