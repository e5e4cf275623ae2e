/* A straight piece of an interface gives the mean of uniform balls over its radii m - h to m + h:
 * 4 pi/3 (m^3 ball_form(q m) sinc(q h) + m h^2 sinc(q m) ball_form(q h)), where nothing cancels. */
#include "halo/math/exponentials.cl"
#include "halo/sas/layers.cl"

enum { ERF, RIGHT_POWER, LEFT_POWER, RIGHT_EXP, LEFT_EXP, BOUCHER };

bool valid(int n_shells, const real *shape, const real *nu, real n_steps) {
    bool finite = true;
    for (int k = 0; k < n_shells; k++)
        finite = finite && (shape[k] != BOUCHER || fabs(nu[k]) >= 4);
    return finite && n_steps >= 1 && n_steps <= 10000;
}

real effective_radius(int n_shells, const real *thickness, const real *interface) {
    return total_of(thickness, n_shells) + total_of(interface, n_shells);
}

real volume(int n_shells, const real *thickness, const real *interface) {
    return ball_volume(effective_radius(n_shells, thickness, interface));
}

real extent(int n_shells, const real *thickness, const real *interface) {
    return 2 * effective_radius(n_shells, thickness, interface);
}

/* The share of the step in SLD that lies below z, up to an offset and a factor. */
INLINE realv profile(int shape, real nu, realv z) {
    if (shape == ERF)
        return erf(nu * R(0.70710678118654752) * (2 * z - 1));
    if (shape == RIGHT_EXP || shape == LEFT_EXP)
        return expm1(-nu * (shape == RIGHT_EXP ? z : 1 - z));
    realv base = shape == RIGHT_POWER ? z : shape == LEFT_POWER ? 1 - z : 1 - z * z;
    return raised(base, shape == BOUCHER ? nu / 2 - 2 : nu);
}

/* The mean ball of one interface. The profile does not depend on q, so its lanes are steps. */
INLINE realv mean_ball(realv q, real radius, real width, int shape, real nu, int steps) {
    real h = width / (2 * steps), level[LANES], first = 0, last = 0;
    realv balls = 0, skins = 0;
    for (int j = 0; j <= steps; j++) {
        if (j % LANES == 0) {
            for (int i = 0; i < LANES; i++)
                level[i] = min(j + i, steps);
            store_lanes(profile(shape, nu, load_lanes(level) / steps), level);
        }
        real m = radius + (2 * j - 1) * h, rise = level[j % LANES] - last;
        last = level[j % LANES];
        if (j == 0) {
            first = last;
            continue;
        }
        balls += rise * m * m * m * ball_form(q * m);
        skins += rise * m * sinc(q * m);
    }
    if (last == first) /* Boucher's at nu = 4, which is flat to the end */
        return uniform_ball(q, radius + width);
    return 4 * PI / 3 / (last - first) * (balls * sinc(q * h) + h * h * skins * ball_form(q * h));
}

realv amplitude(realv q, int n_shells, const real *thickness, const real *interface,
                const real *shape, const real *nu, real n_steps, const realv *sld,
                realv sld_solvent) {
    realv sum = 0;
    real radius = 0;
    for (int k = 0; k < n_shells; radius += interface[k++]) {
        radius += thickness[k];
        sum += (sld[k] - (k + 1 < n_shells ? sld[k + 1] : sld_solvent)) *
               mean_ball(q, radius, interface[k], (int)shape[k], fmax(fabs(nu[k]), R(1e-14)),
                         (int)n_steps);
    }
    return sum;
}
