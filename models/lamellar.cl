#include "halo/sas/lamellae.cl"

realv intensity(realv q, real thickness, realv sld, realv sld_solvent) {
    return thickness * sheet_intensity(q, (sld - sld_solvent) * sinc(q * (thickness / 2)));
}
