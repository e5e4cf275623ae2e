realv intensity(realv q, real peak_pos, real peak_hwhm) {
    realv x = (q - peak_pos) / peak_hwhm;
    return 1 / (1 + x * x);
}
