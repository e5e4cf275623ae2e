#include "halo/sas/lamellae.cl"

bool valid(real Nlayers, real d_spacing) { return valid_caille_stack(Nlayers, d_spacing); }

realv intensity(realv q, real thickness, real Nlayers, real d_spacing, real Caille_parameter,
                realv sld, realv sld_solvent) {
    realv form = (sld - sld_solvent) * sinc(q * (thickness / 2));
    return sheet_intensity(q, form, square(thickness)) *
           caille_stack(q, Nlayers, d_spacing, Caille_parameter);
}
