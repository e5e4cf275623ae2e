/* halo: Lua 5.4 with OpenCL devices and small-angle scattering models. The one public header. */
#ifndef HALO_H
#define HALO_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define HALO_VERSION "0.1.0"
#define HALO_API __attribute__((visibility("default")))

typedef enum halo_status {
    HALO_OK = 0,
    HALO_EINVAL = 1,    /* a value or an argument is wrong */
    HALO_ERANGE = 2,    /* a stated limit is exceeded */
    HALO_ENOMEM = 3,    /* out of host or device memory */
    HALO_EIO = 4,       /* a file cannot be read or written */
    HALO_EDEVICE = 5,   /* OpenCL failed, or no device suits */
    HALO_ENUMERIC = 6,  /* a solver or an integral did not converge */
    HALO_ESCRIPT = 7,   /* Lua raised an error */
    HALO_ECANCELLED = 8 /* the work was interrupted */
} halo_status;

/* Filled when a call fails. Every function accepts NULL in its place. */
typedef struct halo_error {
    halo_status status;
    char message[2048];
} halo_error;

/* A Lua state with halo loaded. It belongs to one thread at a time. */
typedef struct halo_host halo_host;

typedef struct halo_host_options {
    size_t size; /* sizeof(halo_host_options), so that the struct can grow */
    /* Receives each warning and notice, as one sentence. With NULL they are dropped. */
    void (*warn)(void *user, const char *message);
    void *user;
} halo_host_options;

/* options may be NULL. On success the caller owns *out (halo_host_free). */
HALO_API halo_status halo_host_new(const halo_host_options *options, halo_host **out,
                                   halo_error *err);

/* Runs Lua source text. Error messages call it name. */
HALO_API halo_status halo_host_run(halo_host *host, const char *source, const char *name,
                                   halo_error *err);

/* Sets a global to a host buffer with a copy of n values. */
HALO_API halo_status halo_host_set_array(halo_host *host, const char *global, const double *values,
                                         size_t n, halo_error *err);

/* Copies out a global buffer or list. *count is its length, also when that exceeds capacity,
 * which gives HALO_ERANGE and copies nothing. */
HALO_API halo_status halo_host_get_array(halo_host *host, const char *global, double *values,
                                         size_t capacity, size_t *count, halo_error *err);

/* Accepts NULL. */
HALO_API void halo_host_free(halo_host *host);

/* For a program that has its own Lua state: pushes the halo table. */
struct lua_State;
HALO_API int luaopen_halo(struct lua_State *L);

#ifdef __cplusplus
}
#endif
#endif
