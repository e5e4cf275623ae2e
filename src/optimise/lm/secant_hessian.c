#include "optimise/lm/secant_hessian.h"

#include <math.h>

static double row_times(const halo_secant *s, size_t j, const double *vector) {
    double sum = 0;
    for (size_t k = 0; k < s->n; k++)
        sum += s->matrix[j * s->n + k] * vector[k];
    return sum;
}

double halo_secant_along(const halo_secant *s, const double *step) {
    double sum = 0;
    for (size_t j = 0; j < s->n; j++)
        sum += step[j] * row_times(s, j, step);
    return sum;
}

/* The least change that gives S step = (J+ - J)' r+, after shrinking S if it was too large. */
void halo_secant_update(halo_secant *s, const double *gradient) {
    size_t n = s->n;
    double *change = s->before, *miss = s->across, curvature = 0, wanted = 0;
    for (size_t j = 0; j < n; j++) {
        change[j] = gradient[j] - change[j];
        miss[j] = gradient[j] - miss[j];
        curvature += change[j] * s->step[j];
        wanted += miss[j] * s->step[j];
    }
    if (!(curvature > 0))
        return;
    double had = halo_secant_along(s, s->step);
    double size = fabs(wanted) < fabs(had) ? fabs(wanted / had) : 1;
    for (size_t j = 0; j < n; j++)
        miss[j] -= size * row_times(s, j, s->step);
    double excess = (wanted - size * had) / curvature;
    for (size_t j = 0; j < n; j++)
        for (size_t k = 0; k < n; k++)
            s->matrix[j * n + k] =
                size * s->matrix[j * n + k] +
                (miss[j] * change[k] + change[j] * (miss[k] - excess * change[k])) / curvature;
}

/* Cholesky, into the columns of s->work. A pivot may not fall far below Gauss-Newton's. */
static bool factor(halo_secant *s, const int *unknowns, size_t count, const double *r,
                   size_t stride) {
    for (size_t k = 0; k < count; k++) {
        double *column = s->work + k * count;
        for (size_t j = 0; j <= k; j++) {
            double sum = s->matrix[(size_t)unknowns[j] * s->n + (size_t)unknowns[k]], own = 0;
            for (size_t i = 0; i <= j; i++)
                own += r[j * stride + i] * r[k * stride + i];
            for (size_t i = 0; i < j; i++)
                sum -= s->work[j * count + i] * column[i];
            sum += own;
            if (j == k && !(sum > fmax(0.01 * pow(r[k * stride + k], 2), 1e-10 * own)))
                return false;
            column[j] = j == k ? sqrt(sum) : sum / s->work[j * count + j];
        }
    }
    return true;
}

bool halo_secant_augment(halo_secant *s, const int *unknowns, size_t count, double *r,
                         size_t stride, double *projected) {
    if (!factor(s, unknowns, count, r, stride))
        return false;
    for (size_t k = count; k-- > 0;) {
        double gradient = 0;
        for (size_t i = 0; i <= k; i++)
            gradient += r[k * stride + i] * projected[i];
        projected[k] = gradient;
    }
    for (size_t k = 0; k < count; k++) {
        for (size_t i = 0; i <= k; i++)
            r[k * stride + i] = s->work[k * count + i];
        for (size_t i = 0; i < k; i++)
            projected[k] -= r[k * stride + i] * projected[i];
        projected[k] /= r[k * stride + k];
    }
    return true;
}
