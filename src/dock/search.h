/* The exhaustive search of a rigid ligand's poses round a fixed receptor: every rotation of a set
 * at every translation of a grid. It counts the complexes, which touch without clashing, by their
 * level: the number of restraints that they meet. Lengths are in Å.
 *
 * Every sum is of integers, so it has the same bits on every device, and however the rotations are
 * shared among threads, calls and processes. For that weights are rounded, to a step of about
 * 2^-62 of the sum of all weights times the number of voxels. */
#pragma once

#include <stdint.h>

#include "cl/device.h"
#include "core/task.h"

enum {
    HALO_DOCK_MOST_RESTRAINTS = 255,
    HALO_DOCK_MOST_RESIDUES = 20000, /* that are selected, of each partner */
    HALO_DOCK_MOST_ROTATIONS = 1 << 24,
    HALO_DOCK_MOST_SIDE = 2048,       /* voxels along one side of the grid */
    HALO_DOCK_MOST_VOXELS = 1 << 30,  /* of the grid */
    HALO_DOCK_MOST_REACH = 500,       /* voxels from the ligand's centre */
    HALO_DOCK_MOST_THRESHOLD = 65535, /* voxels; more is allowed if the ligand's cube has fewer */
    HALO_DOCK_MOST_THREADS = 1024,
    HALO_DOCK_MOST_POSES = 1 << 23
};

/* Of any coordinate, radius or step. A restraint's max may be more. */
#define HALO_DOCK_MOST_LENGTH 1e6
#define HALO_DOCK_CONTACT 10.0 /* residues this near are in contact */

typedef struct halo_dock_atom {
    double at[3], radius;
} halo_dock_atom;

typedef struct halo_dock_partner {
    const halo_dock_atom *atoms;
    size_t atom_count;
    const double (*residues)[3]; /* a point for each residue whose contacts are wanted */
    size_t residue_count;
} halo_dock_partner;

typedef struct halo_dock_restraint {
    double receptor[3], ligand[3], min, max;
} halo_dock_restraint;

typedef struct halo_dock_rotation {
    double q[4];   /* w, x, y, z, of any length but 0 */
    double weight; /* at least 0; used as it is, so the caller makes the mean 1 */
} halo_dock_rotation;

/* The super-Fibonacci spiral (Alexa, CVPR 2022), with every weight 1. */
void halo_dock_spiral(size_t count, halo_dock_rotation *out);

/* A user's row is w x y z, and perhaps a weight. The first says what is wrong with one, or gives
 * NULL. The second converts those that are sound, and returns their mean weight. */
const char *halo_dock_rotation_objection(const double *row, size_t width);
double halo_dock_rotations(const double *rows, size_t count, size_t width, halo_dock_rotation *out);

typedef struct halo_dock_problem {
    halo_dock_partner receptor, ligand;
    const halo_dock_restraint *restraints;
    size_t restraint_count; /* M, which may be 0 */
    const halo_dock_rotation *rotations;
    size_t rotation_count;
    double voxel, interaction_radius;
    double max_clash, min_interaction; /* Å³ */
    bool occupancy;
    size_t min_level; /* the lowest, from 0 to M, that has occupancy, contacts and poses */
    bool poses;
} halo_dock_problem;

typedef struct halo_dock_info {
    size_t shape[3];  /* x, y, z */
    double origin[3]; /* voxel t is the point origin + voxel * t */
    double voxel;
    double centre[3]; /* of the ligand's atoms */
    size_t reach;     /* voxels from that centre that hold all of the ligand */
    size_t rotations, restraints, receptor_residues, ligand_residues;
    uint32_t digest; /* of the whole problem */
} halo_dock_info;

/* A problem, its tables, and the sums over the rotations that have been added so far. */
typedef struct halo_dock halo_dock;

/* Copies the problem. Refuses bad values, and a grid too large for memory, before any work. The
 * task is only asked whether to stop. The caller owns *out. */
halo_status halo_dock_new(const halo_dock_problem *problem, const halo_task *task, halo_dock **out,
                          halo_error *err);
void halo_dock_free(halo_dock *dock); /* accepts NULL */

const halo_dock_info *halo_dock_about(const halo_dock *dock);

/* Where to search. NULL or a CPU device means C on that many threads, and any other device OpenCL.
 * $HALO_DOCK_ENGINE overrides the choice: "opencl", "avx512", "avx2" or "portable". */
typedef struct halo_dock_place {
    halo_device *device;
    size_t threads;
} halo_dock_place;

/* One of those four names. Fails if $HALO_DOCK_ENGINE asks for what the machine cannot run. */
halo_status halo_dock_engine(halo_dock_place place, const char **name, halo_error *err);

/* Adds count rotations, from first, to the sums. It reports the rotations done in this call out of
 * count, and only from the calling thread. After a failure or a cancellation the sums hold part of
 * the work, and are of no use. */
halo_status halo_dock_search(halo_dock *dock, halo_dock_place place, size_t first, size_t count,
                             const halo_task *task, halo_error *err);

/* A byte for each rotation: 1 if the sums hold it, and otherwise 0. The search owns them. */
const uint8_t *halo_dock_done(const halo_dock *dock);

/* Starts the sums afresh. */
void halo_dock_clear(halo_dock *dock);

/* The sums as bytes, for a checkpoint or another process. Returns their number; bytes may be NULL,
 * to learn it. */
size_t halo_dock_pack(const halo_dock *dock, unsigned char *bytes);

/* Adds packed sums. It refuses damaged ones, those of another problem and those of a rotation that
 * it has already, and then adds nothing. */
halo_status halo_dock_merge(halo_dock *dock, const unsigned char *bytes, size_t size,
                            halo_error *err);

/* A complex, as a word that sorts by rotation and then by voxel. */
typedef uint64_t halo_dock_pose;

/* Those of min_level or more that this search has found since it was cleared, in no order, if the
 * problem asks for them. They are no part of packed sums. */
const halo_dock_pose *halo_dock_poses(const halo_dock *dock, size_t *count);

/* Sorts some, and gives for each its quaternion, the place of the ligand's centre, and its level.
 */
halo_status halo_dock_place_poses(const halo_dock *dock, halo_dock_pose *poses, size_t count,
                                  double (*out)[8], halo_error *err);

/* What follows reads the sums. Each is weighted, and none is divided by the number of complexes. */

/* (M + 1)² numbers: a row for each level from 0, with its complexes and then how many of those
 * violate each restraint. */
void halo_dock_counts(const halo_dock *dock, double *out);

/* The highest level at each voxel, or 0; x runs fastest. The search owns it. */
const uint8_t *halo_dock_map(const halo_dock *dock);

/* Over the complexes of at least that level, which is min_level or more: for each selected residue,
 * the number of the partner's in contact with it. */
void halo_dock_contacts(const halo_dock *dock, size_t level, double *receptor, double *ligand);

/* Over the same: scale times the number that cover each voxel, on the grid widened by the reach on
 * all six sides. The problem must have asked for occupancy. */
void halo_dock_occupancy(const halo_dock *dock, size_t level, double scale, float *out);
