#include "halo/sas/lamellae.cl"

realv intensity(realv q, real thickness, realv sld, realv sld_solvent) {
    return sheet_intensity(q, (sld - sld_solvent) * sinc(q * (thickness / 2)), thickness);
}
