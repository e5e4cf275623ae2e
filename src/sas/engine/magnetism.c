#include "sas/engine/magnetism.h"

#include <math.h>
#include <string.h>

#include "sas/engine/workspace.h"

bool halo_job_is_magnetic(const halo_model *model, const halo_job *job) {
    for (size_t slot = model->first_magnetic + BEAM_PARAMETERS;
         job->grid->planar && slot < model->parameter_count; slot += MOMENT_PARAMETERS)
        if (job->pars->value[slot + MOMENT_M0] != 0)
            return true;
    return false;
}

static void write_vector(double length, double theta, double phi, double *vector) {
    theta = fmod(theta, 360) * (M_PI / 180);
    phi = fmod(phi, 360) * (M_PI / 180);
    vector[0] = length * sin(theta) * cos(phi);
    vector[1] = length * sin(theta) * sin(phi);
    vector[2] = length * cos(theta);
}

/* Spin down and spin up are kept, and either is flipped by the two parts of a moment that are
 * normal to the polarisation. Writes those that have weight, and returns their count. */
static unsigned write_channels(const double *beam, double *channel) {
    double i = fmin(fmax(beam[BEAM_INITIAL], 0), 1), f = fmin(fmax(beam[BEAM_FINAL], 0), 1);
    double theta = beam[BEAM_THETA], phi = beam[BEAM_PHI], flip = i * (1 - f) + (1 - i) * f;
    const struct {
        double weight, nuclear, sign, theta, phi;
    } all[MOST_CHANNELS] = {{(1 - i) * (1 - f), 1, -1, theta, phi},
                            {i * f, 1, 1, theta, phi},
                            {flip, 0, 1, 90, phi + 90},
                            {flip, 0, 1, theta - 90, phi}};
    unsigned count = 0;
    for (size_t c = 0; c < MOST_CHANNELS; c++) {
        if (all[c].weight == 0)
            continue;
        channel[CHANNEL_WEIGHT] = all[c].weight / fmax(f, 1 - f);
        channel[CHANNEL_NUCLEAR] = all[c].nuclear;
        write_vector(all[c].sign, all[c].theta, all[c].phi, channel + CHANNEL_AXIS);
        channel += CHANNEL_SIZE;
        count++;
    }
    return count;
}

/* What runs once for a mesh point cannot see an SLD that varies over the detector. */
static halo_status check_functions(const halo_definition *def, uint64_t slds, halo_error *err) {
    if (def->nuclear_only)
        return halo_fail(err, HALO_EINVAL,
                         "%s cannot be magnetic, as it replaces an SLD by more than a sum of "
                         "multiples of others; expected every M0 to be 0",
                         def->name);
    for (const halo_function *fn = def->functions; fn < def->functions + FN_FACTOR; fn++)
        if (fn->parameters & slds)
            return halo_fail(err, HALO_EINVAL,
                             "%s cannot be magnetic, as its %s() takes %s; expected every M0 to be "
                             "0, or SLDs only in functions of q",
                             def->name, fn->name,
                             def->parameters[__builtin_ctzll(fn->parameters & slds)].name);
    return HALO_OK;
}

halo_status halo_magnetism_add(halo_model *model, const halo_job *job, size_t member, Set *set,
                               halo_error *err) {
    const halo_member *own = &model->members[member];
    const double *value = job->pars->value, *given = value + own->moments;
    uint64_t slds = halo_definition_slds(&own->def);
    if (!slds)
        return HALO_OK;
    TRY(check_functions(&own->def, slds, err));
    double channels[MOST_CHANNELS * CHANNEL_SIZE], *added;
    set->spins = (unsigned)model->work->table.count;
    set->channel_count = write_channels(value + model->first_magnetic, channels);
    size_t reals = (size_t)set->channel_count * CHANNEL_SIZE;
    TRY(halo_reals_add(&model->work->table, reals, &added, err));
    memcpy(added, channels, reals * sizeof *added);
    for (; slds; slds &= slds - 1, given += MOMENT_PARAMETERS) {
        TRY(halo_reals_add(&model->work->table, MOMENT_SIZE, &added, err));
        added[MOMENT_NUCLEAR] = value[own->slot[__builtin_ctzll(slds)]];
        write_vector(given[MOMENT_M0], given[MOMENT_THETA], given[MOMENT_PHI],
                     added + MOMENT_VECTOR);
    }
    return HALO_OK;
}
