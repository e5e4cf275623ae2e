/* Fewer rows for the same least squares. In a simultaneous fit, a part's rows have zeros for all
 * the other parts' own values, so they can be factored by themselves at little cost. */
#pragma once

#include <stddef.h>

/* Replaces a, which has n columns of m >= n rows, and b by rows with the same a'a and a'b. Returns
 * their number, at least n; the columns stay m apart. work has room for n. */
size_t halo_condense_rows(double *a, double *b, size_t m, size_t n, int *work);
