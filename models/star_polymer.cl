#include "halo/math/exponentials.cl"

bool valid(real arms) { return arms >= 1; }

realv intensity(realv q, real rg_squared, real arms) {
    realv mean, arm = debye(rg_squared * arms / (3 * arms - 2) * q * q, &mean);
    return (arm + (arms - 1) * mean * mean) / arms;
}
