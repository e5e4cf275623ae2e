real volume(real radius) { return ball_volume(radius); }

real extent(real radius) { return 2 * radius; }

real effective_radius(real radius) { return radius; }

realv amplitude(realv q, real radius, realv sld, realv sld_solvent) {
    return (sld - sld_solvent) * ball_volume(radius) * ball_form(q * radius);
}
