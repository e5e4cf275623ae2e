/* The restraint search against a plain count in double, on each engine that the machine can run. */
#include "core/util.h"
#include "dock/search.h"

#include "check.h"

enum { MOST_ATOMS = 120, MOST_RESTRAINTS_HERE = 70, ROTATIONS = 3, RESIDUES = 3 };

typedef struct scene {
    size_t atoms[2]; /* of the receptor, and of the ligand */
    double spread[2], radius, voxel, max_clash, min_interaction;
    size_t restraints, min_level;
} scene;

static const scene scenes[] = {
    {{30, 10}, {5, 3}, 1.9, 1, 12, 40, 5, 2},
    {{30, 10}, {5, 3}, 1.9, 1.7, 0, 5, 1, 1},         /* no clash is allowed */
    {{8, 4}, {3, 2}, 1.5, 1.1, INFINITY, 20, 70, 30}, /* any is; levels beyond 64 bits */
    {{25, 16}, {3, 2.5}, 2, 0.6, 70, 130, 3, 3},      /* thresholds beyond a byte */
    {{12, 120}, {4, 12}, 0.8, 1, 3, 0, 0, 0},         /* many blocks and hits; no touch */
    {{1, 1}, {0, 0}, 1.6, 0.9, 5, 3, 2, 0},           /* the ligand leaves the grid */
    {{5, 3}, {2, 1}, 1.5, 1, 10, 1e9, 2, 1},          /* no complex */
};

typedef struct sample {
    halo_dock_atom atoms[2][MOST_ATOMS];
    double residues[2][RESIDUES][3];
    halo_dock_restraint restraints[MOST_RESTRAINTS_HERE];
    halo_dock_rotation rotations[ROTATIONS];
    halo_dock_problem problem;
} sample;

static double between(double least, double most) {
    static unsigned short state[3] = {1, 2, 3};
    return least + (most - least) * erand48(state);
}

static void make_sample(const scene *from, sample *s) {
    halo_dock_partner partners[2];
    for (int side = 0; side < 2; side++) {
        halo_dock_atom *atoms = s->atoms[side];
        size_t count = from->atoms[side];
        CHECK(count > 0 && count <= MOST_ATOMS);
        for (size_t i = 0; i < count; i++) {
            for (int axis = 0; axis < 3; axis++)
                atoms[i].at[axis] = 40 * side - 7 * axis + between(-1, 1) * from->spread[side];
            atoms[i].radius = from->radius * between(0.7, 1);
        }
        for (size_t i = 0; i < RESIDUES; i++)
            memcpy(s->residues[side][i], atoms[i % count].at, sizeof(double[3]));
        for (size_t i = 0; i < from->restraints; i++)
            memcpy(side ? s->restraints[i].ligand : s->restraints[i].receptor,
                   atoms[i * 7 % count].at, sizeof(double[3]));
        partners[side] = (halo_dock_partner){atoms, count, (const double(*)[3])s->residues[side],
                                             RESIDUES - side};
    }
    for (size_t i = 0; i < from->restraints; i++) {
        s->restraints[i].min = i % 2 ? between(0, 3) : 0;
        s->restraints[i].max = between(4, 11);
    }
    for (int i = 0; i < ROTATIONS; i++)
        s->rotations[i] = (halo_dock_rotation){
            {between(-1, 1), between(-1, 1), between(-1, 1), between(-1, 1)}, between(0.5, 1.5)};
    s->problem = (halo_dock_problem){
        partners[0], partners[1],     s->restraints, from->restraints, s->rotations,
        ROTATIONS,   from->voxel,     1.8,           from->max_clash,  from->min_interaction,
        true,        from->min_level, false};
}

static void *zeros(size_t count, size_t size) {
    void *memory = calloc(count, size);
    CHECK(memory != NULL);
    return memory;
}

/* Occupancy and contacts are of the levels from min_level. */
typedef struct truth {
    const halo_dock_problem *p;
    halo_dock_info grid;
    size_t voxels, row, wide[3], wide_voxels;
    uint32_t *counts;
    uint8_t *map;
    double *occupancy, contacts[2][RESIDUES];
} truth;

static double distance(const double a[3], const double b[3]) {
    return sqrt(pow(a[0] - b[0], 2) + pow(a[1] - b[1], 2) + pow(a[2] - b[2], 2));
}

static bool covers(const halo_dock_partner *partner, const double at[3], double layer) {
    for (size_t i = 0; i < partner->atom_count; i++)
        if (distance(partner->atoms[i].at, at) <= partner->atoms[i].radius + layer)
            return true;
    return false;
}

