/* halo: Lua 5.4 with OpenCL devices and small-angle scattering models. The one public header. */
#ifndef HALO_H
#define HALO_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define HALO_VERSION "2.0.0"
#define HALO_API __attribute__((visibility("default")))

typedef enum halo_status {
    HALO_OK = 0,
    HALO_EINVAL = 1,    /* a value or an argument is wrong */
    HALO_ERANGE = 2,    /* a stated limit is exceeded */
    HALO_ENOMEM = 3,    /* out of host or device memory */
    HALO_EIO = 4,       /* a file cannot be read or written */
    HALO_EDEVICE = 5,   /* OpenCL failed, or no device suits */
    HALO_ENUMERIC = 6,  /* a solver or an integral did not converge */
    HALO_ESCRIPT = 7,   /* a script has a bug, or raised an error of its own */
    HALO_ECANCELLED = 8 /* the work was interrupted */
} halo_status;

/* Filled when a call fails. Every function accepts NULL in its place. */
typedef struct halo_error {
    halo_status status;
    char message[2048];
} halo_error;

/* ---- Hosts ---- */

/* A Lua state with halo loaded. It belongs to one thread at a time. */
typedef struct halo_host halo_host;

/* Set size, and leave at zero what you do not need. */
typedef struct halo_host_options {
    size_t size; /* sizeof(halo_host_options), so that the struct can grow */
    /* Receives each warning and notice, as one sentence. With NULL they go to stderr. */
    void (*warn)(void *user, const char *message);
    void *user; /* for warn, notice and output, which may do nothing with the host but cancel it */
    /* Receives, in pieces, what scripts print or write to io.stdout, in place of stdout. */
    void (*output)(void *user, const char *text, size_t length);
    size_t memory_limit; /* bytes of Lua values and of halo's objects; at least 4 MB */
    void *queue;         /* an in-order cl_command_queue, whose device becomes the host's */
    int share_buffers;   /* a buffer on the host's device comes out as HALO_MEMORY, with no copy */
    int sandbox;         /* scripts get no files, programs, native code or kernels of their own */
    /* Receives the notices, which tell of a wait and not of a result, in place of warn. */
    void (*notice)(void *user, const char *message);
    const char *model_path; /* folders of models, as HALO_MODEL_PATH; a sandbox has them too */
    int sigint_cancels; /* during a call, SIGINT cancels the host, and then goes to your handler */
} halo_host_options;

/* options may be NULL. On success the caller owns *out (halo_host_free). */
HALO_API halo_status halo_host_new(const halo_host_options *options, halo_host **out,
                                   halo_error *err);

/* Accepts NULL. */
HALO_API void halo_host_free(halo_host *host);

/* Runs Lua source text. Error messages call it name. */
HALO_API halo_status halo_host_run(halo_host *host, const char *source, const char *name,
                                   halo_error *err);

/* Stops the call that is running, and every later one until halo_host_resume, with
 * HALO_ECANCELLED. Any thread may call it, and so may a signal handler. */
HALO_API void halo_host_cancel(halo_host *host);

/* Lets the host run again. Returns 1 if it had been cancelled, else 0. */
HALO_API int halo_host_resume(halo_host *host);

/* Where in Lua the last failure arose, as lines of text. It lasts until the next call. */
HALO_API const char *halo_host_traceback(halo_host *host);

/* The cl_command_queue of the host's device. It lasts as long as the host. */
HALO_API halo_status halo_host_queue(halo_host *host, void **queue, halo_error *err);

/* ---- Values ---- */

typedef enum halo_type {
    HALO_NIL = 0,
    HALO_BOOLEAN = 1,  /* number is 0 or 1 */
    HALO_NUMBER = 2,   /* number */
    HALO_STRING = 3,   /* count bytes at text; one from halo has a NUL after them */
    HALO_ARRAY = 4,    /* count elements at data, with dtype, axes and shape */
    HALO_MEMORY = 5,   /* the same, but from element offset of the cl_mem that handle is */
    HALO_TABLE = 6,    /* count entries */
    HALO_CALLBACK = 7, /* callback, which is given handle as its user */
    HALO_OBJECT = 8    /* handle stands for a model, a Lua function or the like, to pass back */
} halo_type;

/* What a value is in Lua, so that it comes back as it went. A program may ignore them. */
enum {
    HALO_INTEGER = 1, /* a number that is also in integer, with every bit; or a list of integers */
    HALO_LIST = 2     /* an array of f64 that is a list, and no buffer */
};

typedef struct halo_value halo_value;
typedef struct halo_entry halo_entry;

/* A C function that scripts call. It gives its results to halo_host_return, and may use the host in
 * any way but to free it. To raise an error, it writes err->message and returns any status but
 * HALO_OK. */
typedef halo_status (*halo_callback)(halo_host *host, void *user, const halo_value *arguments,
                                     size_t count, halo_error *err);

/* A value owns nothing. halo copies what you pass it, but for HALO_MEMORY. What it passes you lasts
 * until the next halo_host_run or halo_host_call has taken its arguments; a halo_callback's own
 * arguments last until it returns, and what else it got lasts no longer. */
