#include "core/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "core/pages.h"
#include "core/task.h"
#include "core/text.h"
#include "core/util.h"

enum { SHORT_FILE = 1 << 20 }; /* bytes */

int halo_error_set_file(halo_error *err, const char *doing, const char *path) {
    int code = errno;
    halo_error_set(err, halo_file_status(code), "cannot %s %s: %s", doing, path, strerror(code));
    return code;
}

/* A pipe or a gzip file has no known size, so it is read to one byte past the limit. */
static halo_status read_stream(gzFile file, size_t known, const char *path, size_t limit,
                               char **out, size_t *size, halo_error *err) {
    while (MAX(known, *size) <= limit) {
        size_t room = MIN(MAX(known, 2 * *size) + 4096, limit + 1);
        char *grown = halo_huge_pages(realloc(*out, room + 1), room + 1);
        if (!grown)
            return halo_fail_memory(err);
        *out = grown;
        *size += gzfread(*out + *size, 1, room - *size, file);
        (*out)[*size] = '\0';
        int code;
        gzerror(file, &code);
        if (code == Z_ERRNO)
            return halo_fail_file(err, "read", path);
        if (code == Z_MEM_ERROR)
            return halo_fail_memory(err);
        if (code != Z_OK)
            return halo_fail(err, HALO_EINVAL, "%s: the gzip data are damaged or cut short", path);
        if (*size < room)
            return HALO_OK;
    }
    return halo_fail(err, HALO_ERANGE, "%s is larger than the limit of %zu MB", path, limit >> 20);
}

halo_status halo_file_read(const char *path, size_t limit, char **out, size_t *size,
                           halo_error *err) {
    *out = NULL;
    *size = 0;
    struct stat about;
    gzFile file = stat(path, &about) == 0 ? gzopen(path, "rbe") : NULL;
    if (!file)
        return halo_fail_file(err, "open", path);
    halo_status status = read_stream(file, (size_t)about.st_size, path, limit, out, size, err);
    gzclose(file);
    if (status != HALO_OK) {
        free(*out);
        *out = NULL;
    }
    return status;
}

/* A new file in the target's folder. Unlike mkstemp's, its mode heeds the umask. */
static int create_beside(halo_draft *draft, unsigned mode) {
    unsigned long long name;
    if (getentropy(&name, sizeof name) != 0)
        return -1;
    const char *slash = strrchr(draft->target, '/');
    halo_format(draft->own, sizeof draft->own, "%.*s" HALO_DRAFT_PREFIX "%016llx",
                slash ? (int)(slash + 1 - draft->target) : 0, draft->target, name);
    return open(draft->own, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
}

halo_status halo_draft_open(halo_draft *draft, const char *path, unsigned mode,
                            const atomic_int *cancel, halo_error *err) {
    struct stat old;
    *draft = (halo_draft){.path = path, .replaces = stat(path, &old) == 0, .cancel = cancel};
    if (draft->replaces && !S_ISREG(old.st_mode)) {
        draft->file = fopen(path, "wbe");
        return draft->file ? HALO_OK : halo_fail_file(err, "write", path);
    }
    if (draft->replaces ? access(path, W_OK) != 0 || !realpath(path, draft->target)
                        : errno != ENOENT)
        return halo_fail_file(err, "write", path);
    if (!draft->replaces)
        halo_format(draft->target, sizeof draft->target, "%s", path);
    int file = create_beside(draft, draft->replaces ? 0600 : mode);
    if (file < 0)
        return halo_fail_file(err, "write", path);
    if (draft->replaces)
        fchmod(file, old.st_mode & 0777); /* not every file system has modes */
    if ((draft->file = fdopen(file, "wb")))
        return HALO_OK;
    close(file);
    unlink(draft->own);
    return halo_fail_memory(err);
}

halo_status halo_draft_write(halo_draft *draft, const void *data, size_t size, halo_error *err) {
    for (size_t done = 0, piece; done < size; done += piece, draft->written += piece) {
        if (draft->written >= SHORT_FILE)
            TRY(halo_task_step(&(halo_task){.cancel = draft->cancel}, 0, 1, err));
        piece = MIN(size - done, SHORT_FILE);
        if (fwrite((const char *)data + done, 1, piece, draft->file) != piece)
            return halo_fail_file(err, "write", draft->path);
    }
    return HALO_OK;
}

halo_status halo_draft_close(halo_draft *draft, halo_status status, halo_error *err) {
    bool renames = draft->own[0] != '\0';
    /* An old file goes only once the new one is on the disk. */
    if (status == HALO_OK && renames && draft->replaces &&
        (fflush(draft->file) != 0 || fsync(fileno(draft->file)) != 0))
        status = halo_fail_file(err, "write", draft->path);
    if (fclose(draft->file) != 0 && status == HALO_OK)
        status = halo_fail_file(err, "write", draft->path);
    if (status == HALO_OK && renames && rename(draft->own, draft->target) != 0)
        status = halo_fail_file(err, "write", draft->path);
    if (status != HALO_OK && renames)
        unlink(draft->own);
    return status;
}

halo_status halo_file_write(const char *path, const void *data, size_t size,
                            const atomic_int *cancel, halo_error *err) {
    halo_draft draft;
    TRY(halo_draft_open(&draft, path, 0666, cancel, err));
    return halo_draft_close(&draft, halo_draft_write(&draft, data, size, err), err);
}

halo_status halo_make_folders(const char *path, unsigned mode, halo_error *err) {
    char folder[PATH_MAX];
    halo_format(folder, sizeof folder, "%s", path);
    for (char *slash = strchr(folder, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (*folder && mkdir(folder, mode) != 0 && errno != EEXIST)
            return halo_fail_file(err, "make the folder", folder);
        *slash = '/';
    }
    return HALO_OK;
}

halo_status halo_file_replace(const char *path, const void *data, size_t size, halo_error *err) {
    TRY(halo_make_folders(path, 0700, err));
    halo_draft draft;
    TRY(halo_draft_open(&draft, path, 0600, NULL, err));
    return halo_draft_close(&draft, halo_draft_write(&draft, data, size, err), err);
}
