#include "numeric/linear.h"

#include <dlfcn.h>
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
} lapack;

static void load(void) {
    void *library = dlopen("liblapack.so.3", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return;
    *(void **)&lapack.syrk = dlsym(library, "dsyrk_");
    *(void **)&lapack.posv = dlsym(library, "dposv_");
    *(void **)&lapack.sygv = dlsym(library, "dsygv_");
}

halo_status halo_linear_load(halo_error *err) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    if (!lapack.sygv)
        load();
    pthread_mutex_unlock(&lock);
    if (!lapack.syrk || !lapack.posv || !lapack.sygv)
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
