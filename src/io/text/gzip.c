#include "io/text/gzip.h"

#include <endian.h>
#include <stdint.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

#include "core/util.h"

enum { STEP = 1 << 16, BEST_RATIO = 1032 /* of deflate */ };

bool halo_gzip_recognise(const char *bytes, size_t size) {
    return size >= 4 && memcmp(bytes, "\x1F\x8B", 2) == 0;
}

/* A whole file ends with the size of its last part, so most that are too large need no work. */
static bool promises_more(const char *bytes, size_t size, size_t limit) {
    uint32_t stated;
    memcpy(&stated, bytes + size - sizeof stated, sizeof stated);
    return le32toh(stated) > limit && le32toh(stated) / BEST_RATIO <= size;
}

/* Files that were joined are unpacked one after another. */
static halo_status unpack_parts(const char *name, z_stream *stream, size_t limit, char **out,
                                size_t *size, halo_error *err) {
    size_t capacity = 0;
    for (int code = Z_OK; code != Z_STREAM_END;) {
        TRY(GROW(*out, capacity, *size + STEP + 1, err));
        stream->next_out = (Bytef *)*out + *size;
        stream->avail_out = STEP;
        code = inflate(stream, Z_NO_FLUSH);
        *size += STEP - stream->avail_out;
        (*out)[*size] = '\0';
        if (code == Z_STREAM_END &&
            halo_gzip_recognise((const char *)stream->next_in, stream->avail_in))
            code = inflateReset(stream);
        if (code == Z_MEM_ERROR)
            return halo_fail_memory(err);
        if (code != Z_OK && code != Z_STREAM_END)
            return halo_fail(err, HALO_EINVAL, "%s: the gzip data are damaged or cut short", name);
        if (*size > limit)
            return halo_fail(err, HALO_ERANGE, "%s unpacks to more than the limit of %zu MB", name,
                             limit >> 20);
    }
    return HALO_OK;
}

halo_status halo_gzip_unpack(const char *name, const char *bytes, size_t size, size_t limit,
                             char **out, size_t *out_size, halo_error *err) {
    *out = NULL;
    *out_size = 0;
    if (promises_more(bytes, size, limit))
        return halo_fail(err, HALO_ERANGE,
                         "%s is cut short, or unpacks to more than the limit of %zu MB", name,
                         limit >> 20);
    z_stream stream = {.next_in = (const Bytef *)bytes, .avail_in = (uInt)size};
    if (inflateInit2(&stream, 16 + MAX_WBITS) != Z_OK) /* 16 asks for gzip's header */
        return halo_fail_memory(err);
    halo_status status = unpack_parts(name, &stream, limit, out, out_size, err);
    inflateEnd(&stream);
    return status;
}
