/* The baseline of a docking search: dock_fftw NX NY NZ prints the median CPU seconds of one forward
 * and two inverse real transforms of that grid, in place, in single precision and on one thread. */
#include <fftw3.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { RUNS = 9 };

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv) {
    if (argc != 4)
        return 2;
    int nx = atoi(argv[1]), ny = atoi(argv[2]), nz = atoi(argv[3]);
    size_t count = (size_t)nz * ny * (nx / 2 + 1) * 2;
    float *grid = fftwf_alloc_real(count);
    if (!grid)
        return 1;
    fftwf_complex *spectrum = (fftwf_complex *)grid;
    fftwf_plan forward = fftwf_plan_dft_r2c_3d(nz, ny, nx, grid, spectrum, FFTW_MEASURE);
    fftwf_plan inverse = fftwf_plan_dft_c2r_3d(nz, ny, nx, spectrum, grid, FFTW_MEASURE);
    double seconds[RUNS];
    for (int run = 0; run < RUNS; run++) {
        for (size_t i = 0; i < count; i++)
            grid[i] = i % 7 == 0;
        clock_t start = clock();
        fftwf_execute(forward);
        fftwf_execute(inverse);
        fftwf_execute(inverse);
        seconds[run] = (double)(clock() - start) / CLOCKS_PER_SEC;
    }
    qsort(seconds, RUNS, sizeof *seconds, ascending);
    printf("%g\n", seconds[RUNS / 2]);
    return 0;
}
