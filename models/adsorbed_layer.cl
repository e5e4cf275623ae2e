realv intensity(realv q, real second_moment, real adsorbed_amount, real density_shell, real radius,
                real volfraction, realv sld_shell, realv sld_solvent) {
    realv excess = (sld_shell - sld_solvent) * (adsorbed_amount / density_shell) / q;
    return R(0.06) * PI * volfraction / radius * excess * excess *
           exp(-square(second_moment) * q * q);
}