/* q v q* / |q|², or with sign -1 its inverse. */
static void rotate(const double q[4], double sign, const double v[3], double out[3]) {
    const double *u = q + 1;
    double uu = u[0] * u[0] + u[1] * u[1] + u[2] * u[2],
           uv = u[0] * v[0] + u[1] * v[1] + u[2] * v[2];
    for (int i = 0; i < 3; i++) {
        double cross = u[(i + 1) % 3] * v[(i + 2) % 3] - u[(i + 2) % 3] * v[(i + 1) % 3];
        out[i] = ((q[0] * q[0] - uu) * v[i] + 2 * uv * u[i] + 2 * sign * q[0] * cross) /
                 (q[0] * q[0] + uu);
    }
}

static void split(size_t index, const size_t shape[3], double less, double out[3]) {
    for (int axis = 0; axis < 3; index /= shape[axis++])
        out[axis] = (double)(index % shape[axis]) - less;
}

/* Of a + sign b + more; SIZE_MAX if that is outside. */
static size_t join(const double a[3], double sign, const double b[3], size_t more,
                   const size_t shape[3]) {
    size_t index = 0;
    for (int axis = 2; axis >= 0; axis--) {
        double at = a[axis] + sign * b[axis] + (double)more;
        if (at < 0 || at >= (double)shape[axis])
            return SIZE_MAX;
        index = index * shape[axis] + (size_t)at;
    }
    return index;
}

static void point_of(const double from[3], double step, const double by[3], double out[3]) {
    for (int axis = 0; axis < 3; axis++)
        out[axis] = from[axis] + step * by[axis];
}

static double apart(const truth *w, const double q[4], const double t[3], const double receptor[3],
                    const double ligand[3]) {
    double arm[3], turned[3], at[3];
    point_of(ligand, -1, w->grid.centre, arm);
    rotate(q, 1, arm, turned);
    point_of(w->grid.origin, w->p->voxel, t, at);
    point_of(at, 1, turned, at);
    return distance(at, receptor);
}

static size_t ligand_voxels(const truth *w, const double q[4], double (*voxels)[3]) {
    size_t side = 2 * w->grid.reach + 1, count = 0;
    for (size_t i = 0; i < side * side * side; i++) {
        double source[3];
        split(i, (size_t[]){side, side, side}, (double)w->grid.reach, voxels[count]);
        rotate(q, -1, voxels[count], source);
        point_of(w->grid.centre, w->p->voxel,
                 (double[]){round(source[0]), round(source[1]), round(source[2])}, source);
        count += covers(&w->p->ligand, source, 0);
    }
    return count;
}

/* Returns its level. */
static size_t add_complex(truth *w, size_t rotation, const double t[3]) {
    const halo_dock_problem *p = w->p;
    const halo_dock_rotation *r = &p->rotations[rotation];
    bool met[MOST_RESTRAINTS_HERE];
    size_t level = 0;
    for (size_t i = 0; i < p->restraint_count; i++) {
        double d = apart(w, r->q, t, p->restraints[i].receptor, p->restraints[i].ligand);
        level += met[i] = d >= p->restraints[i].min && d <= p->restraints[i].max;
    }
    uint32_t *row = w->counts + (rotation * w->row + level) * w->row;
    row[0]++;
    for (size_t i = 0; i < p->restraint_count; i++)
        row[i + 1] += !met[i];
    for (size_t i = 0; i < p->receptor.residue_count && level >= p->min_level; i++)
        for (size_t k = 0; k < p->ligand.residue_count; k++)
            if (apart(w, r->q, t, p->receptor.residues[i], p->ligand.residues[k]) <= 10)
                w->contacts[0][i] += r->weight, w->contacts[1][k] += r->weight;
    return level;
}

