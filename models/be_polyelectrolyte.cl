realv intensity(realv q, real contrast_factor, real bjerrum_length, real virial_param,
                real monomer_length, real salt_concentration, real ionization_degree,
                real polymer_concentration) {
    const real molar = R(6.022136e-4); /* 1 mol/L in 1/Å^3 */
    real monomers = molar * polymer_concentration, coupling = 4 * PI * bjerrum_length;
    real ions = 2 * molar * salt_concentration + ionization_degree * monomers;
    /* The help's formula, multiplied through so that it holds for a neutral polymer too. */
    realv screened = q * q + coupling * ions;
    realv neutral = square(monomer_length) / 12 * q * q - virial_param * monomers;
    real charge = coupling * square(ionization_degree) * monomers;
    return contrast_factor * monomers / (neutral + (charge == 0 ? (realv)0 : charge / screened));
}
