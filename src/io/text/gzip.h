/* Files that gzip has packed. */
#ifndef HALO_IO_TEXT_GZIP_H
#define HALO_IO_TEXT_GZIP_H

#include <stdbool.h>

#include "core/error.h"

bool halo_gzip_recognise(const char *bytes, size_t size);

/* Unpacks a file, of under 4 GB, to at most limit bytes. The name is for messages. The caller frees
 * *out, also after a failure. It has a NUL added. */
halo_status halo_gzip_unpack(const char *name, const char *bytes, size_t size, size_t limit,
                             char **out, size_t *out_size, halo_error *err);

#endif
