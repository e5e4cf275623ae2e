/* The hydration layer. Each atom has even dots on its sphere, widened by a probe of water (Shrake
 * and Rupley, J. Mol. Biol. 79, 351). Those that no other sphere covers give its bead an area and a
 * place. */
#include "core/threads.h"
#include "core/util.h"
#include "numeric/panel.h"
#include "numeric/wide.h"
#include "sas/atoms/chemistry.h"

enum { DOTS = 128, RUN = 128 };

typedef struct {
    const halo_chemistry *c;
    halo_weighted_point *beads;
    const halo_task *task;
    float dots[3][DOTS];
    atomic_bool is_crowded;
} layer;

/* Makes v a unit vector at right angles to the unit vector u, or to 0. If nothing is left of it, as
 * at a site of symmetry, an axis of space stands in. */
static void straighten(double v[3], const double u[3]) {
    for (int tried = 0;; tried++) {
        double size = halo_dot(v, v, 3), along = halo_dot(v, u, 3);
        for (int a = 0; a < 3; a++)
            v[a] -= along * u[a];
        double left = halo_dot(v, v, 3);
        for (int a = 0; a < 3; a++)
            v[a] = left > 1e-8 * (size + 1) ? v[a] / sqrt(left) : a == tried;
        if (left > 1e-8 * (size + 1) || tried == 3)
            return;
    }
}

/* Axes that turn with the molecule, so that its curve does not: two sums of the directions to the
 * spheres that overlap this one, which weigh the near ones differently. */
HALO_INLINE void find_axes(const halo_chemistry *c, const double *at, double radius,
                           const halo_neighbour *const *near, size_t count, double axes[3][3]) {
    for (size_t k = 0; k < count; k++) {
        double reach = radius + c->groups[near[k]->index].element->radius + HALO_PROBE;
        double w = MAX(1 - halo_distance_squared(near[k]->at, at) / (reach * reach), 0),
               w4 = w * w * w * w;
        for (int a = 0; a < 3; a++) {
            axes[0][a] += w * (near[k]->at[a] - at[a]);
            axes[1][a] += w4 * w4 * (near[k]->at[a] - at[a]);
        }
    }
    straighten(axes[0], axes[2]);
    straighten(axes[1], axes[0]);
    for (int a = 0; a < 3; a++)
        axes[2][a] = axes[0][(a + 1) % 3] * axes[1][(a + 2) % 3] -
                     axes[0][(a + 2) % 3] * axes[1][(a + 1) % 3];
}

HALO_INLINE void place_bead(layer *l, size_t i) {
    const halo_chemistry *c = l->c;
    const halo_neighbour *near[HALO_MOST_NEIGHBOURS];
    const double *at = c->atoms[i].at;
    double radius = c->groups[i].element->radius + HALO_PROBE;
    size_t count = halo_neighbours_find(&c->near, at, radius + c->near.side / 2, near);
    float cover[DOTS] = {0}; /* above 0 where a dot is within another sphere */
    if (count == HALO_MOST_NEIGHBOURS)
        l->is_crowded = true;
    double axes[3][3] = {{0}};
    find_axes(c, at, radius, near, count, axes);
    for (size_t k = 0; k < count; k++) {
        double other = c->groups[near[k]->index].element->radius + HALO_PROBE,
               gap = halo_distance_squared(near[k]->at, at);
        double to[3] = {near[k]->at[0] - at[0], near[k]->at[1] - at[1], near[k]->at[2] - at[2]};
        float x = (float)halo_dot(to, axes[0], 3), y = (float)halo_dot(to, axes[1], 3),
              z = (float)halo_dot(to, axes[2], 3);
        float least = (float)((radius * radius + gap - other * other) / (2 * radius));
        if (gap < 0.25 && c->groups[i].weight < 1) /* a copy of itself */
            continue;
        for (size_t d = 0; d < DOTS; d++) {
            float depth = x * l->dots[0][d] + y * l->dots[1][d] + z * l->dots[2][d] - least;
            cover[d] = depth > cover[d] ? depth : cover[d];
        }
    }
    double exposed = 0, sum[3] = {0};
    for (size_t d = 0; d < DOTS; d++) {
        exposed += cover[d] <= 1e-6F;
        for (int a = 0; a < 3 && cover[d] <= 1e-6F; a++)
            sum[a] += l->dots[a][d];
    }
    l->beads[i].weight = c->groups[i].weight * 4 * M_PI * radius * radius * exposed / DOTS;
    for (int a = 0; a < 3; a++)
        l->beads[i].at[a] =
            at[a] + radius * (sum[0] * axes[0][a] + sum[1] * axes[1][a] + sum[2] * axes[2][a]) /
                        MAX(exposed, 1);
}

HALO_FUSED static void place_beads(void *user, size_t run) {
    layer *l = user;
    for (size_t i = run * RUN;
         i < MIN((run + 1) * RUN, l->c->count) && !l->is_crowded && !halo_is_cancelled(l->task);
         i++)
        if (l->c->groups[i].element && !halo_is_hydrogen(l->c->groups[i].element))
            place_bead(l, i);
}

halo_status halo_layer_beads(const halo_chemistry *c, halo_weighted_point *beads,
                             const halo_task *task, halo_error *err) {
    layer l = {c, beads, task, {{0}}, false};
    for (int d = 0; d < DOTS; d++) {
        double z = 1 - (2.0 * d + 1) / DOTS, turn = d * M_PI * (3 - sqrt(5));
        l.dots[0][d] = (float)(sqrt(1 - z * z) * cos(turn));
        l.dots[1][d] = (float)(sqrt(1 - z * z) * sin(turn));
        l.dots[2][d] = (float)z;
    }
    halo_threads_for(ceil_div(c->count, RUN), place_beads, &l, c->count > (size_t)4 * RUN);
    if (l.is_crowded)
        return halo_fail(
            err, HALO_EINVAL,
            "over %d atoms lie within %.1f Ang of one; expected coordinates in Ang, and one model",
            HALO_MOST_NEIGHBOURS, c->near.side);
    return halo_work_status(task, false, err);
}
