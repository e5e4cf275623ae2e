#include "core/embedded.h"

#include <string.h>

const char *halo_embedded(const char *path) {
    for (const halo_embedded_file *file = halo_embedded_files; file->path; file++)
        if (strcmp(file->path, path) == 0)
            return file->text;
    return NULL;
}
