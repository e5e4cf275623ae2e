/* Programs, their kernels, and the one path by which a kernel is launched. */
#ifndef HALO_CL_PROGRAM_H
#define HALO_CL_PROGRAM_H

#include "cl/storage.h"
#include "core/task.h"

typedef struct halo_program halo_program;
typedef struct halo_kernel halo_kernel; /* owned by its program */

/* A source is built after kernels/prelude.cl, which defines real, realv and R. It may include any
 * file of kernels/, as in #include "halo/math/bessel.cl". */
typedef struct halo_source {
    const char *text;
    const char *name; /* for the compiler's messages, and the notice that it is compiling */
    halo_dtype precision;
    bool fast;      /* the device's native functions */
    unsigned lanes; /* the width of realv, or 0 for the device's */
} halo_source;

/* A user's program, whose kernels know their signatures. The caller owns *out. */
halo_status halo_program_new(halo_device *dev, const halo_source *source, halo_program **out,
                             halo_error *err);
void halo_program_free(halo_program *program); /* accepts NULL */

/* One of halo's own programs: built once for a device, which owns it, and cached on disk. */
halo_status halo_program_shared(halo_device *dev, const halo_source *source, const halo_task *task,
                                halo_program **out, halo_error *err);

/* A program that halo wrote for one array expression. There may be any number of these, so they are
 * left to the driver's cache. The caller owns *out, which does not keep dev alive. */
halo_status halo_program_generated(halo_device *dev, const halo_source *source, halo_program **out,
                                   halo_error *err);

halo_device *halo_program_device(const halo_program *program);

halo_status halo_program_kernel(halo_program *program, const char *name, halo_kernel **out,
                                halo_error *err);

/* What a kernel declares for one argument. */
typedef struct halo_formal {
    char name[64];
    char type[64]; /* without qualifiers or the star: "float", "uint" */
    enum { HALO_BY_VALUE, HALO_IN_GLOBAL, HALO_IN_LOCAL } passed;
} halo_formal;

/* The signature is known only for a program of halo_program_new. */
const halo_formal *halo_kernel_signature(const halo_kernel *kernel, size_t *count);
const char *halo_kernel_name(const halo_kernel *kernel);
halo_device *halo_kernel_device(const halo_kernel *kernel);
size_t halo_kernel_max_group(const halo_kernel *kernel);

/* A value, or with size 0 a storage, which may be NULL. */
typedef struct halo_arg {
    const void *value;
    size_t size;
} halo_arg;

#define ARG_VALUE(lvalue) ((halo_arg){&(lvalue), sizeof(lvalue)})
#define ARG_STORAGE(storage) ((halo_arg){storage, 0})

/* Work-items in each dimension; global is rounded up to whole groups. Keep a kernel's group the
 * same from call to call: PoCL compiles it again for each. */
typedef struct halo_range {
    size_t global[3], group[3];
} halo_range;

/* Queues the kernel, and does not wait. */
halo_status halo_kernel_launch(halo_kernel *kernel, const halo_range *range, const halo_arg *args,
                               size_t count, halo_error *err);

#endif
