/* Program binaries on disk, under $XDG_CACHE_HOME/halo.
 *
 * An entry is a header, the key with its NUL, and the binary. It holds the whole key, so a
 * collision of file names is a miss, and a checksum, because a damaged binary crashes the driver.
 * The cache only saves time: whatever goes wrong with it, the program is compiled. */
#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "cl/internal.h"
#include "core/file.h"
#include "core/text.h"
#include "core/util.h"

typedef struct {
    char magic[8];
    uint64_t checksum; /* of all that follows */
} header;

#define MOST_BYTES ((size_t)256 << 20) /* of all the entries together */

static const char magic[8] = "halobin1";

static bool entry_path(const char *key, char path[PATH_MAX]) {
    const char *base = getenv("XDG_CACHE_HOME"), *below = "";
    if (!base || base[0] != '/') { /* the XDG specification ignores a relative path */
        base = getenv("HOME");
        below = "/.cache";
    }
    if (!base)
        return false;
    halo_format(path, PATH_MAX, "%s%s/halo/%08lx.bin", base, below,
                crc32_z(0, (const Bytef *)key, strlen(key)));
    return true;
}

static header header_of(const char *entry, size_t size) {
    header head = {.checksum = crc32_z(0, (const Bytef *)entry + sizeof head, size - sizeof head)};
    memcpy(head.magic, magic, sizeof magic);
    return head;
}

unsigned char *halo_cache_load(const char *key, size_t *size) {
    char path[PATH_MAX], *entry;
    size_t total, start = sizeof(header) + strlen(key) + 1;
    if (!entry_path(key, path) || halo_file_read(path, MOST_BYTES, &entry, &total, NULL) != HALO_OK)
        return NULL;
    if (total > start && strcmp(entry + sizeof(header), key) == 0) {
        header expected = header_of(entry, total);
        if (memcmp(entry, &expected, sizeof expected) == 0) {
            utimensat(AT_FDCWD, path, NULL, 0); /* an entry's time is that of its last use */
            *size = total - start;
            return memmove(entry, entry + start, *size);
        }
    }
    free(entry);
    return NULL;
}

typedef struct {
    char name[32];
    double used;
    size_t bytes;
} listed;

static int latest_first(const void *a, const void *b) {
    double x = ((const listed *)a)->used, y = ((const listed *)b)->used;
    return (x < y) - (x > y);
}

/* Removes the entries that were used longest ago, and drafts that a killed process left. */
static void trim(const char *path) {
    DIR *folder = opendir(path);
    if (!folder)
        return;
    listed *entries = NULL;
    size_t count = 0, capacity = 0, total = 0;
    struct stat about;
    for (const struct dirent *file; (file = readdir(folder));) {
        if (fnmatch("@(????????.bin|" HALO_DRAFT_PREFIX "*)", file->d_name, FNM_EXTMATCH) != 0 ||
            fstatat(dirfd(folder), file->d_name, &about, 0) != 0 ||
            GROW(entries, capacity, count + 1, NULL) != HALO_OK)
            continue;
        listed *entry = &entries[count++];
        halo_format(entry->name, sizeof entry->name, "%s", file->d_name);
        entry->used = (double)about.st_mtim.tv_sec + 1e-9 * (double)about.st_mtim.tv_nsec;
        entry->bytes = (size_t)about.st_size;
    }
    if (entries)
        qsort(entries, count, sizeof *entries, latest_first);
    for (size_t i = 0; i < count; i++)
        if ((total += entries[i].bytes) > MOST_BYTES)
            unlinkat(dirfd(folder), entries[i].name, 0);
    free(entries);
    closedir(folder);
}

void halo_cache_store(const char *key, cl_program program) {
    char path[PATH_MAX];
    size_t size = 0, start = sizeof(header) + strlen(key) + 1;
    if (!entry_path(key, path))
        return;
    clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    char *entry = size > 0 ? malloc(start + size) : NULL;
    if (!entry)
        return;
    char *binary = entry + start;
    if (clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL) ==
        CL_SUCCESS) {
        memcpy(entry + sizeof(header), key, start - sizeof(header));
        header head = header_of(entry, start + size);
        memcpy(entry, &head, sizeof head);
        halo_file_replace(path, entry, start + size, NULL);
        *strrchr(path, '/') = '\0';
        trim(path);
    }
    free(entry);
}
