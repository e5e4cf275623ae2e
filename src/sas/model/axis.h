/* An axis: a parameter whose distribution is integrated, and rules for that integral whose nodes
 * are counted beforehand, from the highest frequency in what is integrated.
 *
 * The rules are made in standard units. y is (x - centre)/sigma, and t is the variable of
 * halo_pd_log_density, which is y itself unless the type is logarithmic. */
#pragma once

#include "sas/model/dispersion.h"

/* Two values of t. At a hard end the distribution stops while it still has weight. */
typedef struct halo_stint {
    double from, to;
    bool hard_from, hard_to;
} halo_stint;

/* All that a rule in standard units depends on, besides its demand. */
typedef struct halo_axis_shape {
    halo_pd_type type;
    double width;      /* sigma/centre; rounded away from 0 unless the density depends on it */
    double tilt;       /* for theta, whose weight has the factor |cos(tilt t)|; else 0 */
    double depth;      /* errors are to be about exp(-depth) */
    halo_stint widest; /* all that counts at any q */
} halo_axis_shape;

typedef struct halo_axis {
    const halo_parameter *parameter;
    double centre, sigma;
    double width; /* sigma/centre, or 0 for an angle */
    halo_stint limits;
    unsigned refinement; /* each step gives half as many nodes again, and longer tails */
    halo_axis_shape shape;
} halo_axis;

/* What is known of the function that is integrated. */
typedef struct halo_demand {
    double frequency; /* in radians for each sigma */
    /* It grows no faster than the volume squared, x^6; and above x = settled, than x^power. */
    double settled, power;
    bool singular; /* it may have a root or a pole at an end, or at a cut */
    bool blurred;  /* it is the integral over another axis, up to a cut that moves with this one */
} halo_demand;

/* The parameter must be an integral (halo_dispersion_is_integral). Its depth is yet to be set. */
halo_status halo_axis_init(halo_axis *axis, const halo_dispersion *d, const halo_parameter *p,
                           double value, unsigned refinement, halo_error *err);

/* Asks for errors of about exp(-depth), and finds how far the tails must then reach. */
void halo_axis_set_depth(halo_axis *axis, double depth);

/* The depth on the side of the centre that t is on. */
double halo_axis_depth_at(const halo_axis *axis, double t);

/* The depth that meets a tolerance, where no tail is much brighter than the middle. */
double halo_axis_depth(double tolerance, unsigned refinement);

double halo_axis_x(const halo_axis *axis, double t);

/* Whether its rule reaches less far once the integrand has settled. */
static inline bool halo_axis_has_long_tail(const halo_axis *axis) {
    return axis->centre > 0 && halo_axis_x(axis, axis->shape.widest.to) > 3 * axis->centre;
}

/* A rule for a function that is smooth but at the cuts, which are values of x in ascending order.
 * Its points ascend. */
halo_status halo_axis_rule(const halo_axis *axis, const halo_demand *demand, const double *cuts,
                           size_t cut_count, halo_points *points, halo_error *err);

/* The rule for a count, which changes only at each whole number plus offset: a point for each step,
 * at its mean. */
halo_status halo_axis_steps(const halo_axis *axis, double offset, halo_points *points,
                            halo_error *err);

/* The Gauss rules of the last few shapes (axis_gauss.c). Starts zeroed. */
enum { HALO_MOST_GAUSS = 20, HALO_KEPT_SHAPES = 8 };

typedef struct halo_gauss_rules {
    struct halo_kept_shape *of[HALO_KEPT_SHAPES];
    size_t next;
} halo_gauss_rules;

/* As halo_axis_rule with no cuts, but a Gauss rule where that has fewer nodes. */
halo_status halo_axis_short_rule(const halo_axis *axis, const halo_demand *demand,
                                 halo_gauss_rules *kept, halo_points *points, halo_error *err);

void halo_gauss_rules_free(halo_gauss_rules *kept);

/* For axis_gauss.c: the rule over the widest stint, with y in place of x. */
halo_status halo_axis_standard_rule(const halo_axis *axis, double frequency, halo_points *points,
                                    halo_error *err);
double halo_axis_y(const halo_axis_shape *shape, double t);

/* Turns y into x, scales the weights to sum to 1, and finds the shares. */
halo_status halo_axis_points(const halo_axis *axis, halo_points *points, halo_error *err);
