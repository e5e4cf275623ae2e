/* Adapters: shared objects that wrap a heavy or optional library, and are loaded on first use. */
#ifndef HALO_CORE_ADAPTER_H
#define HALO_CORE_ADAPTER_H

#include "core/error.h"

/* In an adapter, defines its one table of functions: HALO_ADAPTER(halo_hdf5) = {...}; */
#define HALO_ADAPTER(type)                                                                         \
    __attribute__((visibility("default"))) const char halo_adapter_version[] = HALO_VERSION;       \
    __attribute__((visibility("default"))) const type halo_adapter_table

/* The table of halo-NAME.so, which lies beside the running halo or else where halo installs it.
 * It stays loaded. package is what to install so that make builds it. */
halo_status halo_adapter_open(const char *name, const char *package, const void **table,
                              halo_error *err);

#endif
