#include "core/error.h"

#include <string.h>

#include "core/text.h"

void halo_error_set(halo_error *err, halo_status status, const char *format, ...) {
    if (!err)
        return;
    char message[sizeof err->message]; /* an argument may be the previous message */
    va_list args;
    va_start(args, format);
    halo_vformat(message, sizeof message, format, args);
    va_end(args);
    memcpy(err->message, message, strlen(message) + 1);
    err->status = status;
}
