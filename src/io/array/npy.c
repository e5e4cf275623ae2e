#include "io/array/npy.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "core/file.h"
#include "core/util.h"
#include "io/array/npy_header.h"

enum { LOADED_AT_ONCE = 32 << 10, SAVED_AT_ONCE = 4 << 20 }; /* bytes */

static halo_status fail_size(const halo_npy_header *header, bool too_few, halo_error *err) {
    return halo_fail(err, HALO_EINVAL, "%s; expected %s elements of %zu bytes after the header",
                     too_few ? "it is truncated" : "it goes on after its array",
                     halo_shape_say(&header->shape).text, header->width);
}

/* Whether a pipe has the right size shows only as it is read. */
static halo_status check_size(FILE *file, const halo_npy_header *header, halo_error *err) {
    size_t count;
    struct stat about;
    TRY(halo_shape_count(&header->shape, &count, err));
    if (fstat(fileno(file), &about) != 0 || !S_ISREG(about.st_mode))
        return HALO_OK;
    size_t left = (size_t)(about.st_size - ftello(file)), needed = count * header->width;
    return left == needed ? HALO_OK : fail_size(header, left < needed, err);
}

static void swap_bytes(unsigned char *data, size_t bytes, size_t word) {
    for (unsigned char *end = data + bytes; data < end; data += word) {
        for (unsigned char *low = data, *high = data + word - 1; low < high; low++, high--) {
            unsigned char was = *low;
            *low = *high;
            *high = was;
        }
    }
}

static void convert(const halo_npy_header *header, const void *in, void *out) {
    if (header->kind == 'b')
        *(uint8_t *)out = *(const uint8_t *)in != 0;
    else
        memcpy(out, in, header->width);
}

/* A walk over a row-major array, in the order of the file. */
typedef struct {
    size_t at, index[HALO_MOST_AXES], stride[HALO_MOST_AXES];
} walk;

static void step(walk *w, const halo_npy_header *header) {
    w->at += !header->fortran;
    for (size_t i = 0; header->fortran && i < header->shape.axes; i++) {
        w->at += w->stride[i];
        if (++w->index[i] < header->shape.size[i])
            return;
        w->at -= w->index[i] * w->stride[i];
        w->index[i] = 0;
    }
}

static halo_status read_elements(FILE *file, const halo_npy_header *header, halo_buffer *buf,
                                 halo_error *err) {
    unsigned char *out = halo_buffer_host(buf), chunk[LOADED_AT_ONCE];
    size_t width = header->width;
    bool direct = !header->fortran && header->kind != 'b';
    walk w = {0};
    halo_shape_strides(&buf->shape, w.stride);
    for (size_t done = 0, count; done < buf->count; done += count) {
        unsigned char *in = direct ? out : chunk;
        count = direct ? buf->count : MIN(sizeof chunk / width, buf->count - done);
        if (fread(in, width, count, file) != count)
            return fail_size(header, true, err);
        if (header->swapped)
            swap_bytes(in, count * width, header->kind == 'c' ? width / 2 : width);
        for (size_t i = 0; !direct && i < count; i++, step(&w, header))
            convert(header, in + i * width, out + w.at * width);
    }
    return getc(file) == EOF ? HALO_OK : fail_size(header, false, err);
}

static halo_status check_uint64(const halo_buffer *buf, halo_error *err) {
    const uint64_t *values = halo_buffer_host(buf);
    for (size_t i = 0; i < buf->count; i++)
        if (values[i] > INT64_MAX)
            return halo_fail(err, HALO_ERANGE,
                             "element %zu is the uint64 %" PRIu64 "; expected one that i64 holds",
                             i + 1, values[i]);
    return HALO_OK;
}

/* The caller owns *out, also after a failure. */
static halo_status read_array(FILE *file, halo_buffer **out, halo_error *err) {
    halo_npy_header header;
    TRY(halo_npy_header_read(file, &header, err));
    TRY(check_size(file, &header, err));
    TRY(halo_buffer_new(NULL, header.type, &header.shape, out, err));
    (*out)->mask = header.kind == 'b';
    TRY(read_elements(file, &header, *out, err));
    return header.kind == 'u' && header.width == 8 ? check_uint64(*out, err) : HALO_OK;
}

halo_status halo_npy_load(const char *path, halo_buffer **out, halo_error *err) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return halo_fail_file(err, "open", path);
    halo_buffer *buf = NULL;
    halo_error why;
    halo_status status = read_array(file, &buf, &why);
    if (ferror(file))
        status = halo_fail_file(err, "read", path);
    else if (status != HALO_OK)
        halo_error_set(err, status, "%s: %s", path, why.message);
    fclose(file);
    return halo_buffer_deliver(status, buf, out);
}

/* From a device, a piece at a time. */
static halo_status write_elements(halo_draft *draft, halo_buffer *buf, halo_error *err) {
    if (halo_storage_host(buf->storage))
        return halo_draft_write(draft, halo_buffer_host(buf), halo_buffer_bytes(buf), err);
    void *chunk = malloc(SAVED_AT_ONCE);
    halo_status status = chunk ? HALO_OK : halo_fail_memory(err);
    size_t size = halo_dtype_size(buf->type);
    for (size_t done = 0, count; status == HALO_OK && done < buf->count; done += count) {
        count = MIN(SAVED_AT_ONCE / size, buf->count - done);
        status = halo_buffer_read(buf, done, count, chunk, err);
        if (status == HALO_OK)
            status = halo_draft_write(draft, chunk, count * size, err);
    }
    free(chunk);
    return status;
}

halo_status halo_npy_save(const char *path, halo_buffer *buf, const atomic_int *cancel,
                          halo_error *err) {
    char header[HALO_NPY_HEADER_ROOM];
    size_t length = halo_npy_header_write(header, buf->type, &buf->shape);
    halo_draft draft;
    TRY(halo_buffer_acquire(buf, HALO_READ, err));
    TRY(halo_draft_open(&draft, path, 0666, cancel, err));
    halo_status status = halo_draft_write(&draft, header, length, err);
    if (status == HALO_OK)
        status = write_elements(&draft, buf, err);
    return halo_draft_close(&draft, status, err);
}
