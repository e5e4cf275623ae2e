#include "halo/math/exponentials.cl"

realv intensity(realv q, real power) { return raised(q, -power); }
