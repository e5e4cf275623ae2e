#include "halo/sas/lamellae.cl"
#include "halo/sas/rows.cl"

bool valid(real Nlayers) { return Nlayers >= 1 && Nlayers <= R(1e9); }

real feature_q(int mode, real d_spacing) { return 2 * PI * mode / d_spacing; }

real feature_width(real Nlayers, real d_spacing) { return 4 / (Nlayers * d_spacing); }

realv sheet(realv q, real thickness, realv sld, realv sld_solvent) {
    return sheet_intensity(q, (sld - sld_solvent) * sinc(q * (thickness / 2)));
}

realv stack(realv q, real Nlayers, real d_spacing, real sigma_d) {
    realv phase = q * d_spacing, damping = exp(-square(sigma_d) / 2 * phase * phase);
    real whole = floor(Nlayers), part = Nlayers - whole;
    Row row = row_of((uint)whole, scaled(phasor(phase), damping));
    realv pairs = (1 - part) / whole * row.pairs.re + part / (whole + 1) * longer_pairs(row);
    return 2 * pairs - 1;
}
