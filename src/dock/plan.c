/* From a problem to its grid, and to geometry in fixed point. */
#include <limits.h>
#include <math.h>
#include <string.h>
#include <zlib.h>

#include "core/util.h"
#include "dock/tables.h"
#include "numeric/rotation.h"

static halo_status check_value(const char *name, double value, double least, double most,
                               halo_error *err) {
    if (value >= least && value <= most)
        return HALO_OK;
    return halo_fail(err, HALO_EINVAL, "%s is %g; expected %g to %g", name, value, least, most);
}

static halo_status check_count(const char *what, size_t count, size_t least, size_t most,
                               halo_error *err) {
    if (count >= least && count <= most)
        return HALO_OK;
    return halo_fail(err, count > most ? HALO_ERANGE : HALO_EINVAL,
                     "there are %zu %s; expected %zu to %zu", count, what, least, most);
}

static halo_status check_atoms(const halo_dock_partner *partner, const char *name,
                               halo_error *err) {
    const double most = HALO_DOCK_MOST_LENGTH;
    if (partner->atom_count == 0)
        return halo_fail(err, HALO_EINVAL, "the %s has no atoms", name);
    for (size_t i = 0; i < partner->atom_count; i++) {
        for (int axis = 0; axis < 3; axis++)
            TRY(check_value("an atom's coordinate", partner->atoms[i].at[axis], -most, most, err));
        TRY(check_value("an atom's radius", partner->atoms[i].radius, 0, most, err));
    }
    return check_count("selected residues", partner->residue_count, 0, HALO_DOCK_MOST_RESIDUES,
                       err);
}

