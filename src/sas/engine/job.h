/* A job: one curve that is asked of a model, and what is found out on the way to it. */
#pragma once

#include "sas/grid/feature.h"
#include "sas/grid/grid.h"
#include "sas/model/model.h"

/* A knob adds nodes to an integral whose nodes cannot be counted beforehand. The first ones are
 * those of distributions. */
enum {
    KNOB_RADIUS = 31, /* the mean of an effective radius (tiers.c) */
    KNOB_EXTENT,      /* the average over orientation, where a user has stated the extent */
    KNOB_RESOLUTION,
    KNOB_COUNT
};

enum { KNOB_OCTAVES = 16, LEAST_OCTAVE = -14 }; /* of q; the first and last have no bound */

/* All that decides where the integrals of one evaluation put their nodes. */
typedef struct halo_nodes {
    double extent[HALO_MOST_MEMBERS], width[HALO_MOST_MEMBERS];
    /* The mean extent where the fringes of the larger ones wash out (Set.smooth),
     * and otherwise the largest. */
    double typical[HALO_MOST_MEMBERS];
    uint8_t refinement[KNOB_COUNT];
    uint16_t refined[KNOB_RADIUS]; /* the slot of the parameter that each knob is for, or 0 */
    uint8_t spared[KNOB_RADIUS][KNOB_OCTAVES]; /* its turns that an octave did not need */
    bool pointwise; /* refining the resolution has left some points to pointwise.c */
    bool tabulated; /* radial_table.c made a table, with these levels */
    uint8_t levels[RADIAL_OCTAVES];
    halo_features features;
} halo_nodes;

/* What the prepare kernel found for each member. */
typedef struct halo_summaries {
    double of[HALO_MOST_MEMBERS][SUMMARY_SIZE];
} halo_summaries;

/* What a FORM@STRUCTURE stands for. All but S have the component's scale and volume fraction. */
typedef enum halo_aspect {
    ASPECT_I,
    ASPECT_P,    /* the curve with S = 1 */
    ASPECT_MEAN, /* the same with <F>^2 for <F^2> */
    ASPECT_S,
    ASPECT_F /* <F> over the root of the volume, also of a form factor alone */
} halo_aspect;

/* Zeroed but for grid and pars, it asks for the model's whole curve. */
typedef struct halo_job {
    halo_grid *grid;
    const halo_pars *pars;
    /* Evaluation fills in nodes, unless pinned says to keep to them. Curves on the same nodes
     * differ smoothly, as a Jacobian needs. */
    halo_nodes nodes;
    bool pinned;
    halo_status status; /* if it is not HALO_OK, the job's curve is undefined */

    /* If above 0, the curve need only be good enough to compare starts by: no knob is turned, and
     * 1D resolution has the same few nodes for any particle. It is refused if work would pass this.
     */
    double rough;
    double work; /* of a rough curve, in evaluations of a factor; it depends on the job alone */

    unsigned omitted; /* a bit for each component that is left out */
    halo_aspect aspect;
    unsigned radius_mode; /* of a form factor alone, whose summary is to have that radius */
    bool no_background;
    halo_summaries *summaries; /* if not NULL, evaluation fills them in */
    /* If not NULL, the job is one point of a mesh with these summaries (local_monodisperse.c). */
    const halo_summaries *whole;
    /* If not NULL, the pattern is read off this, and the nodes are those that it was made on. */
    const struct halo_radial_table *table;
} halo_job;

bool halo_job_uses(const halo_model *model, const halo_job *job, size_t member);

/* Whether a component takes S at the radius of each mesh point. */
bool halo_job_is_local(const halo_model *model, const halo_job *job, size_t component);

double halo_job_background(const halo_job *job);

/* Of the members that a job uses, by its nodes, in Å. most is the band limit of its curve, and
 * typical the same for typical particles. least is that of the smallest form in a sum, and 0 if the
 * model is no sum. */
typedef struct halo_extents {
    double most, typical, least;
} halo_extents;

halo_extents halo_job_extents(const halo_model *model, const halo_job *job);

/* Or x itself, if it is one. It is 0 unless x is positive. */
float halo_power_of_two_above(double x);

/* Whether parameter i of member m is integrated over its distribution. */
bool halo_job_integrates(const halo_model *model, const halo_job *job, size_t m, size_t i);

/* Whether the nodes of that integral can be counted beforehand. */
bool halo_job_is_bounded(const halo_model *model, const halo_job *job, size_t m, size_t i);

/* Whether the job's meshes depend on its extents, which it does not know yet. */
bool halo_job_needs_extents(const halo_model *model, const halo_job *job);

/* Gives a knob to each distribution and extent that needs one, lists them, and returns how many. */
size_t halo_job_assign_knobs(const halo_model *model, halo_job *job, uint8_t knobs[KNOB_COUNT]);

/* How often the knob of the parameter at that slot has been turned for the q just below
 * this one. That never rises with q. *floor becomes no less than the least q for which it holds. */
unsigned halo_job_refinement(const halo_job *job, size_t slot, double q, double *floor);

/* Turns the knob of a distribution, but spares the octaves above q. Returns whether the grid
 * has any of those. */
bool halo_job_refine_below(halo_job *job, size_t knob, double q);

/* What the structure factor of a component is given: STRUCTURE_RADIUS or STRUCTURE_VOLFRACTION. */
double halo_job_effective(const halo_model *model, const halo_job *job,
                          const halo_summaries *summaries, size_t component, size_t which);

/* Room for copies of a job that differ in their parameters. */
typedef struct halo_copies {
    const halo_model *model;
    halo_job *jobs;
    halo_summaries *summaries;
    halo_pars *pars;
    char *pars_memory;
} halo_copies;

/* The caller frees them, also on failure. */
halo_status halo_copies_init(halo_copies *c, const halo_model *model, size_t count,
                             halo_error *err);
void halo_copies_free(halo_copies *c);

/* Makes jobs[k] a copy of job that fills in summaries[k], and returns its parameters. */
halo_pars *halo_copies_set(halo_copies *c, size_t k, const halo_job *job);
