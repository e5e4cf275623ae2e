realv intensity(realv q, real peak_pos, real sigma) {
    realv x = (q - peak_pos) / sigma;
    return exp(-x * x / 2);
}
