/* 1/S = 1 - n C(k), where the direct correlation is -(a + b r + c r^3) in the core and the depth
 * in the well, with r in diameters (Sharma and Sharma 1977). */

/* The integral of (a + b r + c r^3) r^2 sinc(k r) over the core. */
INLINE realv core_transform(realv k, real a, real b, real c) {
    realv near = 0, z = k * k; /* the closed form cancels at low k */
#pragma unroll
    for (int j = HALO_F64 ? 24 : 14; j >= 0; j -= 2)
        near = a * (R(1) / (j + 3)) + b * (R(1) / (j + 4)) + c * (R(1) / (j + 6)) -
               z * (R(1) / ((j + 2) * (j + 3))) * near;
    realv cosine, s = sin_cos(k, &cosine), t = 1 / z;
    realv far = t * (k * s * t * (a + 2 * b + c * (4 - 24 * t)) - (a + b + c) * cosine +
                     t * (12 * c * cosine + (1 - cosine) * (24 * c * t - 2 * b)));
    return k < R(2.5) ? near : far;
}

bool valid(real volfraction) { return volfraction >= 0 && volfraction < 1; }

real extent(real radius_effective, real wellwidth) { return 4 * radius_effective * wellwidth; }

realv intensity(realv q, real radius_effective, real volfraction, real welldepth, real wellwidth) {
    real eta = volfraction, cube = eta * eta * eta, crowding = 1 / square(square(1 - eta));
    real a = (square(1 + 2 * eta) + cube * (eta - 4)) * crowding;
    real b = -eta * (18 + eta * (20 - 12 * eta + cube)) / 3 * crowding;
    realv k = 2 * radius_effective * q;
    realv well = wellwidth * square(wellwidth) * ball_form(k * wellwidth) - ball_form(k);
    return 1 / (1 + 8 * eta * (3 * core_transform(k, a, b, eta * a / 2) - welldepth * well));
}
