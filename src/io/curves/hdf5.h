/* The table of the HDF5 adapter (src/adapter/hdf5.c). Files are bytes in memory, and no other file
 * is opened, whatever they link to. An object is named by its path; the root is "". */
#pragma once

#include "array/shape.h"
#include "core/adapter.h"

enum {
    HALO_HDF5_PATH = 1024,          /* bytes that hold any path */
    HALO_HDF5_MOST_VALUES = 1 << 27 /* that are read from one file */
};

typedef struct halo_hdf5_file halo_hdf5_file;

typedef halo_status halo_hdf5_visitor(const char *path, void *user, halo_error *err);

/* What is to be written at a path: text, an array, or, with neither, a group. */
typedef struct halo_hdf5_item {
    const char *path;
    const char *attribute; /* if not NULL, the value is this attribute of an earlier item */
    const char **text;     /* UTF-8: as many strings as the shape holds, one if it has no axes */
    const double *values;
    halo_shape shape;
    bool whole; /* the values are stored as small integers */
} halo_hdf5_item;

typedef struct halo_hdf5 {
    /* The bytes and the name must outlast *out. Until it is closed, other threads wait here. */
    halo_status (*open)(const void *bytes, size_t size, const char *name, halo_hdf5_file **out,
                        halo_error *err);
    void (*close)(halo_hdf5_file *file);

    /* Visits a group's members in name order, and if deep is set theirs, but no soft link. */
    halo_status (*walk)(halo_hdf5_file *file, const char *path, bool deep, halo_hdf5_visitor *visit,
                        void *user, halo_error *err);

    /* Whether there is a link of that path, wherever it leads. */
    bool (*has)(halo_hdf5_file *file, const char *path);

    /* An attribute, or for NULL a data set, of a few strings or one number, as text that is cut to
     * size. Strings are joined by commas. False, and out is empty, if there is no such thing. */
    bool (*text)(halo_hdf5_file *file, const char *path, const char *attribute, char *out,
                 size_t size);

    /* An array of numbers or booleans. The caller frees *values. */
    halo_status (*read)(halo_hdf5_file *file, const char *path, halo_shape *shape, double **values,
                        halo_error *err);

    /* The caller frees *bytes. */
    halo_status (*write)(const halo_hdf5_item *items, size_t count, char **bytes, size_t *size,
                         halo_error *err);
} halo_hdf5;

static inline halo_status halo_hdf5_load(const halo_hdf5 **out, halo_error *err) {
    return halo_adapter_open("hdf5", "libhdf5-dev", (const void **)out, err);
}
