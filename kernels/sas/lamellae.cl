/* Sheets of infinite area, at random orientations. */
#ifndef HALO_LAMELLAE
#define HALO_LAMELLAE

/* The transform across a bilayer, over its thickness: tails in the middle, and heads outside. */
INLINE realv bilayer_form(realv q, real tail, real head, realv tail_contrast, realv head_contrast) {
    real share = head == 0 ? 0 : head / (tail + head);
    realv c;
    sin_cos(q * (tail + head / 2), &c);
    return (1 - share) * tail_contrast * sinc(q * tail) +
           share * head_contrast * c * sinc(q * (head / 2));
}

/* I in 1/cm of sheets whose transform across is f, at 1 Å^2 of sheet in each Å^3. */
INLINE realv sheet_intensity(realv q, realv f) { return R(2e-4) * PI / (q * q) * f * f; }

/* The structure factor of a stack that bends thermally (Nallet, Laversanne and Roux 1993), over
 * the spacing. Sheets k apart are correlated by (pi exp(gamma) k)^-(eta (q spacing/(2 pi))^2). */
INLINE realv caille_stack(realv q, real layers, real spacing, real eta) {
    const real log_pi_plus_gamma = R(1.7219455507509331);
    int count = (int)layers;
    realv phase = q * spacing, exponent = -eta / (4 * PI * PI) * phase * phase;
    realv step_cosine, step_sine = sin_cos(phase, &step_cosine), c = 1, s = 0, sum = 0;
    for (int k = 1; k < count; k++) {
        realv turned = c * step_cosine - s * step_sine;
        s = s * step_cosine + c * step_sine;
        c = turned;
        sum += (real)(count - k) * c * exp(exponent * (log((realv)k) + log_pi_plus_gamma));
    }
    return (1 + R(2) / count * sum) / spacing;
}

INLINE bool valid_caille_stack(real layers, real spacing) {
    return layers >= 1 && layers <= R(1e5) && spacing > 0;
}

#endif
