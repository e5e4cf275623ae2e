#include "io/text/matrix.h"

#include <string.h>

#include "core/text.h"
#include "core/util.h"
#include "io/text/lines.h"

typedef struct {
    const char *name;
    const halo_matrix_form *form;
    halo_matrix *matrix;
    size_t line, last_row, count, capacity;
    halo_error *err;
} reader;

#define REFUSE(r, line, format, ...)                                                               \
    halo_fail((r)->err, HALO_EINVAL, "%s:%zu: " format, (r)->name, line, __VA_ARGS__)

static bool to_number(halo_cell word, double *value) {
    uint8_t marks = 0;
    return halo_number_scan(word.text, '.', value, &marks) == word.text + word.length ||
           halo_number_read(word.text, (size_t)word.length, false, value, &marks);
}

static halo_status add_value(reader *r, halo_cell word) {
    const halo_matrix_form *form = r->form;
    int shown = MIN(word.length, 40);
    double value;
    if (!to_number(word, &value) || !isfinite(value))
        return REFUSE(r, r->line, "\"%.*s\" is no finite number", shown, word.text);
    if (form->indices && (value < 0 || value != floor(value) || value >= (double)form->indices))
        return REFUSE(r, r->line, "an index is %.*s; expected a whole number from 0 to %zu%s",
                      shown, word.text, form->indices - 1, form->reason);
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
    if (width == 0 && !r->form->count)
        return REFUSE(r, r->line, "%s", "the row has a number and a colon, but no values");
    m->columns = m->columns ? m->columns : width;
    if (!r->form->count && width != m->columns)
        return REFUSE(r, r->line, "the row has %zu value%s; expected %zu%s", width,
                      width == 1 ? "" : "s", m->columns,
                      r->form->columns ? "" : ", as the first row has");
    if (r->form->square && m->rows == m->columns)
        return REFUSE(r, r->line, "there are too many rows; expected %zu, as many as columns",
                      m->columns);
    const char *objection =
        r->form->objection ? r->form->objection(m->values + r->count - width, width) : NULL;
    if (objection)
        return REFUSE(r, r->line, "%s", objection);
    m->rows++;
    r->last_row = r->line;
    return HALO_OK;
}

/* Where nothing else counts the rows, a line that ends in a number may be a damaged first one. */
static bool is_heading(const reader *r, halo_cell word, halo_words rest) {
    double value;
    if (r->count > 0 || strchr("0123456789+-.", *word.text) || to_number(word, &value))
        return false;
    for (halo_cell next; halo_words_next(&rest, &next);)
        word = next;
    return r->form->count || r->form->square || !to_number(word, &value);
}

static halo_status read_row(reader *r, char *line, bool decimals) {
    halo_words words = halo_words_of(line, decimals);
    halo_cell word;
    if (words.failed)
        return REFUSE(r, r->line, "a cell is %s; expected a number", words.failed);
    if (!halo_words_next(&words, &word))
        return HALO_OK;
    if (is_heading(r, word, words)) {
        r->matrix->heading = line;
        r->matrix->heading_line = r->line;
        return HALO_OK;
    }
    size_t first = r->count;
    double label;
    const char *colon = memchr(word.text, ':', (size_t)word.length);
    if (colon && to_number((halo_cell){word.text, (int)(colon - word.text)}, &label)) {
        if (label != (double)r->matrix->rows)
            return REFUSE(r, r->line, "the row is numbered %g; expected %zu", halo_shown(label),
                          r->matrix->rows);
        words.at = colon + 1;
    } else {
        TRY(add_value(r, word));
    }
    while (halo_words_next(&words, &word))
        TRY(add_value(r, word));
    return end_row(r, r->count - first);
}

static bool has_decimal_point(const char *text) {
    for (; (text = strchr(text, '.')); text++)
        if (text[1] >= '0' && text[1] <= '9')
            return true;
    return false;
}

halo_status halo_matrix_parse(const char *name, char *text, const halo_matrix_form *form,
                              halo_matrix *out, halo_error *err) {
    *out = (halo_matrix){.columns = form->columns};
    reader r = {.name = name, .form = form, .matrix = out, .line = 1, .last_row = 1, .err = err};
    bool decimals = !form->indices && !has_decimal_point(text);
    for (char *line; (line = halo_line_cut(&text)); r.line++)
        TRY(read_row(&r, line, decimals));
    const char *below = out->heading ? " below its heading" : "";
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
        *out = (halo_matrix){.values = out->values, .rows = r.count, .columns = 1};
    return HALO_OK;
}
