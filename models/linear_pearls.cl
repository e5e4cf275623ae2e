bool valid(real num_pearls) { return num_pearls >= 1 && num_pearls <= R(1e5); }

real extent(real radius, real edge_sep, real num_pearls) {
    return 2 * radius + (num_pearls - 1) * fabs(edge_sep + 2 * radius);
}

realv intensity(realv q, real radius, real edge_sep, real num_pearls, realv sld,
                realv sld_solvent) {
    int count = (int)num_pearls;
    realv sum = 0, pearl = (sld - sld_solvent) * ball_form(q * radius);
    for (int k = 1; k < count; k++)
        sum += (real)(count - k) * sinc(q * (k * (edge_sep + 2 * radius)));
    return R(1e-4) * ball_volume(radius) * pearl * pearl * (1 + R(2) / count * sum);
}
