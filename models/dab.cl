realv intensity(realv q, real cor_length) {
    realv root = cor_length / (1 + square(cor_length) * q * q);
    return cor_length * root * root;
}
