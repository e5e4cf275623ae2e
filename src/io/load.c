/* Tells the format of a file, and refuses those that would be misread as columns. */
#include "io/load.h"

#include <stdbool.h>
#include <string.h>
#include <strings.h>
#include <zlib.h>

#include "core/file.h"
#include "core/text.h"
#include "core/util.h"
#include "io/columns.h"
#include "io/policy.h"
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

static halo_status read_columns(const halo_source *source, halo_datasets *list, halo_error *err) {
    size_t mark = strncmp(source->bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    TRY(check_format(source->name, source->bytes + mark, source->size - mark, err));
    return halo_columns_read(source, list, err);
}

/* The first format that recognises a file reads it. */
static const struct {
    const char *name;
    halo_recogniser *recognise;
    halo_reader *read;
} formats[] = {
    {"columns", NULL, read_columns},
};

/* A set that the policy refuses keeps the reason, unless all are refused. */
static halo_status apply_policy(const halo_source *source, halo_datasets *list, halo_error *err) {
    size_t refused = 0;
    for (size_t i = 0; i < list->count; i++) {
        char name[1024];
        halo_error own;
        halo_format(name, sizeof name, list->count > 1 ? "%s#%zu" : "%s", source->name, i + 1);
        halo_status status = halo_policy_apply(list->set[i], name, source->q_unit, &own);
        if (status == HALO_OK)
            continue;
        if (status == HALO_ENOMEM || !(list->set[i]->fault = strdup(own.message)))
            return halo_fail_memory(err);
        refused++;
    }
    if (list->count == 0)
        return halo_fail(err, HALO_EINVAL, "%s: the file is %s, but holds no data set",
                         source->name, list->format);
    return refused < list->count ? HALO_OK : halo_fail(err, HALO_EINVAL, "%s", list->set[0]->fault);
}

static halo_status read_sets(halo_source *source, halo_datasets *list, halo_error *err) {
    list->checksum = (uint32_t)crc32_z(0, (const Bytef *)source->bytes, source->size);
    size_t k = 0;
    while (formats[k].recognise && !formats[k].recognise(source))
        k++;
    list->format = formats[k].name;
    TRY(formats[k].read(source, list, err));
    return apply_policy(source, list, err);
}

halo_status halo_load_source(halo_source source, halo_datasets **out, halo_error *err) {
    halo_datasets *list = calloc(1, sizeof *list);
    halo_status status = list ? read_sets(&source, list, err) : halo_fail_memory(err);
    if (status == HALO_OK)
        *out = list;
    else
        halo_datasets_free(list);
    return status;
}

halo_status halo_load(const char *path, const char *q_unit, halo_datasets **out, halo_error *err) {
    halo_source source = {.name = path};
    if (q_unit)
        TRY(halo_unit_parse(q_unit, &source.q_unit, err));
    TRY(halo_file_read(path, HALO_LARGEST_DATA_FILE, &source.bytes, &source.size, err));
    halo_status status = halo_load_source(source, out, err);
    free(source.bytes);
    return status;
}
