/* The HDF5 library behind the table of io/curves/hdf5.h. A build of it need not be safe for
 * threads, so one lock covers every call. */
#include "io/curves/hdf5.h"

#include <dlfcn.h>
#include <hdf5.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"

enum { MOST_STRINGS = 16, LONGEST_STRING = 1 << 16, CAUSE_SIZE = 128 };

struct halo_hdf5_file {
    const char *name;
    hid_t id, links;    /* the file, and how its links are followed */
    double values_read; /* a small file can declare arrays of any size */
    H5E_auto2_t report; /* how the process had errors printed */
    void *report_data;
    char cause[2 * CAUSE_SIZE]; /* of the last failure, as the end of a sentence */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static halo_hdf5_file only; /* belongs to whoever has the lock */

/* An identifier that is released at the end of its scope. Whatever takes a failed one fails too. */
#define SCOPED __attribute__((cleanup(release))) hid_t

static void release(const hid_t *id) {
    if (*id >= 0)
        H5Idec_ref(*id);
}

static herr_t refuse_link(const char *file, const char *group, const char *target,
                          const char *object, unsigned *flags, hid_t access, void *user) {
    (void)file, (void)group, (void)target, (void)object, (void)access, (void)user;
    *flags = H5F_ACC_RDONLY;
    return -1;
}

static void close_file(halo_hdf5_file *file) {
    release(&file->links);
    release(&file->id);
    H5Eset_auto2(H5E_DEFAULT, file->report, file->report_data);
    pthread_mutex_unlock(&lock);
}

static void fall_silent(void) { H5Eset_auto2(H5E_DEFAULT, NULL, NULL); }

/* The last to be visited is the deepest, and says the most. */
static herr_t keep_cause(unsigned depth, const H5E_error2_t *error, void *text) {
    (void)depth;
    halo_format(text, CAUSE_SIZE, "%s", error->desc ? error->desc : "");
    return 0;
}

/* The next call of the library would forget it. */
static const char *note_cause(halo_hdf5_file *file) {
    char cause[CAUSE_SIZE] = "";
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_DOWNWARD, keep_cause, cause);
    halo_format(file->cause, sizeof file->cause, "or too new for HDF5 %d.%d.%d, which says: %s",
                H5_VERS_MAJOR, H5_VERS_MINOR, H5_VERS_RELEASE, cause);
    return file->cause;
}

/* Takes the lock, and opens a file in memory, a new one if bytes is NULL. Its id may be bad. */
static halo_hdf5_file *begin(const void *bytes, size_t size, const char *name) {
    /* The library looks for the name on disk, and none can be below a device. */
    static const char nowhere[] = "/dev/null/halo";
    pthread_mutex_lock(&lock);
    only = (halo_hdf5_file){.name = name, .id = H5I_INVALID_HID};
    H5Eget_auto2(H5E_DEFAULT, &only.report, &only.report_data);
    fall_silent();
    /* After a damaged file, the library would complain at exit. This runs before it can. */
    static bool registered;
    registered = registered || atexit(fall_silent) == 0;
    only.links = H5Pcreate(H5P_DATASET_ACCESS);
    SCOPED access = H5Pcreate(H5P_FILE_ACCESS);
    if (H5Pset_elink_cb(only.links, refuse_link, NULL) < 0 ||
        H5Pset_fapl_core(access, 1 << 20, false) < 0)
        return &only;
    if (!bytes)
        only.id = H5Fcreate(nowhere, H5F_ACC_TRUNC, H5P_DEFAULT, access);
    else if (H5Pset_file_image(access, (void *)bytes, size) >= 0)
        only.id = H5Fopen(nowhere, H5F_ACC_RDONLY, access);
    if (only.id < 0)
        note_cause(&only);
    return &only;
}

static halo_status open_file(const void *bytes, size_t size, const char *name, halo_hdf5_file **out,
                             halo_error *err) {
    Dl_info library; /* Debian's plug-in for LZF names neither of the libraries that it calls */
    dlopen("liblzf.so.1", RTLD_NOW | RTLD_GLOBAL);
    if (dladdr(&H5T_NATIVE_DOUBLE_g, &library))
        dlopen(library.dli_fname, RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL);
    *out = begin(bytes, size, name);
    if ((*out)->id >= 0)
        return HALO_OK;
    halo_status status = halo_fail(
        err, HALO_EINVAL, "%s: the HDF5 file is damaged or cut short, %s", name, (*out)->cause);
    close_file(*out);
    return status;
}

typedef struct {
    const char *top;
    halo_hdf5_visitor *visit;
    void *user;
    halo_error *err;
    halo_status status;
} walker;

/* The limit on a path also bounds the library's recursion. */
static herr_t visit_link(hid_t group, const char *name, const H5L_info_t *link, void *state) {
    walker *w = state;
    char path[HALO_HDF5_PATH];
    (void)group;
    if (strlen(w->top) + strlen(name) + 2 > sizeof path)
        return -1;
    halo_format(path, sizeof path, "%s/%s", w->top, name);
    if (link->type == H5L_TYPE_HARD)
        w->status = w->visit(path, w->user, w->err);
    return w->status != HALO_OK;
}

