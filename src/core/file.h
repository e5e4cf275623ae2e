/* Whole files. */
#ifndef HALO_CORE_FILE_H
#define HALO_CORE_FILE_H

#include "core/error.h"

/* Reads a file or pipe of at most limit bytes. The caller frees *out, which has a NUL added. */
halo_status halo_file_read(const char *path, size_t limit, char **out, size_t *size,
                           halo_error *err);

/* Creates the folders above path, and writes it by a rename, so that no reader sees a part. */
halo_status halo_file_replace(const char *path, const void *data, size_t size, halo_error *err);

#endif
