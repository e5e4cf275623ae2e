#include "core/file.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/text.h"
#include "core/util.h"

static halo_status fail_errno(halo_error *err, const char *doing, const char *path) {
    return halo_fail(err, HALO_EIO, "cannot %s %s: %s", doing, path, strerror(errno));
}

static halo_status read_stream(FILE *file, const char *path, size_t limit, char **out, size_t *size,
                               halo_error *err) {
    struct stat about;
    size_t known = fstat(fileno(file), &about) == 0 ? (size_t)about.st_size : 0, capacity = 0;
    while (MAX(known, *size) <= limit) {
        TRY(halo_grow((void **)out, &capacity, MAX(known, *size) + 4096, 1, err));
        *size += fread(*out + *size, 1, capacity - *size - 1, file);
        (*out)[*size] = '\0';
        if (ferror(file))
            return fail_errno(err, "read", path);
        if (feof(file) && *size <= limit)
            return HALO_OK;
    }
    return halo_fail(err, HALO_ERANGE, "%s is larger than the limit of %zu MB", path, limit >> 20);
}

halo_status halo_file_read(const char *path, size_t limit, char **out, size_t *size,
                           halo_error *err) {
    *out = NULL;
    *size = 0;
    FILE *file = fopen(path, "rbe");
    if (!file)
        return fail_errno(err, "open", path);
    halo_status status = read_stream(file, path, limit, out, size, err);
    fclose(file);
    if (status != HALO_OK) {
        free(*out);
        *out = NULL;
    }
    return status;
}

halo_status halo_file_replace(const char *path, const void *data, size_t size, halo_error *err) {
    char draft[PATH_MAX];
    halo_format(draft, sizeof draft, "%s.XXXXXX", path);
    for (char *slash = strchr(draft + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(draft, 0700); /* if this matters, mkstemp fails */
        *slash = '/';
    }
    int file = mkstemp(draft);
    if (file < 0)
        return fail_errno(err, "write", path);
    bool whole = write(file, data, size) == (ssize_t)size;
    if (close(file) == 0 && whole && rename(draft, path) == 0)
        return HALO_OK;
    halo_status status = fail_errno(err, "write", path);
    unlink(draft);
    return status;
}
