#include "core/stream.h"

#include <string.h>

#include "core/util.h"

static ssize_t append(void *cookie, const char *bytes, size_t size) {
    halo_stream *stream = cookie;
    if (GROW(stream->text, stream->capacity, stream->size + size, NULL) != HALO_OK)
        return 0;
    memcpy(stream->text + stream->size, bytes, size);
    stream->size += size;
    return (ssize_t)size;
}

halo_status halo_stream_open(halo_stream *stream, halo_error *err) {
    *stream = (halo_stream){0};
    stream->file = fopencookie(stream, "w", (cookie_io_functions_t){.write = append});
    return stream->file ? HALO_OK : halo_fail_memory(err);
}

halo_status halo_stream_close(halo_stream *stream, char **out, halo_error *err) {
    fputc('\0', stream->file);
    int failed = ferror(stream->file);
    if (fclose(stream->file) != 0 || failed) {
        free(stream->text);
        return halo_fail_memory(err);
    }
    *out = stream->text;
    return HALO_OK;
}
