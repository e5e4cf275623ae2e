/* Adapters: shared objects that wrap a heavy or optional library, and are loaded on first use. */
#pragma once

#include "core/error.h"

/* In an adapter, defines its one table of functions: HALO_ADAPTER(halo_hdf5) = {...}; */
#define HALO_ADAPTER(type)                                                                         \
    __attribute__((visibility("default"))) const char halo_adapter_version[] = HALO_VERSION;       \
    __attribute__((visibility("default"))) const type halo_adapter_table

/* The path, of up to PATH_MAX bytes, of halo-NAME, which lies beside the running halo or else where
 * halo installs it. package is what to install so that make builds it. */
halo_status halo_adapter_find(const char *name, const char *package, char *path, halo_error *err);

/* The table of halo-NAME.so, which stays loaded. */
halo_status halo_adapter_open(const char *name, const char *package, const void **table,
                              halo_error *err);
