/* The files of lua/, kernels/ and models/, which the build compiles into the library. */
#pragma once

typedef struct halo_embedded_file {
    const char *path; /* from the top of the source tree */
    const char *text;
} halo_embedded_file;

/* Each folder's are sorted by path. Ended by a NULL path. Written by scripts/tools/embed.sh. */
extern const halo_embedded_file halo_embedded_files[];

/* The text of a file, or NULL. */
const char *halo_embedded(const char *path);
