/* The rules of src/sas/model/axis.h against a dense sum, for random distributions and integrands.
 * With an argument it draws that many cases, and prints the worst error of each kind. */
#include "optimise/random.h"
#include "sas/model/axis.h"
#include "tests/c/check.h"

#define TOLERANCE 1e-6

typedef enum { BALL, FRINGE, ROOT, KINDS } kind;

/* Of a size x whose centre is 1. */
typedef struct {
    kind kind;
    double rate, phase, cut;
} integrand;

static double value_at(const integrand *f, double x) {
    double z = f->rate * x / 2, fringe = sin(z + f->phase);
    if (f->kind == BALL) {
        double amplitude = z < 0.01 ? x * x * x * (1 - z * z / 10) / 3
                                    : (sin(z) - z * cos(z)) / pow(f->rate / 2, 3);
        return amplitude * amplitude;
    }
    return fringe * fringe * (f->kind == FRINGE ? 1 : x > f->cut ? 0 : 1 + sqrt(f->cut - x));
}

/* The densities of docs/scattering.md, in x. */
static double density(halo_pd_type type, double s, double x) {
    double t = (x - 1) / s, z = 1 / (s * s);
    return type == PD_GAUSSIAN    ? exp(-t * t / 2)
           : type == PD_BOLTZMANN ? exp(-fabs(t))
           : type == PD_LOGNORMAL ? exp(-log(x) * log(x) * z / 2) / x
           : type == PD_SCHULZ    ? exp((z - 1) * log(x) - z * (x - 1))
                                  : 1;
}

/* Adds the integrals of the density, and of f under it, by Simpson's rule in an angle that crowds
 * the steps towards both ends. */
static void integrate(const halo_dispersion *d, const integrand *f, double from, double to,
                      double sums[2]) {
    int steps = 2 * (int)(1500 + 12 * f->rate * (to - from));
    for (int k = 1; k < steps && from < to; k++) {
        double angle = M_PI_2 * k / steps, part = pow(sin(angle), 4), x = from + (to - from) * part;
        double weight = (k % 2 ? 4 : 2) * (to - from) * pow(sin(angle), 3) * cos(angle) / steps *
                        density(d->type, d->width, x);
        sums[0] += weight;
        sums[1] += weight * value_at(f, x);
    }
}

static double dense_mean(const halo_dispersion *d, const integrand *f) {
    double s = d->width, most = d->nsigma > 0 ? d->nsigma : d->type == PD_BOLTZMANN ? 60 : 1e9;
    most = d->type == PD_UNIFORM ? 1 : d->type == PD_RECTANGLE ? fmin(most, sqrt(3)) : most;
    double from = fmax(1 - fmin(most, 60) * s, 0), sums[2] = {0};
    double to = fmin(1 + most * s, d->type == PD_LOGNORMAL   ? exp(s * (7.5 + 6 * s))
                                   : d->type == PD_BOLTZMANN ? INFINITY
                                                             : 1 + s * (9 + 50 * s));
    double cut = fmin(fmax(f->cut, from), to), low = fmin(cut, 1), high = fmax(cut, 1);
    integrate(d, f, from, low, sums);
    integrate(d, f, low, high, sums);
    integrate(d, f, high, to, sums);
    return sums[1] / sums[0];
}

static double between(halo_random *random, double low, double high) {
    return low * pow(high / low, halo_random_uniform(random));
}

int main(int argc, char **argv) {
    halo_random random = {.seed = 1};
    halo_parameter size = {.name = "size", .min = 0, .max = INFINITY, .kind = KIND_VOLUME};
    halo_points points = {0};
    halo_gauss_rules kept = {0};
    double worst[PD_ARRAY][KINDS] = {0};
    for (long n = 0; n < (argc > 1 ? strtol(argv[1], NULL, 10) : 360); n++) {
        halo_dispersion d = {.type = n % PD_ARRAY, .count = PD_UNSET, .nsigma = PD_UNSET};
        d.width = n % 5 ? between(&random, 0.03, 0.6) : between(&random, 1e-3, 0.03);
        if (n % 7 == 0)
            d.nsigma = between(&random, 1, 8);
        halo_demand demand = {.frequency = between(&random, 0.01, 30), .power = 2};
        integrand f = {.kind = n / PD_ARRAY % KINDS, .phase = between(&random, 1, 5)};
        f.rate = demand.frequency / d.width * (n % 11 < 3 ? halo_random_uniform(&random) : 1);
        f.cut = f.kind == ROOT ? 1 + d.width * (between(&random, 0.5, 6) - 1) : INFINITY;
        if (f.kind == FRINGE && n % 13 < 4) /* the centre lies in a minimum */
            f.phase = -f.rate / 2;
        demand.settled = 8 / f.rate;
        demand.singular = f.kind == ROOT;

        halo_axis axis;
        OK(halo_axis_init(&axis, &d, &size, 1, 0, &err));
        halo_axis_set_depth(&axis, halo_axis_depth(TOLERANCE, 0));
        OK(f.kind == ROOT ? halo_axis_rule(&axis, &demand, &f.cut, 1, &points, &err)
                          : halo_axis_short_rule(&axis, &demand, &kept, &points, &err));
        double mean = 0;
        for (size_t k = 0; k < points.count; k++)
            mean += points.at[k].weight * value_at(&f, points.at[k].x);
        double error = fabs(mean / dense_mean(&d, &f) - 1);
        if (!(error < TOLERANCE / 3)) { /* which leaves room for other sizes */
            fprintf(stderr, "%s %g, nsigma %g, frequency %g, kind %d: %zu nodes err by %.2g\n",
                    halo_pd_type_names[d.type], d.width, d.nsigma, demand.frequency, f.kind,
                    points.count, error);
            CHECK(argc > 1);
        }
        worst[d.type][f.kind] = fmax(worst[d.type][f.kind], error);
    }
    for (int type = 0; type < PD_ARRAY && argc > 1; type++)
        printf("%-10s %.1e %.1e %.1e\n", halo_pd_type_names[type], worst[type][BALL],
               worst[type][FRINGE], worst[type][ROOT]);
    halo_points_free(&points);
    halo_gauss_rules_free(&kept);
}
