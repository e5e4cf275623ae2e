#include "cl/signature.h"

#include <string.h>

#include "cl/kernel.h"
#include "core/text.h"
#include "core/util.h"

static const halo_scalar scalars[] = {
    {"char", 1, HALO_WHOLE, HALO_I8, INT8_MIN, INT8_MAX},
    {"uchar", 1, HALO_WHOLE, HALO_U8, 0, UINT8_MAX},
    {"short", 2, HALO_WHOLE, HALO_I16, INT16_MIN, INT16_MAX},
    {"ushort", 2, HALO_WHOLE, HALO_U16, 0, UINT16_MAX},
    {"int", 4, HALO_WHOLE, HALO_I32, INT32_MIN, INT32_MAX},
    {"uint", 4, HALO_WHOLE, HALO_U32, 0, UINT32_MAX},
    {"long", 8, HALO_WHOLE, HALO_I64, INT64_MIN, INT64_MAX},
    {"ulong", 8, HALO_WHOLE, HALO_I64, 0, INT64_MAX},
    {"half", 2, HALO_REAL, HALO_F16, 0, 0},
    {"float", 4, HALO_REAL, HALO_F32, 0, 0},
    {"double", 8, HALO_REAL, HALO_F64, 0, 0},
};

/* Every scalar at every width is a type, numbered from 0. */
static const char *const widths[] = {"", "2", "3", "4", "8", "16"};
#define TYPES (COUNT_OF(scalars) * COUNT_OF(widths))

static const halo_scalar *scalar_of(size_t type) { return &scalars[type / COUNT_OF(widths)]; }
static const char *width_of(size_t type) { return widths[type % COUNT_OF(widths)]; }

static void set_type(halo_formal *formal, size_t type) {
    formal->scalar = scalar_of(type);
    formal->lanes = MAX(strtoul(width_of(type), NULL, 10), 1);
    formal->size = formal->scalar->size * (formal->lanes == 3 ? 4 : formal->lanes);
}

static void look_up_type(halo_formal *formal) {
    for (size_t type = 0; type < TYPES; type++) {
        const char *name = scalar_of(type)->name;
        if (strncmp(formal->type, name, strlen(name)) == 0 &&
            strcmp(formal->type + strlen(name), width_of(type)) == 0)
            set_type(formal, type);
    }
}

/* A query that the driver does not know, or an answer too long for its field, is no failure. */
static cl_int first_failure(cl_int rc, cl_int next) {
    return rc != CL_SUCCESS || next == CL_INVALID_VALUE ? rc : next;
}

#define ASK(what, into) clGetKernelArgInfo(handle, i, what, sizeof(into), &(into), NULL)

static cl_int read_formal(cl_kernel handle, cl_uint i, halo_formal *formal) {
    cl_kernel_arg_address_qualifier space = 0;
    cl_kernel_arg_access_qualifier access = CL_KERNEL_ARG_ACCESS_NONE;
    cl_kernel_arg_type_qualifier qualifiers = 0;
    cl_int rc = ASK(CL_KERNEL_ARG_ADDRESS_QUALIFIER, space);
    rc = first_failure(rc, ASK(CL_KERNEL_ARG_ACCESS_QUALIFIER, access));
    rc = first_failure(rc, ASK(CL_KERNEL_ARG_TYPE_QUALIFIER, qualifiers));
    rc = first_failure(rc, ASK(CL_KERNEL_ARG_TYPE_NAME, formal->type));
    if (ASK(CL_KERNEL_ARG_NAME, formal->name) != CL_SUCCESS) /* too long for its field */
        halo_format(formal->name, sizeof formal->name, "argument %u", i + 1);
    char *star = strchrnul(formal->type, '*');
    bool image =
        !*star && (strstr(formal->type, "image2d_t") || strstr(formal->type, "image3d_t") ||
                   (access != CL_KERNEL_ARG_ACCESS_NONE && space != CL_KERNEL_ARG_ADDRESS_PRIVATE));
    *star = '\0';
    formal->passed = image                                     ? HALO_AS_IMAGE
                     : strcmp(formal->type, "sampler_t") == 0  ? HALO_AS_SAMPLER
                     : space == CL_KERNEL_ARG_ADDRESS_GLOBAL   ? HALO_IN_GLOBAL
                     : space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? HALO_IN_CONSTANT
                     : space == CL_KERNEL_ARG_ADDRESS_LOCAL    ? HALO_IN_LOCAL
                                                               : HALO_BY_VALUE;
    formal->written = formal->passed == HALO_IN_GLOBAL && !(qualifiers & CL_KERNEL_ARG_TYPE_CONST);
    look_up_type(formal);
    if (strcmp(formal->type, "void") == 0)
        formal->size = 1;
    return rc;
}

