real volume(real length_a, real length_b, real length_c) { return length_a * length_b * length_c; }

real width(real length_a, real length_b) { return sqrt(square(length_a) + square(length_b)); }

real extent(real length_a, real length_b, real length_c) {
    return sqrt(square(length_a) + square(length_b) + square(length_c));
}

real effective_radius(int mode, real length_a, real length_b, real length_c) {
    switch (mode) {
    case 1:
        return box_radius(length_a, length_b, length_c);
    case 2:
        return equal_ball(volume(length_a, length_b, length_c));
    case 3:
        return length_a / 2;
    case 4:
        return length_b / 2;
    case 5:
        return length_c / 2;
    case 6:
        return sqrt(length_a * length_b / PI);
    case 7:
        return width(length_a, length_b) / 2;
    default:
        return extent(length_a, length_b, length_c) / 2;
    }
}

realv side_a(realv qa, real length_a) { return length_a * sinc(qa * (length_a / 2)); }

realv side_b(realv qb, real length_b) { return length_b * sinc(qb * (length_b / 2)); }

realv side_c(realv qc, real length_c, realv sld, realv sld_solvent) {
    return (sld - sld_solvent) * length_c * sinc(qc * (length_c / 2));
}
