realv intensity(realv q) { return 1 / (q * q * (q * q)); }
