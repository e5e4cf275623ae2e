/* The product of two matrices, on the pool's threads. No digit depends on their number. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Each is stored by rows, which start a stride apart. */
typedef struct halo_product {
    size_t rows, inner, columns;
    const double *a;
    size_t a_stride;
    const double *b;
    size_t b_stride;
    double *out;
    size_t out_stride;
    bool adds; /* to what out holds */
} halo_product;

void halo_multiply(halo_product product);
