/* Dense linear algebra, by LAPACK. It is loaded on first use, so that it costs no start-up.
 * Matrices are stored by columns, and of a symmetric one only the lower triangle counts. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "core/error.h"

/* Must succeed before any of the others, which any thread may call. */
halo_status halo_linear_load(halo_error *err);

/* out = a'a, for a of rows x n. */
void halo_linear_gram(const double *a, size_t rows, size_t n, double *out);

/* Replaces b by the solution of a x = b, and a by its Cholesky factor. Returns the logarithm of
 * a's determinant, or NaN if a is not positive definite. b may be NULL. */
double halo_linear_solve(double *a, size_t n, double *b);

enum { HALO_EIGEN_WORK = 34 }; /* times n */

/* Solves a v = value b v, for a positive definite b, which is spoilt. The columns of a become the
 * vectors, with v'b v = 1, and the values ascend. */
bool halo_linear_eigen(double *a, double *b, size_t n, double *values, double *work);

/* A matrix a of rows x columns, and that many right-hand sides b. Each is at least 1. */
typedef struct halo_system {
    int rows, columns, sides;
} halo_system;

/* out = a b. */
void halo_linear_product(const double *a, const double *b, halo_system size, double *out);

/* The next two spoil a and b, which must be finite. This one solves a x = b for a square a, which
 * it scales first, and refines x. */
halo_status halo_linear_general(double *a, double *b, halo_system size, double *x, halo_error *err);

/* Replaces b by the shortest x that minimises |a x - b|. Its columns have room for either. */
halo_status halo_linear_least_squares(double *a, double *b, halo_system size, int *rank,
                                      halo_error *err);
