/* NIST 2D text: a pixel in each row, after a line that opens with "ASCII data". */
#include <string.h>

#include "core/util.h"
#include "io/curves/formats.h"
#include "io/table/columns.h"

enum { QZ = DATA_COLUMNS }; /* is not kept */

/* A file may stop short of the last columns. The older has widths along x and y, and no dI. */
static const int newer[] = {DATA_QX, DATA_QY,      DATA_I,      DATA_DI,  QZ,
                            DATA_DQ, DATA_DQ_PERP, DATA_SHADOW, DATA_MASK};
static const int older[] = {DATA_QX, DATA_QY,      DATA_I,      QZ,
                            DATA_DQ, DATA_DQ_PERP, DATA_SHADOW, DATA_MASK};

static bool is_marker(const char *const lines[4]) {
    const char *line = lines[0] + (*lines[0] == '#');
    return halo_line_opens(line, "ASCII data") ||
           (halo_line_opens(line, "Data columns") && halo_line_holds(line, "Qx"));
}

bool halo_nist_2d_recognise(const halo_input *source) {
    return halo_head_has(source, HALO_HEAD_SIZE, is_marker);
}

/* Whether those of the usual names that the line has are in their usual order. */
static bool in_order(const char *names) {
    static const char *const words[] = {"Qx", "Qy", "I(Q", "err", "Qz", "Sigma"};
    for (size_t k = 0, last = 0; k < COUNT_OF(words); k++) {
        const char *found = strcasestr(names, words[k]);
        if (found && (size_t)(found - names) < last)
            return false;
        last = found ? (size_t)(found - names) : last;
    }
    return true;
}

static int named_count(const char *names) {
    return 3 + halo_line_holds(names, "err") + 4 * halo_line_holds(names, "Sigma");
}

/* Columns go by position, since one may be empty. Double blanks may have become empty cells. */
typedef struct {
    int first, step, count;
    bool regular; /* no word, and no number, stands between them */
} positions;

static positions positions_of(const halo_table *table) {
    uint64_t words = table->lines[table->run.first].words;
    int first = halo_table_next(table, 0), last = 63 - __builtin_clzll(table->run.used & ~words);
    positions at = {first, halo_table_next(table, first + 1) - first, .regular = true};
    at.count = (last - first) / at.step + 1;
    for (int k = first; k <= last; k++)
        at.regular &= !(words >> k & 1) && (!table->cells[k] || (k - first) % at.step == 0);
    return at;
}

/* Why the columns cannot be taken as NIST's, or NULL. */
static const char *doubt(const halo_table *table, positions at, const char *names) {
    if (!in_order(names))
        return "the names of the columns are not in NIST's order";
    if (table->lines[table->run.first].separator == ',' && !table->run.marks && at.count > 4)
        return "commas seem to mark both decimals and columns";
    if (!at.regular || (at.count >= 3 && !table->cells[at.first + 2 * at.step]))
        return "there are gaps among the columns";
    if (at.count < named_count(names) && at.first > 0)
        return "the first column is empty";
    if (at.count < 3 || at.count == 5 || at.count == 6 || at.count > 9)
        return "NIST's layouts have 3, 4, 7, 8 or 9";
    return NULL;
}

static halo_status assign(halo_table *table, const char *names, halo_error *err) {
    const halo_line *row = &table->lines[table->run.first];
    positions at = positions_of(table);
    const char *cause = doubt(table, at, names);
    if (cause)
        return halo_fail(err, HALO_EINVAL,
                         "%s:%u: the rows have %d numbers, and %s; expected the option columns "
                         "(--columns), such as {qx = 1, qy = 2, I = 3}",
                         table->source->name, row->number, halo_bits(row->numbers), cause);
    bool old = halo_line_holds(names, "Qz") ? !halo_line_holds(names, "err") : at.count == 7;
    const int *layout = old ? older : newer;
    for (int k = 0; k < MIN(at.count, (int)(old ? COUNT_OF(older) : COUNT_OF(newer))); k++) {
        if (layout[k] == QZ)
            halo_table_drop(table, at.first + k * at.step);
        else
            halo_table_take(table, at.first + k * at.step, layout[k]);
    }
    halo_table_report_rest(table, row->number);
    if (at.count < named_count(names))
        halo_dataset_warn(
            table->set, "%s:%u: the header names %d columns; the %d here are taken to be the first",
            table->source->name, row->number, named_count(names), at.count);
    if (old)
        halo_dataset_turn_widths(table->set);
    double unit = halo_heading_q_unit(names);
    table->set->unit[DATA_QX] = unit || table->source->options.q_unit ? unit : 1; /* the format's */
    return HALO_OK;
}

static halo_status interpret(halo_table *table, halo_error *err) {
    const halo_line *names = NULL;
    size_t from = 0;
    for (size_t i = 0; i < table->line_count; i++) {
        const halo_line *line = &table->lines[i];
        if (from && line->rowlike)
            break;
        if (is_marker((const char *[4]){line->text})) {
            names = halo_line_holds(line->text, "Qx") ? line : names;
            from = i + 1;
        }
    }
    TRY(halo_table_find(table, from, true, err));
    halo_heading heading;
    halo_heading_find(table->lines + from, table->run.first - from, table->run.used, &heading);
    if (heading.aligned || halo_columns_are_chosen(
                               table)) /* someone has named the columns, which may not even be 2D */
        return halo_columns_assign(table, err);
    TRY(assign(table, names ? names->text : "", err));
    return halo_table_keep_header(table, names, from ? &table->lines[from - 1] : NULL, err);
}

halo_status halo_nist_2d_read(const halo_input *source, halo_datasets *list, halo_error *err) {
    return halo_table_read(source, list, interpret, err);
}