#define ASK_GROUP(what, into)                                                                      \
    clGetKernelWorkGroupInfo(kernel->handle, kernel->dev->info->id, what, sizeof(into), &(into),   \
                             NULL)

halo_status halo_signature_read(halo_kernel *kernel, halo_error *err) {
    halo_kernel_info *info = &kernel->info;
    cl_ulong local = 0;
    cl_uint count = 0;
    cl_int rc = clGetKernelInfo(kernel->handle, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    rc = first_failure(rc, ASK_GROUP(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, info->warp));
    rc = first_failure(rc, ASK_GROUP(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, info->fixed_group));
    rc = first_failure(rc, ASK_GROUP(CL_KERNEL_LOCAL_MEM_SIZE, local));
    info->local_memory = local;
    if (!(info->formals = calloc(count + 1, sizeof *info->formals)))
        return halo_fail_memory(err);
    info->formal_count = count;
    for (cl_uint i = 0; i < count && rc == CL_SUCCESS; i++)
        rc = read_formal(kernel->handle, i, &info->formals[i]);
    return rc == CL_SUCCESS ? HALO_OK : halo_fail_cl(err, rc, "inspecting kernel %s", info->name);
}

/* A pointer to a struct takes any buffer, whatever its size. */
static bool needs_probe(const halo_formal *formal) {
    bool buffer = formal->passed == HALO_IN_GLOBAL || formal->passed == HALO_IN_CONSTANT;
    return formal->size == 0 && formal->passed < HALO_AS_IMAGE &&
           !(buffer && strncmp(formal->type, "struct ", 7) == 0);
}

/* The nth argument, among all the kernels, that needs the probe; or NULL. */
static halo_formal *unknown(const halo_kernel *kernels, size_t count, size_t n) {
    for (const halo_kernel *kernel = kernels; kernel < kernels + count; kernel++) {
        for (size_t i = 0; i < kernel->info.formal_count; i++) {
            halo_formal *formal = &kernel->info.formals[i];
            if (needs_probe(formal) && n-- == 0)
                return formal;
        }
    }
    return NULL;
}

/* For each, the probe gives the size, and 1 more than the number of the type, or 0. */
bool halo_signature_write_probe(FILE *out, const halo_kernel *kernels, size_t count) {
    if (!unknown(kernels, count, 0))
        return false;
    fputs("\n#define HALO_TYPE_OF(T) 0", out);
    for (size_t type = 0; type < TYPES; type++) {
        int dtype = scalar_of(type)->dtype;
        if (dtype != HALO_F16 && (dtype != HALO_F64 || kernels->dev->info->f64))
            fprintf(out, " + %zu * __builtin_types_compatible_p(T, %s%s)", type + 1,
                    scalar_of(type)->name, width_of(type));
    }
    fputs("\nkernel void halo_probe(global uint2 *halo_found) {\n", out);
    const halo_formal *formal;
    for (size_t n = 0; (formal = unknown(kernels, count, n)); n++)
        fprintf(out, "halo_found[%zu] = (uint2)(sizeof(%s), HALO_TYPE_OF(%s));\n", n, formal->type,
                formal->type);
    fputs("}\n", out);
    return true;
}

halo_status halo_signature_run_probe(halo_kernel *probe, halo_kernel *kernels, size_t count,
                                     halo_error *err) {
    uint32_t found[2];
    size_t n = 0;
    while (unknown(kernels, count, n))
        n++;
    halo_storage *storage;
    TRY(halo_storage_new(probe->dev, n * sizeof found, &storage, err));
    halo_status status =
        halo_kernel_launch(probe, &(halo_range){.global = {1, 1, 1}, .group = {1, 1, 1}},
                           &ARG_STORAGE(storage), 1, err);
    /* The last first, so that the others keep their positions. */
    while (status == HALO_OK && n-- > 0) {
        status = halo_storage_read(storage, n * sizeof found, found, sizeof found, err);
        halo_formal *formal = unknown(kernels, count, n);
        if (status == HALO_OK && found[1] > 0 && found[1] <= TYPES)
            set_type(formal, found[1] - 1);
        else if (status == HALO_OK)
            formal->size = found[0];
    }
    halo_storage_release(storage);
    return status;
}
