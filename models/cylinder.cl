#include "halo/sas/cylinder.cl"

real volume(real radius, real length) { return cylinder_volume(radius, length); }

real extent(real radius, real length) { return cylinder_diagonal(radius, length); }

real effective_radius(int mode, real radius, real length) {
    return cylinder_effective_radius(mode, radius, length);
}

realv radial(realv qab, real radius, realv sld, realv sld_solvent) {
    return (sld - sld_solvent) * disc_amplitude(qab, radius);
}

realv axial(realv qc, real length) { return line_amplitude(qc, length); }
