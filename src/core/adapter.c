#include "core/adapter.h"

#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/text.h"

static const char installed[] = HALO_ADAPTER_FOLDER;

static void find(const char *name, char *path) {
    Dl_info info;
    struct link_map *own;
    char real[PATH_MAX];
    if (dladdr1(installed, &info, (void **)&own, RTLD_DL_LINKMAP) &&
        realpath(*own->l_name ? own->l_name : "/proc/self/exe", real)) {
        halo_format(path, PATH_MAX, "%s/halo-%s", dirname(real), name);
        if (access(path, F_OK) == 0)
            return;
    }
    halo_format(path, PATH_MAX, "%s/halo-%s", installed, name);
}

halo_status halo_adapter_find(const char *name, const char *package, char *path, halo_error *err) {
    find(name, path);
    if (access(path, F_OK) != 0)
        return halo_fail(err, HALO_EIO, "this halo has no %s; install %s, and build halo again",
                         path, package);
    return HALO_OK;
}

halo_status halo_adapter_open(const char *name, const char *package, const void **table,
                              halo_error *err) {
    char file[NAME_MAX], path[PATH_MAX];
    halo_format(file, sizeof file, "%s.so", name);
    TRY(halo_adapter_find(file, package, path, err));
    /* MPI loads plug-ins that need its symbols. HDF5's would displace those of a program's own
     * copy. */
    void *module = dlopen(path, RTLD_NOW | (strcmp(name, "mpi") == 0 ? RTLD_GLOBAL : RTLD_LOCAL));
    if (!module)
        return halo_fail(err, HALO_EIO, "%s", dlerror());
    const char *version = dlsym(module, "halo_adapter_version");
    *table = dlsym(module, "halo_adapter_table");
    if (!*table || !version || strcmp(version, HALO_VERSION) != 0)
        return halo_fail(err, HALO_EIO, "%s is not of halo %s; install halo again", path,
                         HALO_VERSION);
    return HALO_OK;
}
