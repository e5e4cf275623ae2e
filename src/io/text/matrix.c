#include "io/text/matrix.h"

#include <ctype.h>
#include <string.h>

#include "core/text.h"
#include "core/util.h"

#define BLANKS " \t;\"\f\x1A"
#define ENDS "\r\n#"

typedef struct {
    const char *name, *at;
    const halo_matrix_form *form;
    halo_matrix *matrix;
    size_t line, last_row, count, capacity;
    bool headed;
    bool decimal_commas; /* the text is not of indices, and has no decimal point */
    halo_error *err;
} reader;

#define REFUSE(r, line, format, ...)                                                               \
    halo_fail((r)->err, HALO_EINVAL, "%s:%zu: " format, (r)->name, line, __VA_ARGS__)

/* Moves to the next word of the line, and returns its length: 0 if there is none. */
static size_t next_word(reader *r) {
    r->at += strspn(r->at, BLANKS ",");
    size_t length = strcspn(r->at, BLANKS ENDS ",:");
    const char *rest = r->at + length;
    if (r->decimal_commas && *rest == ',' && isdigit((unsigned char)rest[1])) {
        size_t fraction = 1 + strcspn(rest + 1, BLANKS ENDS ",");
        if (rest[fraction] != ',') /* 1,2,3 is three numbers */
            return length + fraction;
    }
    return length + (*rest == ':');
}

static bool to_number(const char *word, size_t length, double *value) {
    size_t digits = 0;
    for (*value = 0; digits < 15 && isdigit((unsigned char)word[digits]); digits++)
        *value = 10 * *value + (word[digits] - '0');
    if (digits == length) /* nearly every word of a folder is an index, and strtod is slow */
        return length > 0;
    char text[80];
    if (length >= sizeof text)
        return false;
    *(char *)mempcpy(text, word, length) = '\0';
    for (char *c = text; (c = strpbrk(c, ",dD")); c++)
        *c = *c == ',' ? '.' : 'e';
    return !strpbrk(text, "xX") && halo_parse_number(text, value);
}

static halo_status add_value(reader *r, size_t length) {
    const halo_matrix_form *form = r->form;
    int shown = (int)MIN(length, 40);
    double value;
    if (!to_number(r->at, length, &value) || !isfinite(value))
        return REFUSE(r, r->line, "\"%.*s\" is no finite number", shown, r->at);
    if (form->indices && (value < 0 || value != floor(value) || value >= (double)form->indices))
        return REFUSE(r, r->line, "an index is %.*s; expected a whole number from 0 to %zu%s",
                      shown, r->at, form->indices - 1, form->reason);
    if (form->count && r->count == form->count)
        return REFUSE(r, r->line, "there are too many values; expected %zu%s", form->count,
                      form->reason);
    if (r->count == HALO_MOST_MATRIX_VALUES)
        return REFUSE(r, r->line, "there are more values than the limit of %zu", r->count);
    TRY(GROW(r->matrix->values, r->capacity, r->count + 1, r->err));
    r->matrix->values[r->count++] = value;
    return HALO_OK;
}

static halo_status end_row(reader *r, size_t width) {
    halo_matrix *m = r->matrix;
    m->columns = m->columns ? m->columns : width;
    if (!r->form->count && width != m->columns)
        return REFUSE(r, r->line, "the row has %zu value%s; expected %zu%s", width,
                      width == 1 ? "" : "s", m->columns,
                      r->form->columns ? "" : ", as the first row has");
    if (r->form->square && m->rows == m->columns)
        return REFUSE(r, r->line, "there are too many rows; expected %zu, as many as columns",
                      m->columns);
    m->rows++;
    r->last_row = r->line;
    return HALO_OK;
}

/* Where nothing else counts the rows, a line that ends in a digit may be a damaged first one. */
static bool is_heading(const reader *r, size_t length) {
    double value;
    if (r->count > 0 || strchr("0123456789+-.", *r->at) || to_number(r->at, length, &value))
        return false;
    const char *last = r->at + strcspn(r->at, ENDS) - 1;
    while (strchr(BLANKS ",", *last))
        last--;
    return !r->form->columns || !isdigit((unsigned char)*last);
}

static halo_status read_row(reader *r) {
    size_t length = next_word(r), first = r->count;
    double label;
    if (strncmp(r->at, "#N/A", 4) == 0 || (*r->at == '#' && r->at[strcspn(r->at, "! \r\n")] == '!'))
        return REFUSE(r, r->line, "%s", "a spreadsheet's error stands in place of a number");
    if (length == 0)
        return HALO_OK;
    if (is_heading(r, length)) {
        r->headed = true;
        return HALO_OK;
    }
    if (r->at[length - 1] == ':' && to_number(r->at, length - 1, &label)) {
        if (label != (double)r->matrix->rows)
            return REFUSE(r, r->line, "the row is numbered %g; expected %zu", halo_shown(label),
                          r->matrix->rows);
        r->at += length;
    }
    for (; (length = next_word(r)); r->at += length)
        TRY(add_value(r, length));
    return end_row(r, r->count - first);
}

static bool has_decimal_point(const char *text) {
    for (; (text = strchr(text, '.')); text++)
        if (isdigit((unsigned char)text[1]))
            return true;
    return false;
}

halo_status halo_matrix_parse(const char *name, const char *text, const halo_matrix_form *form,
                              halo_matrix *out, halo_error *err) {
    *out = (halo_matrix){.columns = form->columns};
    reader r = {.name = name, .at = text, .form = form, .matrix = out, .last_row = 1, .err = err};
    r.decimal_commas = !form->indices && !has_decimal_point(text);
    if (strncmp(text, "\xEF\xBB\xBF", 3) == 0)
        r.at += 3;
    for (r.line = 1; *r.at; r.line++) {
        TRY(read_row(&r));
        r.at += strcspn(r.at, "\r\n");
        r.at += *r.at == '\r';
        r.at += *r.at == '\n';
    }
    const char *below = r.headed ? " below its heading" : "";
    if (r.count == 0)
        return REFUSE(&r, r.last_row, "%s", "the file has no numbers");
    if (r.count < form->count)
        return REFUSE(&r, r.last_row, "the file ends after %zu value%s%s; expected %zu%s", r.count,
                      r.count == 1 ? "" : "s", below, form->count, form->reason);
    if (form->square && out->rows < out->columns)
        return REFUSE(&r, r.last_row,
                      "the file ends after %zu row%s%s; expected %zu, as many as columns",
                      out->rows, out->rows == 1 ? "" : "s", below, out->columns);
    if (form->count)
        *out = (halo_matrix){out->values, r.count, 1};
    return HALO_OK;
}
