realv intensity(realv q, real cor_length) { return 1 / (1 + q * q * square(cor_length)); }
