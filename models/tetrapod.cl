/* Every pair of arms is alike, so over all directions |F|^2 has the same mean as
 * 2 |F1|^2 + 2 |F2|^2 + 12 Re(F1 conj F2). These two arms point along (OUT, 0, +-UP). */
#include "halo/sas/cylinder.cl"

#define OUT R(0.57735026918962576)
#define UP R(0.81649658092772603)

real volume(real length, real radius, real thickness) {
    return 4 * cylinder_volume(radius + thickness, length);
}

real extent(real length, real radius, real thickness) {
    return 2 * (UP * length + radius + thickness);
}

real width(real length, real radius, real thickness) {
    return OUT * length + 2 * (radius + thickness);
}

real effective_radius(int mode, real length, real radius, real thickness) {
    return mode == 1 ? equal_ball(volume(length, radius, thickness)) : length;
}

void sections(realv qa, realv qb, realv qc, real radius, real thickness, realv sld_core,
              realv sld_shell, realv sld_solvent, realv *term) {
#pragma unroll
    for (int k = 0; k < 2; k++) {
        realv aside = UP * qa + (k ? OUT : -OUT) * qc, across = sqrt(aside * aside + qb * qb);
        term[k] =
            R(0.01) * ((sld_core - sld_shell) * disc_amplitude(across, radius) +
                       (sld_shell - sld_solvent) * disc_amplitude(across, radius + thickness));
    }
    term[2] = 12 * term[0] * term[1];
    term[0] *= 2 * term[0];
    term[1] *= 2 * term[1];
}

void axes(realv qa, realv qc, real length, realv *term) {
    realv first = line_amplitude(OUT * qa + UP * qc, length);
    realv second = line_amplitude(OUT * qa - UP * qc, length), cosine;
    sin_cos(UP * qc * length, &cosine);
    term[0] = first * first;
    term[1] = second * second;
    term[2] = first * second * cosine;
}
