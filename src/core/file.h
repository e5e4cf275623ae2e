/* Whole files. */
#pragma once

#include <errno.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>

#include "core/error.h"

/* Of an errno. */
static inline halo_status halo_file_status(int code) {
    return code == ENOMEM ? HALO_ENOMEM : code == ENOSPC || code == EDQUOT ? HALO_EFULL : HALO_EIO;
}

/* Fails with: cannot DOING PATH: and what errno says. The function returns errno. */
#define halo_fail_file(err, doing, path) halo_file_status(halo_error_set_file(err, doing, path))
int halo_error_set_file(halo_error *err, const char *doing, const char *path);

/* Reads a file or pipe of at most limit bytes, and unpacks it if gzip has packed it. The caller
 * frees *out, which has a NUL added. */
halo_status halo_file_read(const char *path, size_t limit, char **out, size_t *size,
                           halo_error *err);

#define HALO_DRAFT_PREFIX ".halo-" /* of the name of a draft, which a kill leaves behind */

/* A file in the writing. It takes the place of the old one by a rename, so that no reader sees a
 * part, and a failure loses nothing. A pipe or a device is written as it is. */
typedef struct halo_draft {
    FILE *file;
    const char *path;
    char own[PATH_MAX], target[PATH_MAX]; /* own is empty if there is to be no rename */
    bool replaces;
    const atomic_int *cancel;
    size_t written;
} halo_draft;

/* A link is followed, and an old file's permissions are kept. A new one gets mode, less umask.
 * If cancel is given, setting it fails the writing of any file but a short one. */
halo_status halo_draft_open(halo_draft *draft, const char *path, unsigned mode,
                            const atomic_int *cancel, halo_error *err);
halo_status halo_draft_write(halo_draft *draft, const void *data, size_t size, halo_error *err);

/* Puts an open draft in place if status is HALO_OK, and otherwise drops it and returns status. */
halo_status halo_draft_close(halo_draft *draft, halo_status status, halo_error *err);

/* A whole file of the user's, by a draft. */
halo_status halo_file_write(const char *path, const void *data, size_t size,
                            const atomic_int *cancel, halo_error *err);

/* Makes those that a file of that path lies in. */
halo_status halo_make_folders(const char *path, unsigned mode, halo_error *err);

/* One of halo's own files, by a draft. It and the folders made for it are private to the user. */
halo_status halo_file_replace(const char *path, const void *data, size_t size, halo_error *err);