/* layers has 1 in the receptor's surface, and 2 in its core. */
static void add_rotation(truth *w, size_t rotation, const uint8_t *layers) {
    const halo_dock_problem *p = w->p;
    double(*voxels)[3] = zeros((size_t)pow(2 * (double)w->grid.reach + 2, 3), sizeof *voxels), t[3];
    size_t count = ligand_voxels(w, p->rotations[rotation].q, voxels);
    int *clash = zeros(w->voxels, sizeof *clash), *touch = zeros(w->voxels, sizeof *touch);
    for (size_t i = 0; i < w->voxels; i++) {
        split(i, w->grid.shape, 0, t);
        for (size_t k = 0, at; k < count && layers[i]; k++)
            if ((at = join(t, -1, voxels[k], 0, w->grid.shape)) != SIZE_MAX)
                touch[at]++, clash[at] += layers[i] == 2;
    }
    double volume = pow(p->voxel, 3);
    for (size_t i = 0; i < w->voxels; i++) {
        if (clash[i] > p->max_clash / volume || touch[i] < p->min_interaction / volume)
            continue;
        split(i, w->grid.shape, 0, t);
        size_t level = add_complex(w, rotation, t);
        w->map[i] = (uint8_t)MAX(w->map[i], level);
        for (size_t k = 0; k < count && level >= p->min_level; k++)
            w->occupancy[join(t, 1, voxels[k], w->grid.reach, w->wide)] +=
                p->rotations[rotation].weight;
    }
    free(voxels), free(clash), free(touch);
}

/* It takes the grid from the search. The comparison with DisVis holds that to account. */
static truth count_plainly(const halo_dock_problem *p, const halo_dock_info *grid) {
    truth w = {.p = p, .grid = *grid, .voxels = 1, .wide_voxels = 1, .row = p->restraint_count + 1};
    for (int axis = 0; axis < 3; axis++) {
        w.voxels *= grid->shape[axis];
        w.wide_voxels *= w.wide[axis] = grid->shape[axis] + 2 * grid->reach;
    }
    w.counts = zeros(ROTATIONS * w.row * w.row, sizeof *w.counts);
    w.map = zeros(w.voxels, 1);
    w.occupancy = zeros(w.wide_voxels, sizeof *w.occupancy);
    uint8_t *layers = zeros(w.voxels, 1);
    for (size_t i = 0; i < w.voxels; i++) {
        double at[3];
        split(i, grid->shape, 0, at);
        point_of(grid->origin, p->voxel, at, at);
        layers[i] = covers(&p->receptor, at, p->interaction_radius) + covers(&p->receptor, at, 0);
    }
    for (size_t rotation = 0; rotation < ROTATIONS; rotation++)
        add_rotation(&w, rotation, layers);
    free(layers);
    return w;
}

/* A weight keeps over 40 bits on grids this small, and the plain sums lose about as much. */
static bool agrees(double got, double want) { return fabs(got - want) <= 1e-10 * want; }

static void check_sums(const halo_dock *dock, const truth *w) {
    size_t count = w->row * w->row;
    double *sums = zeros(count, sizeof *sums), contacts[2][RESIDUES] = {0};
    halo_dock_counts(dock, sums);
    for (size_t i = 0; i < count; i++) {
        double want = 0;
        for (size_t r = 0; r < ROTATIONS; r++)
            want += w->p->rotations[r].weight * w->counts[r * count + i];
        CHECK(agrees(sums[i], want));
    }
    CHECK(memcmp(halo_dock_map(dock), w->map, w->voxels) == 0);
    halo_dock_contacts(dock, w->p->min_level, contacts[0], contacts[1]);
    for (int i = 0; i < RESIDUES; i++)
        CHECK(agrees(contacts[0][i], w->contacts[0][i]) &&
              agrees(contacts[1][i], w->contacts[1][i]));
    float *occupancy = zeros(w->wide_voxels, sizeof *occupancy);
    halo_dock_occupancy(dock, w->p->min_level, 1, occupancy);
    bool same = true;
    for (size_t i = 0; i < w->wide_voxels; i++)
        same &=
            fabs(occupancy[i] - w->occupancy[i]) <= 1e-7 * w->occupancy[i]; /* a float's rounding */
    CHECK(same);
    free(sums), free(occupancy);
}

static halo_dock *new_search(const halo_dock_problem *problem) {
    halo_dock *dock;
    OK(halo_dock_new(problem, NULL, &dock, &err));
    return dock;
}

static unsigned char *packed(const halo_dock *dock, size_t *size) {
    unsigned char *bytes = zeros(halo_dock_pack(dock, NULL), 1);
    *size = halo_dock_pack(dock, bytes);
    return bytes;
}

