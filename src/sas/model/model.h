/* A model on a device, and its settings.
 *
 * A model is a sum of terms, a term is a product of components, and a component is one member, or
 * a form factor with a structure factor. Each member is a definition, and has its own program. */
#pragma once

#include "cl/device.h"
#include "sas/model/dispersion.h"

typedef struct halo_model_options {
    halo_dtype precision; /* HALO_F16 computes in f32, and stores halves */
    double tolerance;
    bool fast;
} halo_model_options;

/* A name that a caller may set. */
typedef struct halo_setting {
    char name[HALO_NAME_SIZE + 16];
    enum { SET_VALUE, SET_WIDTH, SET_COUNT, SET_NSIGMA, SET_TYPE, SET_VALUES, SET_WEIGHTS } what;
    size_t parameter; /* its slot in halo_model.parameters */
} halo_setting;

extern const char *const halo_setting_suffixes[]; /* by what: "", "_pd" and so on */

/* The kind of the parameters that a model with an SLD gains. No table has it. */
#define KIND_MAGNETIC ((halo_parameter_kind)(KIND_ORIENTATION + 1))

/* From halo_model.first_magnetic on come the beam's parameters, and then those of each SLD. */
enum { BEAM_INITIAL, BEAM_FINAL, BEAM_THETA, BEAM_PHI, BEAM_PARAMETERS };
enum { MOMENT_M0, MOMENT_THETA, MOMENT_PHI, MOMENT_PARAMETERS };

const char *halo_parameter_kind_name(const halo_parameter *p);

typedef struct halo_member {
    halo_definition def;
    char *physics;
    size_t component;
    uint16_t slot[HALO_MOST_PARAMETERS]; /* of each of its parameters among the model's */
    size_t moments;                      /* the slot of its first SLD's M0 */
} halo_member;

enum { PARAMETER_SCALE, PARAMETER_BACKGROUND };

/* The first two parameters of every structure factor. */
enum { STRUCTURE_RADIUS, STRUCTURE_VOLFRACTION };

/* The values of structure_factor_mode. */
enum { MODE_PRODUCT, MODE_BETA, MODE_LOCAL };

typedef struct halo_component {
    char name[HALO_NAME_SIZE]; /* the prefix of its parameters; empty if it is the whole model */
    size_t term;
    size_t form;        /* its first member */
    bool has_structure; /* which is then the next member */
    /* The slots of these parameters, or 0. A term's scale goes with its first component.
     * volfraction is 0 if the form factor has its own, and so multiplies by it. */
    size_t scale, volfraction, structure_mode, radius_mode;
} halo_component;

typedef struct halo_model {
    halo_device *dev;
    halo_model_options options; /* with the precision that it computes in */
    halo_dtype result_type;
    char *expression;
    halo_member *members;
    halo_component components[HALO_MOST_MEMBERS];
    halo_parameter *parameters;
    double *initial;        /* each one's, side by side */
    halo_setting *settings; /* sorted by name */
    uint8_t *warned;        /* for each parameter, a bit for each setting (idle_settings.c) */
    size_t member_count, component_count, term_count, parameter_count, setting_count;
    size_t first_magnetic;       /* those parameters come last; parameter_count if there are none */
    struct halo_workspace *work; /* the engine's */
} halo_model;

/* Fills in the table half of a zeroed *def, and *physics, which need last only until it is called
 * again or halo_model_new returns. The name may be the path of a file. */
typedef halo_status (*halo_model_finder)(void *user, const char *name, halo_definition *def,
                                         const char **physics, halo_error *err);

/* A name in an expression that stands for value: NAME, FORM@STRUCTURE or a path. */
typedef struct halo_alias {
    const char *name, *value;
} halo_alias;

typedef struct halo_model_recipe {
    const char *expression; /* names joined by +, * and @ */
    const halo_alias *aliases;
    size_t alias_count;
    halo_model_finder find;
    void *user;
} halo_model_recipe;

/* The caller owns *out. A model has no device until the engine places it (workspace.h). */
halo_status halo_model_new(const halo_model_recipe *recipe, const halo_model_options *options,
                           halo_model **out, halo_error *err);
void halo_model_free(halo_model *model); /* accepts NULL */

/* A bit for each component of a term. */
unsigned halo_model_term(const halo_model *model, size_t term);

halo_status halo_model_setting(const halo_model *model, const char *name, const halo_setting **out,
                               halo_error *err);

/* A value for every setting. The arrays are in the order of the model's parameters, and dispersion
 * ends before the magnetic ones. */
typedef struct halo_pars {
    double *value;
    halo_dispersion *dispersion;
} halo_pars;

/* The value of a component's structure_mode or radius_mode. */
static inline unsigned halo_pars_mode(const halo_pars *pars, size_t slot) {
    return slot ? (unsigned)pars->value[slot] : 0;
}

/* Lays out the defaults in halo_pars_bytes of memory that the caller owns. */
size_t halo_pars_bytes(const halo_model *model);
halo_pars halo_pars_init(const halo_model *model, void *memory);
void halo_pars_copy(const halo_model *model, halo_pars *to, const halo_pars *from);

/* Gives a size that value, and no dispersion. */
void halo_pars_fix(halo_pars *pars, size_t slot, double value);

/* Each refuses a value that the setting cannot take. The list is borrowed. */
halo_status halo_pars_set_number(const halo_model *model, halo_pars *pars,
                                 const halo_setting *setting, double value, halo_error *err);
halo_status halo_pars_set_text(halo_pars *pars, const halo_setting *setting, const char *text,
                               halo_error *err);
halo_status halo_pars_set_list(halo_pars *pars, const halo_setting *setting, halo_list list,
                               halo_error *err);
