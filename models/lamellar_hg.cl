#include "halo/sas/lamellae.cl"

realv intensity(realv q, real length_tail, real length_head, realv sld, realv sld_head,
                realv sld_solvent) {
    realv form =
        bilayer_form(q, length_tail, length_head, sld - sld_solvent, sld_head - sld_solvent);
    return 2 * (length_tail + length_head) * sheet_intensity(q, form);
}
