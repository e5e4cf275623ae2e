real feature_q(real peak_pos) { return peak_pos; }

real feature_width(real sigma) { return sigma; }

realv intensity(realv q, real peak_pos, real sigma) {
    realv x = (q - peak_pos) / sigma;
    return exp(-x * x / 2);
}