static void each_engine_counts_as_plainly(const scene *from, halo_device *dev) {
    sample s;
    make_sample(from, &s);
    /* In two pieces, which go through packed sums. */
    halo_dock *whole = new_search(&s.problem), *piece = new_search(&s.problem);
    unsigned char *bytes, *others;
    size_t size, other_size;
    CHECK(unsetenv("HALO_DOCK_ENGINE") == 0);
    OK(halo_dock_search(piece, (halo_dock_place){NULL, 1}, 1, ROTATIONS - 1, NULL, &err));
    OK(halo_dock_search(whole, (halo_dock_place){NULL, 1}, 0, 1, NULL, &err));
    bytes = packed(piece, &size);
    OK(halo_dock_merge(whole, bytes, size, &err));
    FAILS(halo_dock_merge(whole, bytes, size, &err), HALO_EINVAL, "damaged"); /* not twice */
    free(bytes);
    truth w = count_plainly(&s.problem, halo_dock_about(whole));
    check_sums(whole, &w);
    CHECK((w.contacts[0][0] > 0) == (from->min_interaction < 1e9));
    bytes = packed(whole, &size);

    static const char *const engines[] = {"portable", "opencl", "avx2", "avx512"};
    for (size_t i = 0; i < COUNT_OF(engines); i++) {
        halo_dock_place place = {dev, 2};
        const char *name;
        CHECK(setenv("HALO_DOCK_ENGINE", engines[i], 1) == 0);
        if (halo_dock_engine(place, &name, &err) != HALO_OK && i >= 2)
            continue;
        CHECK(strcmp(name, engines[i]) == 0);
        halo_dock_clear(piece);
        OK(halo_dock_search(piece, place, 0, ROTATIONS, NULL, &err));
        others = packed(piece, &other_size);
        CHECK(other_size == size && memcmp(others, bytes, size) == 0);
        free(others);
    }
    CHECK(unsetenv("HALO_DOCK_ENGINE") == 0);
    free(bytes), free(w.counts), free(w.map), free(w.occupancy);
    halo_dock_free(whole), halo_dock_free(piece);
}

/* 30 points of the cubic lattice are 5 from its origin: 6 on the axes, and 24 like (3, 4, 0). */
static void both_ends_of_a_restraint_count(void) {
    halo_dock_atom atom = {{0, 0, 0}, 1};
    halo_dock_problem problem = {.receptor = {&atom, 1, NULL, 0},
                                 .ligand = {&atom, 1, NULL, 0},
                                 .restraints = &(halo_dock_restraint){.min = 5, .max = 5},
                                 .restraint_count = 1,
                                 .rotations = &(halo_dock_rotation){{1, 0, 0, 0}, 1},
                                 .rotation_count = 1,
                                 .voxel = 1,
                                 .interaction_radius = 6};
    halo_dock *dock = new_search(&problem);
    double counts[4];
    OK(halo_dock_search(dock, (halo_dock_place){NULL, 1}, 0, 1, NULL, &err));
    halo_dock_counts(dock, counts);
    CHECK(counts[2] == 30 && counts[3] == 0);
    halo_dock_free(dock);
}

static void bad_requests_are_refused(void) {
    sample s;
    make_sample(&scenes[0], &s);
    halo_dock *dock = new_search(&s.problem), *other;
    halo_dock_place place = {NULL, 2};
    size_t size;
    unsigned char *bytes = packed(dock, &size);
    FAILS(halo_dock_merge(dock, bytes, size - 1, &err), HALO_EINVAL, "damaged");
    FAILS(halo_dock_search(dock, place, 2, ROTATIONS, NULL, &err), HALO_EINVAL, "not among");
    atomic_int cancel = 1;
    FAILS(halo_dock_search(dock, place, 0, 1, &(halo_task){.cancel = &cancel}, &err),
          HALO_ECANCELLED, "interrupted");

    s.problem.max_clash++;
    other = new_search(&s.problem);
    FAILS(halo_dock_merge(other, bytes, size, &err), HALO_EINVAL, "another search");
    free(bytes), halo_dock_free(dock), halo_dock_free(other);
    s.problem.voxel = 0.001;
    FAILS(halo_dock_new(&s.problem, NULL, &dock, &err), HALO_ERANGE, "too large");
    s.restraints[1].min = 99;
    FAILS(halo_dock_new(&s.problem, NULL, &dock, &err), HALO_EINVAL, "restraint 2");
    s.atoms[1][0].at[2] = NAN;
    FAILS(halo_dock_new(&s.problem, NULL, &dock, &err), HALO_EINVAL, "coordinate");
}

int main(void) {
    const halo_device_info *devices;
    halo_device *dev;
    OK(halo_device_find(NULL, HALO_F32, &devices, &err));
    OK(halo_device_new(devices, &dev, &err));
    for (size_t i = 0; i < COUNT_OF(scenes); i++)
        each_engine_counts_as_plainly(&scenes[i], dev);
    halo_device_release(dev);
    CHECK(halo_live_objects() == 0);
    both_ends_of_a_restraint_count();
    bad_requests_are_refused();
    return 0;
}
