bool valid(real radius, real radius_core, real thickness) {
    return radius >= radius_core + thickness;
}

real volume(real radius, real radius_core, real thickness, real core_nu, real shell_nu) {
    real height = core_nu * radius_core + shell_nu * thickness;
    return 2 * square(PI) * radius * (radius_core + thickness) * height;
}

/* The longer half axis of the tube. */
real inner_extent(real radius_core, real thickness, real core_nu, real shell_nu) {
    return fmax(radius_core + thickness, core_nu * radius_core + shell_nu * thickness);
}

real extent(real radius, real radius_core, real thickness, real core_nu, real shell_nu) {
    return 2 * (radius + inner_extent(radius_core, thickness, core_nu, shell_nu));
}

/* A tube with half axes a and b is a nest of thin cylinders, of radius + a cos t and height
 * 2 b sin t. The integrand is periodic in t, so midpoints serve. */
INLINE realv torus_amplitude(realv qab, realv qc, real radius, real a, real b, Rule rule) {
    realv sum = 0;
    for (uint k = 0; k < rule.count; k++) {
        real outer = radius + a * rule.node[k].cosine, inner = radius - a * rule.node[k].cosine;
        realv rings = outer * bessel_j0(qab * outer) + inner * bessel_j0(qab * inner);
        sum += square(rule.node[k].sine) * sinc(qc * (b * rule.node[k].sine)) * rings;
    }
    return 2 * square(PI) * a * b / rule.count * sum;
}

realv amplitude(realv q, realv qab, realv qc, real radius, real radius_core, real thickness,
                real core_nu, real shell_nu, realv sld_core, realv sld_shell, realv sld_solvent,
                Rules rules) {
    real tube = inner_extent(radius_core, thickness, core_nu, shell_nu);
    real height = core_nu * radius_core;
    Rule rule = gauss_rule(rules, max_lane(q) * tube);
    realv core = torus_amplitude(qab, qc, radius, radius_core, height, rule);
    realv whole = torus_amplitude(qab, qc, radius, radius_core + thickness,
                                  height + shell_nu * thickness, rule);
    return (sld_core - sld_shell) * core + (sld_shell - sld_solvent) * whole;
}