static halo_status walk(halo_hdf5_file *file, const char *path, bool deep, halo_hdf5_visitor *visit,
                        void *user, halo_error *err) {
    walker w = {path, visit, user, err, HALO_OK};
    SCOPED group = H5Oopen(file->id, *path ? path : "/", file->links);
    if (H5Iget_type(group) != H5I_GROUP)
        return HALO_OK;
    if ((deep ? H5Lvisit(group, H5_INDEX_NAME, H5_ITER_INC, visit_link, &w)
              : H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, NULL, visit_link, &w)) < 0)
        return halo_fail(err, HALO_EINVAL,
                         "%s: a group of the HDF5 file is damaged, or has a path of over %d bytes",
                         file->name, HALO_HDF5_PATH - 1);
    return w.status;
}

static bool has(halo_hdf5_file *file, const char *path) {
    return H5Lexists(file->id, path, file->links) > 0;
}

/* Why a data set must not be read, or NULL. Even the shape of a virtual one may open its files. */
static const char *objection(hid_t array) {
    SCOPED layout = H5Dget_create_plist(array);
    if (layout < 0)
        return "is no array in this file, and links to other files are not followed";
    if (H5Pget_layout(layout) == H5D_VIRTUAL || H5Pget_external_count(layout) != 0)
        return "is stored in other files, which are not opened";
    hsize_t chunk[H5S_MAX_RANK];
    double count = 1;
    for (int k = H5Pget_chunk(layout, H5S_MAX_RANK, chunk); k > 0; k--)
        count *= (double)chunk[k - 1];
    return count > HALO_HDF5_MOST_VALUES ? "has chunks that are too large" : NULL;
}

static bool read_whole(hid_t id, hid_t type, void *out) {
    return (H5Iget_type(id) == H5I_ATTR
                ? H5Aread(id, type, out)
                : H5Dread(id, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, out)) >= 0;
}

static bool read_strings(hid_t id, hid_t type, size_t count, char *out, size_t size) {
    bool variable = H5Tis_variable_str(type) > 0;
    size_t width = H5Tget_size(type);
    char *pointers[MOST_STRINGS] = {0};
    char *fixed = !variable && width <= LONGEST_STRING ? calloc(count, width + 1) : NULL;
    bool found = (variable || fixed) && read_whole(id, type, variable ? (void *)pointers : fixed);
    for (size_t k = 0, used = 0; found && k < count; k++, used = strlen(out)) {
        const char *string = variable ? pointers[k] : fixed + k * width;
        int length = string ? (int)strnlen(string, variable ? LONGEST_STRING : width) : 0;
        while (length > 0 && string[length - 1] == ' ')
            length--;
        halo_format(out + used, size - used, "%s%.*s", k ? "," : "", length, string ? string : "");
    }
    for (size_t k = 0; k < count; k++)
        H5free_memory(pointers[k]);
    free(fixed);
    return found;
}

static bool text(halo_hdf5_file *file, const char *path, const char *attribute, char *out,
                 size_t size) {
    *out = '\0';
    SCOPED id = attribute ? H5Aopen_by_name(file->id, path, attribute, H5P_DEFAULT, file->links)
                          : H5Dopen2(file->id, path, file->links);
    if (id < 0 || (!attribute && objection(id)))
        return false;
    SCOPED type = attribute ? H5Aget_type(id) : H5Dget_type(id);
    SCOPED space = attribute ? H5Aget_space(id) : H5Dget_space(id);
    hssize_t count = H5Sget_simple_extent_npoints(space);
    if (H5Tget_class(type) == H5T_STRING)
        return count > 0 && count <= MOST_STRINGS &&
               read_strings(id, type, (size_t)count, out, size);
    double number;
    if (count != 1 || H5Tget_size(type) > 16 || !read_whole(id, H5T_NATIVE_DOUBLE, &number))
        return false;
    bool single = H5Tget_class(type) == H5T_FLOAT && H5Tget_size(type) <= 4;
    halo_format(out, size, "%.*g", single ? 7 : 15, halo_shown(number));
    return true;
}

static halo_status fail_to_read(halo_hdf5_file *file, const char *path, hid_t array,
                                halo_error *err) {
    note_cause(file);
    SCOPED layout = H5Dget_create_plist(array);
    for (int k = H5Pget_nfilters(layout); k > 0; k--) {
        char name[32] = "";
        H5Z_filter_t filter =
            H5Pget_filter2(layout, (unsigned)k - 1, NULL, NULL, NULL, sizeof name, name, NULL);
        if (H5Zfilter_avail(filter) <= 0)
            return halo_fail(err, HALO_EINVAL,
                             "%s: %s needs the filter %d (%s), which HDF5 lacks here; expected its "
                             "plug-in, such as "
                             "hdf5-plugin-lzf with liblzf1, or hdf5-filter-plugin",
                             file->name, path, filter, name);
    }
    return halo_fail(err, HALO_EINVAL, "%s: %s is damaged, %s", file->name, path, file->cause);
}

