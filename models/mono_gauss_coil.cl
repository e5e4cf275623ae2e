#include "halo/math/exponentials.cl"

real effective_radius(int mode, real rg) { return (mode < 4 ? mode : sqrt(R(5) / 3)) * rg; }

realv intensity(realv q, real i_zero, real rg) {
    realv unused;
    return i_zero * debye(square(rg) * q * q, &unused);
}