struct halo_value {
    halo_type type;
    unsigned flags;
    double number;
    int64_t integer;
    size_t count;
    const char *text;
    const halo_entry *entries;
    const char *dtype; /* "f16", "f32", "f64", "c64", "c128", "u8", "i8", "u16", "i16", "u32", "i32"
                          or "i64" */
    size_t axes, shape[8]; /* row-major */
    const void *data;
    void *handle;
    size_t offset;
    halo_callback callback;
    void *reserved[2]; /* NULL */
};

struct halo_entry {
    const char *name; /* NULL for the next item of a list */
    halo_value value;
};

HALO_API halo_value halo_value_nil(void);
HALO_API halo_value halo_value_boolean(int truth);
HALO_API halo_value halo_value_number(double number);
HALO_API halo_value halo_value_integer(int64_t integer);
HALO_API halo_value halo_value_string(const char *text);
HALO_API halo_value halo_value_doubles(const double *values, size_t count);
HALO_API halo_value halo_value_list(const double *values, size_t count);
HALO_API halo_value halo_value_array(const char *dtype, const void *data, size_t axes,
                                     const size_t *shape);
HALO_API halo_value halo_value_memory(const char *dtype, void *mem, size_t axes,
                                      const size_t *shape);
HALO_API halo_value halo_value_table(const halo_entry *entries, size_t count);
HALO_API halo_value halo_value_callback(halo_callback callback, void *user);

/* A name is that of a global, or a path from one: "fit.best.radius", "fit.warnings.1". To get a
 * name that has no value is an error, but a position beyond a list gives nil. */
HALO_API halo_status halo_host_set(halo_host *host, const char *name, halo_value value,
                                   halo_error *err);
HALO_API halo_status halo_host_get(halo_host *host, const char *name, halo_value *out,
                                   halo_error *err);

/* Calls the function of that name, or a method, as "model:eval". Results that it does not give are
 * nil. */
HALO_API halo_status halo_host_call(halo_host *host, const char *name, const halo_value *arguments,
                                    size_t count, halo_value *results, size_t result_count,
                                    halo_error *err);

/* Makes a HALO_OBJECT last until it has been released as often as it was kept. */
HALO_API halo_status halo_host_keep(halo_host *host, halo_value object, halo_error *err);
HALO_API halo_status halo_host_release(halo_host *host, halo_value object, halo_error *err);

/* Within a halo_callback, adds one to its results. */
HALO_API halo_status halo_host_return(halo_host *host, halo_value value, halo_error *err);

/* Sets a name to a host buffer with a copy of n values. */
HALO_API halo_status halo_host_set_array(halo_host *host, const char *name, const double *values,
                                         size_t n, halo_error *err);

/* Copies out a real buffer, a list or a number, as doubles. *count is its length, also when that
 * exceeds capacity, which gives HALO_ERANGE and copies nothing. */
HALO_API halo_status halo_host_get_array(halo_host *host, const char *name, double *values,
                                         size_t capacity, size_t *count, halo_error *err);

/* ---- Curves ---- */

/* A model on a grid, with its settings. No Lua runs to set or compute it, but a model's own. */
typedef struct halo_curve halo_curve;

/* model is any expression of halo.model. grid is a table of the fields of halo.grid. options is
 * nil, or a table of the options of halo.model and cutoff. The caller frees *out before the host.
 */
HALO_API halo_status halo_curve_new(halo_host *host, const char *model, halo_value grid,
                                    halo_value options, halo_curve **out, halo_error *err);

/* Changes one setting, such as "radius" or "radius_pd_type", to a number, a string or doubles. */
HALO_API halo_status halo_curve_set(halo_curve *curve, const char *name, halo_value value,
                                    halo_error *err);

/* Puts every setting back to its default. */
HALO_API void halo_curve_reset(halo_curve *curve);

/* Moves it to another grid, with its settings. */
HALO_API halo_status halo_curve_set_grid(halo_curve *curve, halo_value grid, halo_error *err);

/* Writes the intensities. count must be the number of the grid's points. */
HALO_API halo_status halo_curve_eval(halo_curve *curve, double *values, size_t count,
                                     halo_error *err);

/* Means over a form factor's dispersion, in cubic angstrom and angstrom. */
typedef struct halo_volumes {
    double volume, shell_volume, radius;
} halo_volumes;

/* For one form factor: the means of F and of F^2, such that I = scale square / shell_volume +
 * background; and its radius of that mode, from 1, or 0 for none. mean and volumes may be NULL, and
 * mean must be unless the model has an amplitude and the grid is 1D. */
HALO_API halo_status halo_curve_moments(halo_curve *curve, unsigned radius_mode, double *mean,
                                        double *square, size_t count, halo_volumes *volumes,
                                        halo_error *err);

/* Accepts NULL. */
HALO_API void halo_curve_free(halo_curve *curve);

/* ---- For a program that has its own Lua state: pushes the halo table. ---- */

struct lua_State;
HALO_API int luaopen_halo(struct lua_State *L);

#ifdef __cplusplus
}
#endif
#endif
