#include "halo/sas/lamellae.cl"

bool valid(real Nlayers, real d_spacing) { return valid_caille_stack(Nlayers, d_spacing); }

real feature_q(int mode, real d_spacing) { return 2 * PI * mode / d_spacing; }

real feature_width(real Nlayers, real d_spacing) { return 4 / (Nlayers * d_spacing); }

realv sheet(realv q, real thickness, realv sld, realv sld_solvent) {
    return sheet_intensity(q, (sld - sld_solvent) * thickness * sinc(q * (thickness / 2)));
}

realv stack(realv q, real Nlayers, real d_spacing, real Caille_parameter) {
    return caille_stack(q, Nlayers, d_spacing, Caille_parameter);
}
