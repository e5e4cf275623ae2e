real volume(real radius) { return ball_volume(radius); }

real effective_radius(int mode, real radius, real fuzziness) {
    return mode == 1 ? radius : radius + fuzziness;
}

realv ball(realv q, real radius, realv sld, realv sld_solvent) {
    return (sld - sld_solvent) * ball_volume(radius) * ball_form(q * radius);
}

realv blur(realv q, real fuzziness) { return exp(q * q * (-square(fuzziness) / 2)); }
