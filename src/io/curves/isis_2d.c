/* ISIS 2D text (RKH, COLETTE): a title, three labels, free text, the two axes, a format, and then
 * the intensities and their errors, with x running fastest. */
#include <math.h>
#include <string.h>

#include "core/util.h"
#include "data/units.h"
#include "io/curves/formats.h"
#include "io/text/head.h"
#include "io/text/lines.h"

typedef struct {
    const char *path;
    char *text;
    size_t size;
    uint32_t line;
    halo_words words;
    bool decimals; /* a comma may be a decimal mark */
    double *axis[2];
} reader;

static const char *past_code(const char *line) {
    return line + strspn(line, "0123456789" HALO_PADDING);
}

static bool is_label(const char *line, const char *name) {
    return past_code(line) > line + strspn(line, HALO_PADDING) &&
           halo_line_opens(past_code(line), name);
}

static bool is_header(const char *const lines[4]) {
    return is_label(lines[0], "q") && is_label(lines[1], "q") && is_label(lines[2], "") &&
           halo_line_integers(lines[3]) == 1;
}

bool halo_isis_2d_recognise(const halo_input *source) {
    return halo_head_has(source, 2, is_header);
}

static char *next_line(reader *r) {
    char *line = halo_line_cut(&r->text);
    r->line += line != NULL;
    r->words = (halo_words){.at = "", .stops = ""};
    return line;
}

/* The next word, on this line or a later one. */
static halo_status next_word(reader *r, const char *what, halo_cell *out, halo_error *err) {
    while (!halo_words_next(&r->words, out)) {
        char *line = next_line(r);
        if (!line)
            return halo_fail(err, HALO_EINVAL, "%s:%u: the file ends before all of %s", r->path,
                             r->line, what);
        r->words = halo_words_of(line, r->decimals);
    }
    return HALO_OK;
}

static halo_status read_numbers(reader *r, const char *what, double *out, size_t count,
                                halo_error *err) {
    for (halo_cell word; count > 0; count--) {
        TRY(next_word(r, what, &word, err));
        if (!halo_number_read(word.text, (size_t)word.length, false, out++, &(uint8_t){0}))
            return halo_fail(err, HALO_EINVAL, "%s:%u: \"%.*s\" stands among %s; expected a number",
                             r->path, r->line, MIN(word.length, 40), word.text, what);
    }
    return HALO_OK;
}

/* No count can exceed the size of the file. */
static halo_status read_count(reader *r, const char *what, size_t least, size_t *out,
                              halo_error *err) {
    double count;
    TRY(read_numbers(r, what, &count, 1, err));
    if (!(count >= (double)least && count <= (double)r->size && count == floor(count)))
        return halo_fail(err, HALO_EINVAL,
                         "%s:%u: %s is %g; expected a count that the file can hold", r->path,
                         r->line, what, count);
    *out = (size_t)count;
    return HALO_OK;
}

static halo_status read_labels(reader *r, bool has_q_unit, halo_dataset *set, halo_error *err) {
    char *line = next_line(r), text[128];
    for (; line && !is_label(line, "q"); line = next_line(r)) {
        halo_line_tidy(line, text, sizeof text);
        TRY(halo_dataset_note(set, "title", text, NULL, err));
    }
    for (int k = 0; line && k < 3; k++, line = k < 3 ? next_line(r) : line) {
        halo_line_tidy(past_code(line), text, sizeof text);
        double unit = halo_unit_of(text, k < 2 ? UNIT_OF_AXIS : UNIT_OF_INTENSITY);
        if (isnan(unit) && !(k < 2 && has_q_unit))
            return halo_fail(
                err, HALO_EINVAL,
                "%s:%u: the unit in \"%s\" cannot be read; expected an inverse length%s", r->path,
                r->line, text, k < 2 ? ", or the option q_unit (--q-unit)" : "");
        set->unit[(halo_column[]){DATA_QX, DATA_QY, DATA_I}[k]] = fmax(unit, 0);
    }
    size_t free_lines;
    TRY(read_count(r, "the number of lines of text", 0, &free_lines, err));
    while (free_lines-- > 0)
        next_line(r);
    return HALO_OK;
}

/* An axis has the edges of its pixels, or else their centres. */
static halo_status read_axes(reader *r, halo_dataset *set, halo_error *err) {
    size_t values[2], pixels[2];
    for (int k = 0; k < 2; k++) {
        TRY(read_count(r, "the length of an axis", 1, &values[k], err));
        if (!(r->axis[k] = calloc(values[k], sizeof(double))))
            return halo_fail_memory(err);
        TRY(read_numbers(r, "the values of an axis", r->axis[k], values[k], err));
    }
    r->decimals = false; /* "10,10,1" */
    for (int k = 0; k < 2; k++) {
        TRY(read_count(r, "the number of pixels", 1, &pixels[k], err));
        if (values[k] - pixels[k] > 1 || (k && pixels[0] * pixels[1] > r->size))
            return halo_fail(
                err, HALO_EINVAL,
                "%s:%u: %zu pixels do not fit an axis of %zu values, or the size of the file",
                r->path, r->line, pixels[k], values[k]);
        set->shape[1 - k] = pixels[k];
    }
    set->count = pixels[0] * pixels[1];
    for (int k = 0; k < 2; k++) {
        TRY(halo_dataset_column(set, DATA_QX + k, err));
        for (size_t i = 0; i < set->count; i++) {
            const double *at = r->axis[k] + (k ? i / pixels[0] : i % pixels[0]);
            set->column[DATA_QX + k][i] = (at[0] + at[values[k] - pixels[k]]) / 2;
        }
    }
    return HALO_OK;
}

static halo_status read_pattern(reader *r, const halo_input *source, halo_dataset *set,
                                halo_error *err) {
    bool decimals = r->decimals;
    double factor;
    halo_cell format;
    TRY(read_labels(r, source->options.q_unit != 0, set, err));
    TRY(read_axes(r, set, err));
    TRY(read_numbers(r, "the sizes and the factor", &factor, 1, err));
    r->words = (halo_words){.at = "", .stops = ""};
    TRY(next_word(r, "the header", &format, err));
    r->words.at = "";
    r->decimals = decimals;
    for (int k = DATA_I; k <= (*format.text == '3' ? DATA_DI : DATA_I); k++) {
        TRY(halo_dataset_column(set, k, err));
        TRY(read_numbers(r, k == DATA_I ? "the intensities" : "the errors", set->column[k],
                         set->count, err));
        for (size_t i = 0; i < set->count; i++)
            set->column[k][i] *= factor;
    }
    if (factor != 1)
        halo_dataset_warn(set, "%s: I and dI are multiplied by the file's factor, %g", r->path,
                          factor);
    return HALO_OK;
}

halo_status halo_isis_2d_read(const halo_input *source, halo_datasets *list, halo_error *err) {
    reader r = {
        .path = source->name, .text = source->bytes, .size = source->size, .decimals = true};
    halo_dataset *set;
    TRY(halo_text_check(source->name, source->bytes, source->size, err));
    TRY(halo_datasets_add(list, &set, err));
    halo_status status = read_pattern(&r, source, set, err);
    free(r.axis[0]);
    free(r.axis[1]);
    return status;
}
