/* Programs, their kernels, and the one path by which a kernel is launched. */
#pragma once

#include <stdio.h>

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

/* Where a user's source lies, and what it may include. */
typedef struct halo_origin {
    bool is_file;      /* the source's name is a path, and its text is read from there */
    long lines_before; /* in the script that the source's name is, if the text is part of one */
    const char *const *folders; /* ends with NULL */
    /* If not NULL, this writes each file that is included in quotes, in place of any search. halo's
     * own includes are then left as they are, and C's are dropped. */
    halo_status (*include)(void *user, const char *name, long line, FILE *out);
    void *user;
} halo_origin;

typedef struct halo_define {
    const char *name, *value;
} halo_define;

/* A user's program, whose kernels know their signatures. defines ends with a NULL name. In f16,
 * real is float. The caller owns *out. */
halo_status halo_program_new(halo_device *dev, const halo_source *source, const halo_origin *origin,
                             const halo_define *defines, halo_program **out, halo_error *err);
void halo_program_free(halo_program *program); /* accepts NULL */

/* One of halo's own programs: built once for a device, which owns it, and cached on disk. On a twin
 * nothing is built, and halo_program_kernel fails for a source that was not built into halo. */
halo_status halo_program_shared(halo_device *dev, const halo_source *source, const halo_task *task,
                                halo_program **out, halo_error *err);

/* A program that halo wrote for one array expression. There may be any number of these, so they are
 * left to the driver's cache. The caller owns *out, which does not keep dev alive. */
halo_status halo_program_generated(halo_device *dev, const halo_source *source, halo_program **out,
                                   halo_error *err);

typedef struct halo_program_info {
    halo_device *dev;
    char *name;
    halo_dtype precision;
    unsigned lanes;
    size_t kernel_count;
} halo_program_info;

const halo_program_info *halo_program_about(const halo_program *program);

/* Its defines and its text, with what that includes. It is the same for every device. */
const char *halo_program_source(const halo_program *program);

halo_status halo_program_kernel(halo_program *program, const char *name, halo_kernel **out,
                                halo_error *err);
halo_kernel *halo_program_kernel_at(halo_program *program, size_t i);

typedef struct halo_formal halo_formal; /* cl/signature.h */

typedef struct halo_kernel_info {
    const halo_program_info *program;
    char name[128];
    size_t max_group;
    /* The rest is known only for a program of halo_program_new. */
    size_t warp;           /* a group is best a multiple of it */
    size_t fixed_group[3]; /* what the kernel requires, or zeros */
    size_t local_memory;   /* the bytes that it declares itself */
    halo_formal *formals;
    size_t formal_count;
} halo_kernel_info;

const halo_kernel_info *halo_kernel_about(const halo_kernel *kernel);

/* That size, halved until the kernel allows it. The kernel may be NULL. One that needs many
 * registers allows less than its device does. */
size_t halo_kernel_group(const halo_kernel *kernel, size_t wanted);

/* A value, or with size 0 a storage, which may be NULL. A size with no value is local memory. */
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
    bool is_long; /* on a twin, it is known to be worth every thread */
} halo_range;

/* Checks a user's range of 1 to 3 axes, whose other sizes are 1. A group of zeros is replaced by
 * one that suits. */
halo_status halo_kernel_fit_range(const halo_kernel *kernel, size_t axes, halo_range *range,
                                  halo_error *err);

/* Part of a storage on a device, as an argument. offset is a multiple of the device's alignment.
 * It may be closed as soon as the kernel is queued. */
typedef struct halo_window {
    void *mem;
} halo_window;

halo_status halo_window_open(halo_storage *storage, size_t offset, size_t bytes, halo_window *out,
                             halo_error *err);
void halo_window_close(halo_window window); /* accepts zeros */

/* Queues the kernel, and does not wait. */
halo_status halo_kernel_launch(halo_kernel *kernel, const halo_range *range, const halo_arg *args,
                               size_t count, halo_error *err);
