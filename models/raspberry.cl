real extent(real radius_lg, real radius_sm, real penetration) {
    return 2 * fmax(radius_lg, fabs(radius_lg + penetration * radius_sm) + radius_sm);
}

real effective_radius(int mode, real radius_lg, real radius_sm, real penetration) {
    return mode == 1 ? radius_lg : radius_lg + 2 * radius_sm - penetration;
}

realv intensity(realv q, realv sld_lg, realv sld_sm, realv sld_solvent, real volfraction_lg,
                real volfraction_sm, real surface_fraction, real radius_lg, real radius_sm,
                real penetration) {
    /* Scattering lengths are per volume of the large sphere: bound is N V_small/V_large. */
    real bound = volfraction_sm * surface_fraction / volfraction_lg;
    real volume_lg = ball_volume(radius_lg), volume_sm = ball_volume(radius_sm);
    realv contrast_lg = fabs(sld_lg - sld_solvent), contrast_sm = fabs(sld_sm - sld_solvent);
    realv small = contrast_sm * ball_form(q * radius_sm);
    realv shell = sinc(q * (radius_lg + penetration * radius_sm));
    realv whole = contrast_lg * ball_form(q * radius_lg) + bound * small * shell;
    realv total = contrast_lg + bound * contrast_sm;
    realv form =
        volume_lg * whole * whole + bound * volume_sm * small * small * (1 - shell * shell);
    realv weight =
        volfraction_lg * (contrast_lg * contrast_lg + square(bound) * contrast_sm * contrast_sm);
    realv loose = volfraction_sm * (1 - surface_fraction) * volume_sm * small * small;
    realv complexes = radius_lg * total == 0 ? (realv)0 : weight * form / (total * total);
    return R(1e-4) * (complexes + loose);
}
