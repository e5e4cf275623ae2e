real feature_q(real d) { return 2 * PI / fabs(d); }

real feature_width(real xi) { return 1 / xi; }

realv intensity(realv q, real volfraction_a, realv sld_a, realv sld_b, real d, real xi) {
    /* The quartic in q as a product, which does not cancel at a sharp peak */
    realv below = xi * (q - 2 * PI / d), above = xi * (q + 2 * PI / d), contrast = sld_a - sld_b;
    return R(8e-4) * PI * volfraction_a * (1 - volfraction_a) * xi * square(xi) * contrast *
           contrast / ((1 + below * below) * (1 + above * above));
}
