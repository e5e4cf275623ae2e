realv intensity(realv q, real rg) { return exp(q * q * (-rg * fabs(rg) / 3)); }
