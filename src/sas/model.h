/* A model: one definition, or a form factor with a structure factor, on a device; and its settings.
 */
#ifndef HALO_SAS_MODEL_H
#define HALO_SAS_MODEL_H

#include "cl/device.h"
#include "sas/dispersion.h"

enum { HALO_MOST_MEMBERS = 2 };

typedef struct halo_model_options {
    halo_dtype precision;
    double tolerance;
    bool fast;
} halo_model_options;

/* A name that a caller may set. */
typedef struct halo_setting {
    char name[HALO_NAME_SIZE + 16];
    enum { SET_VALUE, SET_WIDTH, SET_COUNT, SET_NSIGMA, SET_TYPE, SET_VALUES, SET_WEIGHTS } what;
    size_t parameter; /* its place in halo_model.parameters */
} halo_setting;

typedef struct halo_member {
    halo_definition def;
    char *physics;
    size_t first; /* the place of its first parameter in the model's */
} halo_member;

enum { PARAMETER_SCALE, PARAMETER_BACKGROUND };

typedef struct halo_model {
    halo_device *dev;
    halo_model_options options;
    char expression[2 * HALO_NAME_SIZE];
    halo_member members[HALO_MOST_MEMBERS];
    size_t member_count;
    halo_parameter parameters[HALO_MOST_MEMBERS * HALO_MOST_PARAMETERS + 4];
    size_t parameter_count;
    size_t beta_mode, radius_mode; /* the places of these parameters, or 0 */
    halo_setting *settings;        /* sorted by name */
    size_t setting_count;
    struct halo_workspace *work; /* the engine's */
} halo_model;

/* Fills in the table half of a zeroed *def, and *physics, which need last only until it is called
 * again or halo_model_new returns. */
typedef halo_status (*halo_model_finder)(void *user, const char *name, halo_definition *def,
                                         const char **physics, halo_error *err);

/* expression is "P" or "P@S". A model needs no device until it is evaluated. */
halo_status halo_model_new(const char *expression, halo_model_finder find, void *user,
                           const halo_model_options *options, halo_model **out, halo_error *err);
halo_status halo_model_place(halo_model *model, halo_device *dev, halo_error *err);
void halo_model_free(halo_model *model); /* accepts NULL */

halo_status halo_model_setting(const halo_model *model, const char *name, const halo_setting **out,
                               halo_error *err);

/* A value for every setting. Both arrays have an entry for each of the model's parameters. */
typedef struct halo_pars {
    double *value;
    halo_dispersion *dispersion;
} halo_pars;

/* Lays out the defaults in halo_pars_bytes of memory that the caller owns. */
size_t halo_pars_bytes(const halo_model *model);
halo_pars halo_pars_init(const halo_model *model, void *memory);
void halo_pars_copy(const halo_model *model, halo_pars *to, const halo_pars *from);

/* Each refuses a value that the setting cannot take. The list is borrowed. */
halo_status halo_pars_set_number(const halo_model *model, halo_pars *pars,
                                 const halo_setting *setting, double value, halo_error *err);
halo_status halo_pars_set_text(halo_pars *pars, const halo_setting *setting, const char *text,
                               halo_error *err);
halo_status halo_pars_set_list(halo_pars *pars, const halo_setting *setting, halo_list list,
                               halo_error *err);

#endif