static halo_status read_array(halo_hdf5_file *file, const char *path, halo_shape *shape,
                              double **values, halo_error *err) {
    SCOPED array = H5Dopen2(file->id, path, file->links);
    if (array < 0 && strstr(note_cause(file), "version"))
        return halo_fail(err, HALO_EINVAL, "%s: %s is damaged, %s", file->name, path, file->cause);
    const char *why = objection(array);
    if (why)
        return halo_fail(err, HALO_EINVAL, "%s: %s %s", file->name, path, why);
    SCOPED type = H5Dget_type(array);
    SCOPED space = H5Dget_space(array);
    H5T_class_t class = H5Tget_class(type);
    hsize_t sizes[H5S_MAX_RANK];
    int axes = H5Sget_simple_extent_dims(space, sizes, NULL);
    if ((class != H5T_FLOAT && class != H5T_INTEGER && class != H5T_ENUM) ||
        H5Tget_size(type) > 16 || axes < 0 || axes > HALO_MOST_AXES)
        return halo_fail(err, HALO_EINVAL, "%s: %s is no array of numbers", file->name, path);
    double count = H5Sget_simple_extent_type(space) != H5S_NULL;
    *shape = (halo_shape){.axes = (size_t)axes};
    for (int k = 0; k < axes; k++) {
        shape->size[k] = sizes[k];
        count *= (double)sizes[k];
    }
    if (count == 0)
        return halo_fail(err, HALO_EINVAL, "%s: %s is empty", file->name, path);
    if (file->values_read + count > HALO_HDF5_MOST_VALUES)
        return halo_fail(err, HALO_ERANGE,
                         "%s: %s has %.0f values; expected at most %d in the whole file",
                         file->name, path, count, HALO_HDF5_MOST_VALUES);
    file->values_read += count;
    double *read = calloc((size_t)count, sizeof *read);
    if (!read)
        return halo_fail_memory(err);
    if (read_whole(array, H5T_NATIVE_DOUBLE, read)) {
        *values = read;
        return HALO_OK;
    }
    free(read);
    return fail_to_read(file, path, array, err);
}

static bool write_item(hid_t file, const halo_hdf5_item *item) {
    if (!item->text && !item->values) {
        SCOPED group = H5Gcreate2(file, item->path, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
        return group >= 0;
    }
    hsize_t sizes[HALO_MOST_AXES];
    for (size_t k = 0; k < item->shape.axes; k++)
        sizes[k] = item->shape.size[k];
    SCOPED space = H5Screate_simple((int)item->shape.axes, sizes, NULL);
    SCOPED string = H5Tcopy(H5T_C_S1);
    if (H5Tset_size(string, H5T_VARIABLE) < 0 || H5Tset_cset(string, H5T_CSET_UTF8) < 0)
        return false;
    hid_t given = item->text ? string : H5T_NATIVE_DOUBLE;
    hid_t stored = item->whole ? H5T_STD_I8LE : given;
    const void *data = item->text ? (const void *)item->text : item->values;
    if (item->attribute) {
        SCOPED attribute = H5Acreate_by_name(file, item->path, item->attribute, stored, space,
                                             H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
        return H5Awrite(attribute, given, data) >= 0;
    }
    SCOPED array =
        H5Dcreate2(file, item->path, stored, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    return H5Dwrite(array, given, H5S_ALL, H5S_ALL, H5P_DEFAULT, data) >= 0;
}

static halo_status write_items(hid_t file, const halo_hdf5_item *items, size_t count, char **bytes,
                               size_t *size, halo_error *err) {
    for (size_t i = 0; i < count; i++)
        if (!write_item(file, &items[i]))
            return halo_fail(err, HALO_EIO, "HDF5 cannot make %s", items[i].path);
    ssize_t length = H5Fflush(file, H5F_SCOPE_LOCAL) < 0 ? -1 : H5Fget_file_image(file, NULL, 0);
    char *image = length > 0 ? malloc((size_t)length) : NULL;
    if (!image || H5Fget_file_image(file, image, (size_t)length) != length) {
        free(image);
        return halo_fail_memory(err);
    }
    *bytes = image;
    *size = (size_t)length;
    return HALO_OK;
}

static halo_status write_file(const halo_hdf5_item *items, size_t count, char **bytes, size_t *size,
                              halo_error *err) {
    halo_hdf5_file *file = begin(NULL, 0, "");
    halo_status status = write_items(file->id, items, count, bytes, size, err);
    close_file(file);
    return status;
}

HALO_ADAPTER(halo_hdf5) = {open_file, close_file, walk, has, text, read_array, write_file};