static double dot(const double *a, const double *b, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static halo_status check_problem(const halo_dock_problem *p, halo_error *err) {
    TRY(check_atoms(&p->receptor, "receptor", err));
    TRY(check_atoms(&p->ligand, "ligand", err));
    TRY(check_value("voxel", p->voxel, 1 / HALO_DOCK_MOST_LENGTH, HALO_DOCK_MOST_LENGTH, err));
    TRY(check_value("interaction_radius", p->interaction_radius, 0, HALO_DOCK_MOST_LENGTH, err));
    TRY(check_value("max_clash", p->max_clash, 0, INFINITY, err));
    TRY(check_value("min_interaction", p->min_interaction, 0, INFINITY, err));
    TRY(check_count("restraints", p->restraint_count, 0, HALO_DOCK_MOST_RESTRAINTS, err));
    TRY(check_count("rotations", p->rotation_count, 1, HALO_DOCK_MOST_ROTATIONS, err));
    TRY(check_value("min_level", (double)p->min_level, 0, (double)p->restraint_count, err));
    for (size_t i = 0; i < p->restraint_count; i++)
        if (!(p->restraints[i].min <= p->restraints[i].max && p->restraints[i].max >= 0))
            return halo_fail(err, HALO_EINVAL,
                             "restraint %zu runs from %g to %g; expected min <= max and max >= 0",
                             i + 1, p->restraints[i].min, p->restraints[i].max);
    for (size_t i = 0; i < p->rotation_count; i++) {
        const halo_dock_rotation *r = &p->rotations[i];
        TRY(check_value("a quaternion's length", sqrt(dot(r->q, r->q, 4)), 1e-100, 1e100, err));
        TRY(check_value("a rotation's weight", r->weight, 0, 1e100, err));
    }
    return HALO_OK;
}

static double largest_radius(const halo_dock_partner *partner) {
    double radius = 0;
    for (size_t i = 0; i < partner->atom_count; i++)
        radius = fmax(radius, partner->atoms[i].radius);
    return radius;
}

/* Sets the mean of the atoms, and returns their greatest distance from it. */
static double find_centre(const halo_dock_partner *ligand, double centre[3]) {
    double most = 0;
    for (int axis = 0; axis < 3; axis++) {
        for (size_t i = 0; i < ligand->atom_count; i++)
            centre[axis] += ligand->atoms[i].at[axis];
        centre[axis] /= (double)ligand->atom_count;
    }
    for (size_t i = 0; i < ligand->atom_count; i++) {
        const double *at = ligand->atoms[i].at;
        double d[3] = {at[0] - centre[0], at[1] - centre[1], at[2] - centre[2]};
        most = fmax(most, dot(d, d, 3));
    }
    return sqrt(most);
}

/* The first 2^a 3^b 5^c from n on. */
static int next_smooth(int n) {
    for (;; n++) {
        int rest = n;
        for (int factor = 2; factor <= 5; factor++)
            while (rest % factor == 0)
                rest /= factor;
        if (rest == 1)
            return n;
    }
}

static halo_status plan_grid(halo_dock *dock, const halo_dock_problem *p, halo_error *err) {
    halo_dock_info *info = &dock->info;
    double extent = find_centre(&p->ligand, info->centre), n[3];
    double pad = extent + p->interaction_radius + largest_radius(&p->receptor);
    for (int axis = 0; axis < 3; axis++) {
        double least = INFINITY, most = -INFINITY;
        for (size_t i = 0; i < p->receptor.atom_count; i++) {
            least = fmin(least, p->receptor.atoms[i].at[axis]);
            most = fmax(most, p->receptor.atoms[i].at[axis]);
        }
        info->origin[axis] = least - pad;
        n[axis] = fmax(ceil((most - least + 2 * pad) / p->voxel), 1);
        if (n[axis] <= HALO_DOCK_MOST_SIDE)
            n[axis] = next_smooth((int)n[axis]);
    }
    if (fmax(n[0], fmax(n[1], n[2])) > HALO_DOCK_MOST_SIDE ||
        n[0] * n[1] * n[2] > HALO_DOCK_MOST_VOXELS)
        return halo_fail(err, HALO_ERANGE,
                         "at a voxel of %g the grid is %.0f x %.0f x %.0f, which is too large; "
                         "expected at most %d a side and %d in all",
                         p->voxel, n[0], n[1], n[2], HALO_DOCK_MOST_SIDE, HALO_DOCK_MOST_VOXELS);
    double reach = ceil((extent + largest_radius(&p->ligand)) / p->voxel) + 1;
    if (reach > HALO_DOCK_MOST_REACH)
        return halo_fail(err, HALO_ERANGE,
                         "at a voxel of %g the ligand reaches %.0f voxels from its centre, which "
                         "is too large; expected at most %d",
                         p->voxel, reach, HALO_DOCK_MOST_REACH);
    for (int axis = 0; axis < 3; axis++)
        info->shape[axis] = (size_t)n[axis];
    info->reach = (size_t)reach;

    Plan *plan = &dock->plan;
    plan->shape = (Point){(int)n[0], (int)n[1], (int)n[2]};
    plan->reach = (int)reach;
    plan->half_side = (plan->reach / 8 + 1) * 2;
    Point margin = times((Point){1, 1, 1}, plan->half_side + 2);
    plan->lattice = (Box){times(margin, -1), plus(grid_tiles(plan).side, times(margin, 2))};
    return HALO_OK;
}

/* A counter has 16 bits. No ligand covers more voxels than its cube has. */
static halo_status plan_thresholds(Plan *plan, const halo_dock_problem *p, halo_error *err) {
    double volume = pow(p->voxel, 3), cube = pow(2 * plan->reach + 1, 3);
    double clash = floor(p->max_clash / volume) + 1, touch = ceil(p->min_interaction / volume);
    clash = clash > cube ? 0 : clash;
    touch = fmin(touch, cube + 1);
    if (fmax(clash, touch) > HALO_DOCK_MOST_THRESHOLD)
        return halo_fail(err, HALO_ERANGE, "%s is %g; at a voxel of %g expected less than %g",
                         clash > touch ? "max_clash" : "min_interaction",
                         clash > touch ? p->max_clash : p->min_interaction, p->voxel,
                         HALO_DOCK_MOST_THRESHOLD * volume);
    plan->clash_from = (int)clash;
    plan->touch_from = (int)touch;
    return HALO_OK;
}

static Position position_of(const double v[3]) {
    const double one = ldexp(1, POSITION_BITS);
    return (Position){llround(v[0] * one), llround(v[1] * one), llround(v[2] * one)};
}

static uint64_t square_of(double voxels) {
    return (uint64_t)fmin(round(ldexp(voxels * voxels, SQUARE_BITS)), 0x1p63); /* beyond any gap */
}

static Shell shell_of(double min, double max, double voxel) {
    return (Shell){square_of(fmax(min, 0) / voxel), square_of(max / voxel)};
}

/* The limits keep every gap within the range of a Position. */
static halo_status plan_points(halo_dock *dock, const halo_dock_problem *p, halo_error *err) {
    const halo_dock_info *info = &dock->info;
    size_t m = p->restraint_count;
    dock->receptor_points = calloc(m + p->receptor.residue_count + 1, sizeof(Position));
    dock->ligand_points = calloc(m + p->ligand.residue_count + 1, sizeof *dock->ligand_points);
    if (!dock->receptor_points || !dock->ligand_points)
        return halo_fail_memory(err);
    for (size_t i = 0; i < m + p->receptor.residue_count; i++) {
        const double *at = i < m ? p->restraints[i].receptor : p->receptor.residues[i - m];
        double v[3];
        for (int axis = 0; axis < 3; axis++) {
            v[axis] = (at[axis] - info->origin[axis]) / p->voxel;
            if (!(v[axis] >= -1 && v[axis] <= (double)info->shape[axis] + 1))
                return halo_fail(err, HALO_EINVAL, "the point %g %g %g is far from the receptor",
                                 at[0], at[1], at[2]);
        }
        dock->receptor_points[i] = position_of(v);
    }
    for (size_t i = 0; i < m + p->ligand.residue_count; i++) {
        const double *at = i < m ? p->restraints[i].ligand : p->ligand.residues[i - m];
        double *v = dock->ligand_points[i];
        for (int axis = 0; axis < 3; axis++)
            v[axis] = (at[axis] - info->centre[axis]) / p->voxel;
        if (!(sqrt(dot(v, v, 3)) <= (double)info->reach))
            return halo_fail(err, HALO_EINVAL, "the point %g %g %g is far from the ligand", at[0],
                             at[1], at[2]);
    }
    for (size_t i = 0; i < m; i++)
        dock->shells[i] = shell_of(p->restraints[i].min, p->restraints[i].max, p->voxel);
    dock->plan.contact = shell_of(0, HALO_DOCK_CONTACT, p->voxel);
    return HALO_OK;
}

/* Along one axis, the tiles that the ligand may cover while enough restraints hold. */
static void plan_occupied(const halo_dock *dock, int axis, int *first, int *side) {
    const Plan *plan = &dock->plan;
    int least = INT_MAX, most = 0;
    for (int t = 0; t < (int)dock->info.shape[axis]; t++) {
        int level = 0;
        for (int i = 0; i < plan->restraints; i++) {
            Position a = dock->receptor_points[i];
            const double *b = dock->ligand_points[i];
            double gap = t - ldexp((double)(int64_t[]){a.x, a.y, a.z}[axis], -POSITION_BITS);
            double max = sqrt(ldexp((double)dock->shells[i].most, -SQUARE_BITS));
            level += fabs(gap) <= max + sqrt(dot(b, b, 3)) + 1;
        }
        if (level >= plan->min_level)
            least = MIN(least, t / 4), most = t / 4;
    }
    least = MIN(least, most);
    *first = least - plan->half_side - 1;
    *side = most - least + 2 * plan->half_side + 1;
}

static halo_status plan_weights(halo_dock *dock, const halo_dock_problem *p, halo_error *err) {
    dock->rotations = reallocarray(NULL, p->rotation_count, sizeof *p->rotations);
    if (!dock->rotations)
        return halo_fail_memory(err);
    memcpy(dock->rotations, p->rotations, p->rotation_count * sizeof *p->rotations);
    double total = 0, voxels = (double)voxel_count(&dock->plan);
    bool whole = true;
    for (size_t i = 0; i < p->rotation_count; i++) {
        total += p->rotations[i].weight;
        whole &= p->rotations[i].weight == floor(p->rotations[i].weight);
    }
    TRY(check_value("the sum of the rotations' weights", total, 1e-100, INFINITY, err));
    /* The most that one rotation adds to any sum. */
    double ball = fmin(pow(2 * HALO_DOCK_CONTACT / p->voxel + 1, 3), voxels);
    double most =
        fmax(voxels, ball * (double)MAX(p->receptor.residue_count, p->ligand.residue_count));
    if (most * (double)p->rotation_count > 0x1p54)
        return halo_fail(err, HALO_ERANGE,
                         "there are too many rotations and selected residues for so fine a grid");
    dock->unit = ldexp(1, ilogb(most * total) - 62);
    if (whole) /* small sums pack into a third of the bytes */
        dock->unit = fmax(dock->unit, 1);
    return HALO_OK;
}

static uint32_t digest_of(const halo_dock_problem *p) {
    double values[] = {p->voxel,
                       p->interaction_radius,
                       p->max_clash,
                       p->min_interaction,
                       p->occupancy,
                       (double)p->min_level,
                       (double)p->receptor.atom_count,
                       (double)p->receptor.residue_count};
    const struct {
        const void *at;
        size_t bytes;
    } pieces[] = {{values, sizeof values},
                  {p->receptor.atoms, p->receptor.atom_count * sizeof(halo_dock_atom)},
                  {p->ligand.atoms, p->ligand.atom_count * sizeof(halo_dock_atom)},
                  {p->receptor.residues, p->receptor.residue_count * sizeof(double[3])},
                  {p->ligand.residues, p->ligand.residue_count * sizeof(double[3])},
                  {p->restraints, p->restraint_count * sizeof(halo_dock_restraint)},
                  {p->rotations, p->rotation_count * sizeof(halo_dock_rotation)}};
    unsigned long crc = 0;
    for (size_t i = 0; i < COUNT_OF(pieces); i++)
        if (pieces[i].bytes > 0)
            crc = crc32_z(crc, pieces[i].at, pieces[i].bytes);
    return (uint32_t)crc;
}

halo_status halo_dock_plan(halo_dock *dock, const halo_dock_problem *problem, halo_error *err) {
    TRY(check_problem(problem, err));
    dock->info = (halo_dock_info){.voxel = problem->voxel,
                                  .rotations = problem->rotation_count,
                                  .restraints = problem->restraint_count,
                                  .receptor_residues = problem->receptor.residue_count,
                                  .ligand_residues = problem->ligand.residue_count,
                                  .digest = digest_of(problem)};
    dock->keeps_poses = problem->poses;
    Plan *plan = &dock->plan;
    plan->restraints = (int)problem->restraint_count;
    plan->receptor_residues = (int)problem->receptor.residue_count;
    plan->ligand_residues = (int)problem->ligand.residue_count;
    plan->min_level = problem->occupancy || problem->poses || residue_count(plan) > 0
                          ? (int)problem->min_level
                          : plan->restraints + 1;
    TRY(plan_grid(dock, problem, err));
    TRY(plan_thresholds(plan, problem, err));
    TRY(plan_points(dock, problem, err));
    if (problem->occupancy) {
        plan_occupied(dock, 0, &plan->occupied.first.x, &plan->occupied.side.x);
        plan_occupied(dock, 1, &plan->occupied.first.y, &plan->occupied.side.y);
        plan_occupied(dock, 2, &plan->occupied.first.z, &plan->occupied.side.z);
    }
    return plan_weights(dock, problem, err);
}

void halo_dock_turn(const halo_dock *dock, size_t rotation, Turn *turn, Position *points) {
    double r[3][3];
    halo_rotation_matrix(dock->rotations[rotation].q, r);
    for (int i = 0; i < 3; i++)
        for (int k = 0; k < 3; k++)
            turn->matrix[k][i] = llround(ldexp(r[i][k], MATRIX_BITS));
    turn->weight = rotation_weight(dock, rotation);
    for (size_t i = 0; i < ligand_point_count(&dock->plan); i++) {
        const double *b = dock->ligand_points[i];
        points[i] = position_of((double[]){dot(r[0], b, 3), dot(r[1], b, 3), dot(r[2], b, 3)});
    }
}
