/* A size's stretch: how fast any distance within the particle can change with it. In that size,
 * I(q) then holds no frequency above q times the stretch. docs/models.md says how a table states
 * it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "core/error.h"

enum { STRETCH_TERMS = 4, STRETCH_POWERS = 2 };

/* The largest of some sums of products. Zeroed, it says nothing. */
typedef struct halo_stretch_rule {
    enum { STRETCH_UNSTATED, STRETCH_ABOUT, STRETCH_BOUND, STRETCH_STEPS } kind;
    bool varies; /* with other parameters */
    uint8_t count;
    struct {
        float factor;
        uint8_t times[STRETCH_POWERS]; /* 1 + the slot of a parameter, or 0 */
        bool starts_sum;
    } terms[STRETCH_TERMS];
} halo_stretch_rule;

struct halo_definition;

/* Reads the stretch of a size, or of every entry of a vector, into a definition. */
halo_status halo_stretch_read(struct halo_definition *def, const char *size, const char *text,
                              halo_error *err);

/* most has the largest magnitude of each of the definition's parameters. */
double halo_stretch_value(const halo_stretch_rule *rule, const double *most);
