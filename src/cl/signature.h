/* What a user's kernel declares for its arguments. */
#pragma once

#include "cl/program.h"

/* A scalar type of OpenCL C. */
typedef struct halo_scalar {
    const char *name;
    size_t size;
    halo_kind kind;
    int dtype;           /* whose elements or parts a pointer to it reads; -1 if there is none */
    int64_t least, most; /* of a whole type, as far as int64_t goes */
} halo_scalar;

typedef enum halo_passing {
    HALO_BY_VALUE,
    HALO_IN_GLOBAL,
    HALO_IN_CONSTANT,
    HALO_IN_LOCAL,
    HALO_AS_IMAGE,
    HALO_AS_SAMPLER
} halo_passing;

struct halo_formal {
    char name[64];
    char type[64]; /* without qualifiers or the star: "float4", "struct atom" */
    halo_passing passed;
    bool written;              /* the kernel may write what it points to */
    const halo_scalar *scalar; /* of the type or its lanes; NULL for a struct, void and the like */
    size_t lanes;
    size_t size; /* of the type; 0 if it is not known */
};
