/* Transforms along one axis, of which those of cylinders and boxes are products. */
#ifndef HALO_LINE
#define HALO_LINE

INLINE realv line_amplitude(realv q, real length) { return length * sinc(q * (length / 2)); }

/* What a layer on each end adds to a line. As a difference, a thin one would cancel. */
INLINE realv layers_amplitude(realv q, real length, real thickness) {
    return 2 * line_amplitude(q, thickness) * cosine(q * ((length + thickness) / 2));
}

#endif
