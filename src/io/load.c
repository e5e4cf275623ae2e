/* Tells the format of a file, and refuses those that would be misread as columns. */
#include "io/load.h"

#include <stdbool.h>
#include <string.h>
#include <strings.h>

#include "core/file.h"
#include "core/util.h"
#include "io/columns.h"
#include "io/units.h"

static bool opens(const char *text, const char *word) {
    return strncasecmp(text + strspn(text, " \t\""), word, strlen(word)) == 0;
}

static const char *next_line(const char *text) {
    text += strcspn(text, "\r\n");
    text += *text == '\r';
    return text + (*text == '\n');
}

/* The name of a format that has no reader, or NULL. */
static const char *other_format(const char *text, size_t size) {
    for (size_t at = 0; at + 4 <= size; at = MAX(2 * at, 512)) /* after a user block, if any */
        if (memcmp(text + at, "\x89HDF", 4) == 0)
            return "HDF5 (NXcanSAS)";
    if (strstr(text, "<SASroot") || strstr(text, ":SASroot"))
        return "canSAS XML";
    if (opens(text + strspn(text, " \t\r\n"), "FileFormatVersion"))
        return "SESANS";
    /* A title may open with SAXS too; in PDH, eight integers follow. */
    const char *second = next_line(text), *third = next_line(second);
    size_t digits = strspn(third, " \t0123456789-");
    if (opens(second, "SAXS") && digits >= 15 && strchr("\r\n", third[digits]))
        return "Anton Paar PDH";
    for (const char *line = text; *line; line = next_line(line)) {
        if (opens(line, "BEGIN_DATA") && strcasestr(text, "SpinEchoLength"))
            return "SESANS";
        if (opens(line, "Data columns") || opens(line, "ASCII data"))
            return "NIST 2D";
    }
    return NULL;
}

static halo_status check_format(const char *path, const char *text, size_t size, halo_error *err) {
    const char *format = other_format(text, size);
    if (format)
        return halo_fail(
            err, HALO_EINVAL,
            "%s: the %s format is not supported; expected columns of text, q I [dI [dq]]", path,
            format);
    if (memchr(text, '\0', size))
        return halo_fail(
            err, HALO_EINVAL,
            "%s: the file is binary or UTF-16; expected columns of text, saved as UTF-8 or ASCII",
            path);
    return HALO_OK;
}

halo_status halo_load(const char *path, const char *q_unit, halo_dataset **out, halo_error *err) {
    double unit = 0;
    if (q_unit)
        TRY(halo_unit_parse(q_unit, &unit, err));
    char *text;
    size_t size;
    TRY(halo_file_read(path, HALO_LARGEST_DATA_FILE, &text, &size, err));
    size_t mark = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    halo_dataset *set = calloc(1, sizeof *set);
    halo_status status =
        set ? check_format(path, text + mark, size - mark, err) : halo_fail_memory(err);
    if (status == HALO_OK)
        status = halo_columns_read(path, text, unit, set, err);
    free(text);
    if (status == HALO_OK)
        *out = set;
    else
        halo_dataset_free(set);
    return status;
}
