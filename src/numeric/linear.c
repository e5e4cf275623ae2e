#include "numeric/linear.h"

#include <dlfcn.h>
#include <float.h>
#include <math.h>
#include <pthread.h>

#include "core/util.h"

/* Fortran takes the length of each string after the other arguments. */
static struct {
    void (*syrk)(const char *, const char *, const int *, const int *, const double *,
                 const double *, const int *, const double *, double *, const int *, size_t,
                 size_t);
    void (*posv)(const char *, const int *, const int *, double *, const int *, double *,
                 const int *, int *, size_t);
    void (*sygv)(const int *, const char *, const char *, const int *, double *, const int *,
                 double *, const int *, double *, double *, const int *, int *, size_t, size_t);
    void (*gemm)(const char *, const char *, const int *, const int *, const int *, const double *,
                 const double *, const int *, const double *, const int *, const double *, double *,
                 const int *, size_t, size_t);
    void (*gesvx)(const char *, const char *, const int *, const int *, double *, const int *,
                  double *, const int *, int *, char *, double *, double *, double *, const int *,
                  double *, const int *, double *, double *, double *, double *, int *, int *,
                  size_t, size_t, size_t);
    void (*gelss)(const int *, const int *, const int *, double *, const int *, double *,
                  const int *, double *, const double *, int *, double *, const int *, int *);
} lapack;

static void load(void) {
    void *library = dlopen("liblapack.so.3", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return;
    *(void **)&lapack.syrk = dlsym(library, "dsyrk_");
    *(void **)&lapack.posv = dlsym(library, "dposv_");
    *(void **)&lapack.gemm = dlsym(library, "dgemm_");
    *(void **)&lapack.gesvx = dlsym(library, "dgesvx_");
    *(void **)&lapack.gelss = dlsym(library, "dgelss_");
    *(void **)&lapack.sygv = dlsym(library, "dsygv_");
}

halo_status halo_linear_load(halo_error *err) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    if (!lapack.sygv)
        load();
    pthread_mutex_unlock(&lock);
    if (!lapack.syrk || !lapack.posv || !lapack.sygv || !lapack.gemm || !lapack.gesvx ||
        !lapack.gelss)
        return halo_fail(err, HALO_EDEVICE,
                         "this needs LAPACK; expected liblapack.so.3 (apt install liblapack3)");
    return HALO_OK;
}

void halo_linear_gram(const double *a, size_t rows, size_t n, double *out) {
    int k = (int)rows, size = (int)n;
    lapack.syrk("L", "T", &size, &k, &(double){1}, a, &k, &(double){0}, out, &size, 1, 1);
}

double halo_linear_solve(double *a, size_t n, double *b) {
    int size = (int)n, stride = MAX(size, 1), info;
    lapack.posv("L", &size, &(int){b != NULL}, a, &stride, b ? b : a, &stride, &info, 1);
    double sum = info == 0 ? 0 : NAN;
    for (size_t j = 0; j < n; j++)
        sum += 2 * log(a[j * n + j]);
    return sum;
}

/* LAPACK may end the process over a NaN. */
bool halo_linear_eigen(double *a, double *b, size_t n, double *values, double *work) {
    int size = (int)n, info = 0;
    for (size_t j = 0; j < n; j++)
        info |= !(a[j * n + j] < 1e280);
    if (info == 0)
        lapack.sygv(&(int){1}, "V", "L", &size, a, &size, b, &size, values, work,
                    &(int){HALO_EIGEN_WORK * size}, &info, 1, 1);
    return info == 0;
}

void halo_linear_product(const double *a, const double *b, halo_system size, double *out) {
    lapack.gemm("N", "N", &size.rows, &size.sides, &size.columns, &(double){1}, a, &size.rows, b,
                &size.columns, &(double){0}, out, &size.rows, 1, 1);
}

halo_status halo_linear_general(double *a, double *b, halo_system size, double *x,
                                halo_error *err) {
    size_t n = (size_t)size.rows, sides = (size_t)size.sides;
    double *factors = malloc((n * n + 7 * n + 2 * sides) * sizeof *factors), condition;
    if (!factors)
        return halo_fail_memory(err);
    double *scales = factors + n * n, *errors = scales + 2 * n, *work = errors + 2 * sides;
    int *whole = (int *)(work + 4 * n), info; /* two in the room of each double */
    lapack.gesvx("E", "N", &size.rows, &size.sides, a, &size.rows, factors, &size.rows, whole,
                 &(char){'N'}, scales, scales + n, b, &size.rows, x, &size.rows, &condition, errors,
                 errors + sides, work, whole + n, &info, 1, 1, 1);
    free(factors);
    if (info != 0)
        return halo_fail(err, HALO_EINVAL,
                         "the matrix is singular, to within rounding; expected independent rows, "
                         "or least_squares");
    return HALO_OK;
}

halo_status halo_linear_least_squares(double *a, double *b, halo_system size, int *rank,
                                      halo_error *err) {
    int least = MIN(size.rows, size.columns), most = MAX(size.rows, size.columns), info;
    int room = 5 * least + MAX(most, size.sides);
    double *values = malloc(((size_t)least + (size_t)room) * sizeof *values);
    if (!values)
        return halo_fail_memory(err);
    lapack.gelss(&size.rows, &size.columns, &size.sides, a, &size.rows, b, &most, values,
                 &(double){most * DBL_EPSILON}, rank, values + least, &room, &info);
    free(values);
    return info == 0
               ? HALO_OK
               : halo_fail(err, HALO_ERANGE, "the singular values of the matrix did not converge");
}
