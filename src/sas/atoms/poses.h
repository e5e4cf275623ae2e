/* How well each of many placings of one molecule beside another fits a curve, with the best scale
 * and background.
 *
 * I = I_fixed + I_moving + 2 <conj(A_fixed(k)) A_moving(R'k) exp(i k.t)>. The amplitudes are read
 * off lattices, the moving one once for each rotation R; a pose is then a cosine for each
 * direction. */
#pragma once

#include "sas/atoms/molecule.h"
#include "sas/grid/data.h"

/* It takes the moving molecule's x to centre + R (x - pivot). */
typedef struct halo_pose {
    double rotation[4]; /* w, x, y, z */
    double centre[3], tag;
} halo_pose;

typedef struct halo_pose_request {
    const halo_molecule *fixed, *moving;
    const double *parameters, *pivot;
    const halo_pose *poses; /* those of one rotation are neighbours */
    size_t count;
    const halo_data *data;
    halo_device *device; /* NULL for the pool's threads */
    const halo_task *task;
} halo_pose_request;

halo_status halo_poses_score(const halo_pose_request *request, double *chi2, halo_error *err);
