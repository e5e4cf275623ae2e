/* One model as its two files define it: the parameter table, and the functions of its physics.
 *
 * The engine binds a function's arguments by their names. So a signature says which parameters and
 * which components of q the function depends on, and cannot say so wrongly. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "core/error.h"
#include "kernels/sas/layout.h"
#include "sas/model/hosted.h"
#include "sas/model/stretch.h"

enum { HALO_MOST_PARAMETERS = 64, HALO_NAME_SIZE = 48, HALO_MOST_TERMS = 6 };

typedef enum { KIND_PLAIN, KIND_SLD, KIND_VOLUME, KIND_ORIENTATION } halo_parameter_kind;

extern const char *const halo_parameter_kind_names[];

/* A vector in the table is one of these for each entry: name1, name2, ... */
typedef struct halo_parameter {
    char name[HALO_NAME_SIZE], units[HALO_NAME_SIZE];
    double initial, min, max;
    halo_parameter_kind kind;
    /* Not 0 for a count or a choice. The physics sees a whole number, so no fit can vary it. */
    enum { WHOLE_NO, WHOLE_ROUND, WHOLE_FLOOR } whole;
    unsigned most;          /* if not 0, that number is valid only from 0 to this */
    unsigned entry, length; /* its slot in a vector, from 1, and the vector's length; or 0 */
    unsigned control;       /* 1 + the slot of the count of that vector's entries in use; or 0 */
    char choices[320];      /* the labels of 0, 1, ..., each followed by a newline */
} halo_parameter;

/* The functions that the engine looks for. An amplitude or intensity counts as the only factor. */
enum {
    FN_VALID,
    FN_PREPARE,
    FN_VOLUME,
    FN_SHELL_VOLUME,
    FN_EFFECTIVE_RADIUS,
    FN_EXTENT,
    FN_WIDTH,
    FN_INNER_EXTENT,
    FN_SHARPNESS,
    FN_FEATURE_Q,
    FN_FEATURE_WIDTH,
    FN_WHICH_FORMULA,
    FN_FACTOR,
    FN_COUNT = FN_FACTOR + MOST_FACTORS
};

/* What a function may take besides parameters. */
enum {
    IN_Q,
    IN_QX,
    IN_QY,
    IN_QA,
    IN_QB,
    IN_QC,
    IN_QAB,
    IN_RULES,
    IN_CONSTANTS,
    IN_TERM,
    IN_MODE,
    IN_COUNT
};

extern const char *const halo_function_names[], *const halo_input_names[];

typedef struct halo_function {
    bool present;
    char name[HALO_NAME_SIZE];
    size_t count;
    uint8_t arguments[HALO_MOST_PARAMETERS + IN_COUNT]; /* an input, or IN_COUNT + a parameter */
    uint64_t parameters;                                /* a bit for each that it takes */
    unsigned inputs;                                    /* likewise */
} halo_function;

typedef struct halo_definition {
    /* From the table. */
    char name[HALO_NAME_SIZE];
    char requires[160]; /* what valid() tests, in words */
    halo_parameter parameters[HALO_MOST_PARAMETERS];
    size_t parameter_count;
    char factors[MOST_FACTORS][HALO_NAME_SIZE];
    unsigned factor_count, terms, constants, radius_modes;
    halo_stretch_rule stretches[HALO_MOST_PARAMETERS]; /* of each size */
    bool own_physics; /* it is a user's, so its extent and stretches are only where halo starts */
    bool structure_factor;
    bool needs_f64;
    bool nuclear_only;      /* it has new parameters, and an SLD that is not linear in the others */
    bool own_average;       /* the physics averages over directions itself */
    bool intensity_factors; /* the factors are those of I, not of F */
    bool with_mean;         /* intensity has two terms: itself, and the mean amplitude */
    halo_hosted hosted; /* if its curve is not NULL, the physics only declares what that takes */

    /* From the physics, by halo_definition_bind. */
    halo_function functions[FN_COUNT];
    bool scalar; /* the physics is plain C, for one value of q at a time */
    bool separable, has_amplitude;
    bool oriented, triaxial;    /* the physics takes q in the particle's frame; qa or qb */
    bool on_detector;           /* it takes qx or qy */
    bool band_limited;          /* I(q) holds no frequency above its extent */
    int valid_factor;           /* the factor within whose loop valid() is tested, or -1 */
    unsigned axial_factors;     /* a bit for each factor that takes neither qa nor qb */
    uint64_t sizes;             /* a bit for each parameter of kind volume */
    uint64_t own[MOST_FACTORS]; /* the sizes that a factor alone depends on */
    int angles[3];              /* the slots of theta, phi and psi, or -1 */
} halo_definition;

/* Reads the signatures in physics, checks them against the table, and fills in the second half. */
halo_status halo_definition_bind(halo_definition *def, const char *physics, halo_error *err);

/* For a plug-in, puts the file and line of its function of q before the message. Returns status. */
halo_status halo_definition_blame(const halo_definition *def, const char *physics,
                                  halo_status status, halo_error *err);

/* A bit for each parameter of kind sld, and for each factor that takes one. */
uint64_t halo_definition_slds(const halo_definition *def);
unsigned halo_definition_sld_factors(const halo_definition *def);

/* Whether the engine averages over the directions of q. A model without angles has no other 2D. */
bool halo_definition_is_averaged(const halo_definition *def, bool planar);

/* Whether it turns q into the particle's frame instead. */
static inline bool halo_definition_is_turned(const halo_definition *def, bool planar) {
    return def->oriented && planar && !halo_definition_is_averaged(def, planar);
}

/* Whether the physics sees size i only as a whole number. */
static inline bool halo_definition_is_count(const halo_definition *def, size_t i) {
    return def->parameters[i].whole || def->stretches[i].kind == STRETCH_STEPS;
}

/* The sizes at which its physics may have a cut (kernels/sas/engine/cuts.cl), under that radius
 * mode. */
uint64_t halo_definition_cut_sizes(const halo_definition *def, unsigned radius_mode);

/* Whether each direction of q is several items (kernels/sas/engine/average.cl). */
bool halo_definition_is_in_pieces(const halo_definition *def, bool planar);

/* A definition has a program for each of these. */
typedef enum { VARIANT_1D, VARIANT_2D, VARIANT_MAGNETIC, VARIANT_CUTS, VARIANT_COUNT } halo_variant;

/* The program of a bound definition. The caller frees *out. */
halo_status halo_definition_source(const halo_definition *def, const char *physics,
                                   halo_variant variant, size_t group, char **out, halo_error *err);

static inline bool halo_definition_has_mean(const halo_definition *def) {
    return def->has_amplitude || def->with_mean;
}

#define BIT(i) ((uint64_t)1 << (i))

#define EACH_BIT(i, mask)                                                                          \
    for (uint64_t i##_left = (mask), i;                                                            \
         i##_left && ((i) = (uint64_t)__builtin_ctzll(i##_left), true); i##_left &= i##_left - 1)
