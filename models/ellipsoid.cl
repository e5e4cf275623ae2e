real volume(real radius_polar, real radius_equatorial) {
    return 4 * PI / 3 * radius_polar * square(radius_equatorial);
}

real extent(real radius_polar, real radius_equatorial) {
    return 2 * fmax(radius_polar, radius_equatorial);
}

real effective_radius(int mode, real radius_polar, real radius_equatorial) {
    switch (mode) {
    case 1:
        return spheroid_radius(radius_polar, radius_equatorial);
    case 2:
        return equal_ball(volume(radius_polar, radius_equatorial));
    case 3:
        return fmin(radius_polar, radius_equatorial);
    default:
        return fmax(radius_polar, radius_equatorial);
    }
}

realv amplitude(realv qab, realv qc, real radius_polar, real radius_equatorial, realv sld,
                realv sld_solvent) {
    realv across = qab * radius_equatorial, along = qc * radius_polar;
    return (sld - sld_solvent) * volume(radius_polar, radius_equatorial) *
           ball_form(sqrt(across * across + along * along));
}
