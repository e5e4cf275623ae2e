#include "halo/math/exponentials.cl"

bool valid(real arms) { return arms >= R(0.5); }

realv intensity(realv q, real rg_squared, real arms) {
    real count = round(arms);
    realv mean, arm = debye(rg_squared * count / (3 * count - 2) * q * q, &mean);
    return (arm + (count - 1) * mean * mean) / count;
}
