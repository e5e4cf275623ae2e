/* Decides what each column of a run is, and brings it to halo's units. */
#include "io/table/columns.h"

#include <math.h>
#include <string.h>

#include "data/units.h"

#define NAME_THEM "name the columns in a line above the rows, such as \"q I dI dq\""

typedef struct {
    halo_table *table;
    const char *path;
    halo_dataset *set;
    const halo_run *run;
    halo_heading heading;
    const char *label[DATA_COLUMNS]; /* of each column that is taken under a heading */
} reader;

/* The first column of numbers from that position on that has no meaning yet, or HALO_MOST_CELLS. */
static int next_column(const reader *r, int from) { return halo_table_next(r->table, from); }

static void assign(reader *r, int position, halo_column meaning) {
    halo_table_take(r->table, position, meaning);
    if (!r->heading.aligned)
        return;
    const halo_label *label = &r->heading.labels[position];
    r->label[meaning] = label->text;
    const char *beside = strpbrk(label->text, "([");
    bool is_length = meaning == DATA_XI || meaning == DATA_DXI;
    r->set->unit[meaning] = is_length && beside ? halo_unit_size(beside, 1) : label->unit;
}

static bool all_whole(const double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (values[i] != floor(values[i]))
            return false;
    return true;
}

static bool rises(const double *values, size_t count) {
    for (size_t i = 1; i < count; i++)
        if (values[i] <= values[i - 1])
            return false;
    return true;
}

static bool is_index(const reader *r, int position) {
    const double *values = r->table->cells[position];
    size_t skipped = isnan(values[0]) && r->run->rows > 1; /* pandas' ",0,1,2" passes for a row */
    return all_whole(values + skipped, r->run->rows - skipped) &&
           rises(values + skipped, r->run->rows - skipped);
}

static bool is_centred(const reader *r, int position) {
    size_t negative = 0;
    for (size_t i = 0; i < r->run->rows; i++)
        negative += r->table->cells[position][i] < 0;
    return negative > 1 && 10 * negative > r->run->rows;
}

/* Numbers that the heading does not explain, and that cannot be q I dI dq as they stand. */
static halo_status check_layout(const reader *r, halo_error *err) {
    const halo_line *line = &r->table->lines[r->run->first];
    int first = next_column(r, 0), second = next_column(r, first + 1),
        columns = halo_bits(r->run->used);
    if (r->heading.aligned)
        return HALO_OK;
    const char *cause = NULL;
    bool gap = columns > 2 && (r->run->used >> first & 7) == 3;
    if (columns > 8 && (size_t)columns > r->run->rows)
        cause = "there are more columns than rows, as if the table lay on its side; expected a row "
                "for each q";
    else if (columns > 2 && is_index(r, first) && rises(r->table->cells[second], r->run->rows))
        cause = "the first column may be q or a row number; " NAME_THEM;
    else if (columns > 2 && line->separator == ',' && !line->marks &&
             all_whole(r->table->cells[first], r->run->rows) && !is_index(r, first))
        cause = "commas seem to mark both decimals and columns; separate the columns by semicolons";
    else if (columns > 2 && is_centred(r, first) && is_centred(r, second))
        cause = "the first two columns are often negative, as qx and qy are; name the columns in a "
                "line above the rows, such as \"qx qy I dI\" or \"q I dI\"";
    else if (gap && line->separator != '\t')
        cause = "the column after I is empty, so the next may be dI or dq; " NAME_THEM;
    else if (gap)
        halo_dataset_warn(r->set, "%s:%u: two tabs follow I; the next column is taken to be dI",
                          r->path, line->number);
    return cause ? halo_fail(err, HALO_EINVAL, "%s:%u: %s", r->path, line->number, cause) : HALO_OK;
}

/* A heading with too few or too many names is harmless only if they are in the usual order. */
static halo_status check_heading(reader *r, halo_error *err) {
    const halo_heading *heading = &r->heading;
    int position = 0;
    bool usual = true;
    for (int k = 0; k < heading->count; k++)
        if (heading->labels[k].meaning != NAME_UNKNOWN)
            usual &= heading->labels[k].meaning == position++;
    if (!heading->aligned && !usual)
        return halo_fail(
            err, HALO_EINVAL,
            "%s:%u: the names in \"%.60s\" do not match the %d columns; expected one name for each",
            r->path, heading->line->number, heading->line->text, halo_bits(r->run->used));
    return HALO_OK;
}

static void find_heading(reader *r) {
    halo_heading_find(r->table->lines, r->run->first, r->run->used, &r->heading);
    int first = next_column(r, 0);
    if (!r->heading.line || halo_bits(r->run->used) < 3 || !is_index(r, first))
        return;
    /* R and pandas write row numbers with no name above them. */
    if (r->heading.aligned && *r->heading.labels[first].text)
        return;
    halo_heading shifted;
    halo_heading_find(r->table->lines, r->run->first, r->run->used & ~(UINT64_C(1) << first),
                      &shifted);
    if (shifted.aligned) {
        r->heading = shifted;
        halo_table_drop(r->table, first);
    }
}

/* NIST ABS ends in the mean q and the shadow factor, or in filler after a slit length. */
static void assign_abs(reader *r) {
    int mean = next_column(r, 0), shadow = next_column(r, mean + 1);
    const double *dq = r->set->column[DATA_DQ];
    if (!dq || shadow == HALO_MOST_CELLS || halo_bits(r->run->used) != 6 || r->heading.aligned)
        return;
    for (size_t i = 0; i < r->run->rows; i++)
        if (dq[i] >= 0 && (r->table->cells[shadow][i] < 0 || r->table->cells[shadow][i] > 1.001))
            return;
    assign(r, mean, DATA_Q_MEAN);
    assign(r, shadow, DATA_SHADOW);
}

/* The columns that go with the axis that a heading names, as a bit for each. */
static unsigned columns_of(const halo_heading *heading) {
    unsigned named = 0, any = DATA_BIT(I) | DATA_BIT(DI) | DATA_BIT(MASK);
    for (int k = 0; k < heading->count; k++)
        named |= 1u << heading->labels[k].meaning;
    if (named & DATA_BIT(QX) && named & DATA_BIT(QY))
        return any | DATA_BIT(QX) | DATA_BIT(QY) | DATA_BIT(DQ) | DATA_BIT(DQ_PERP) |
               DATA_BIT(SHADOW) | DATA_BIT(PIXEL);
    if (named & DATA_BIT(XI) && !(named & DATA_BIT(Q)))
        return any | DATA_BIT(XI) | DATA_BIT(DXI) | DATA_BIT(Q_ACCEPT);
    return any | DATA_BIT(Q) | DATA_BIT(DQ) | DATA_BIT(Q_MEAN) | DATA_BIT(SHADOW) |
           DATA_BIT(SLIT_LENGTH) | DATA_BIT(SLIT_WIDTH);
}

/* As "I_model" is by "I". */
static bool is_outranked(const reader *r, const halo_label *label) {
    for (int k = 0; !label->exact && k < HALO_MOST_CELLS; k++)
        if (r->table->cells[k] && r->heading.labels[k].exact &&
            r->heading.labels[k].meaning == label->meaning)
            return true;
    return false;
}

static halo_status assign_columns(reader *r, halo_error *err) {
    const halo_heading *heading = &r->heading;
    halo_dataset *set = r->set;
    size_t line = heading->aligned ? heading->line->number : r->set->lines[0];
    unsigned wanted = columns_of(heading);
    bool usual = true, other_axis = !(wanted & DATA_BIT(Q));
    for (int k = 0, position = 0; heading->aligned && k < HALO_MOST_CELLS; k++) {
        int meaning = heading->labels[k].meaning;
        if (wanted >> meaning & 1 && r->table->lines[r->run->first].words >> k & 1)
            halo_dataset_warn(set, "%s:%zu: column %d, \"%s\", is not read; expected plain numbers",
                              r->path, line, k + 1, heading->labels[k].text);
        if (!r->table->cells[k])
            continue;
        if (meaning == NAME_SKIPPED || (meaning == DATA_I && position == 0 &&
                                        *heading->labels[k].text == 'i' && is_index(r, k))) {
            halo_table_drop(r->table, k);
            continue;
        }
        usual &= meaning == NAME_UNKNOWN || meaning == position;
        position++;
        if (wanted >> meaning & 1 && !set->column[meaning] && !is_outranked(r, &heading->labels[k]))
            assign(r, k, meaning);
    }
    for (int meaning = other_axis ? DATA_I : DATA_Q; meaning <= (usual ? DATA_DQ : DATA_I);
         meaning++) {
        int k = next_column(r, 0);
        if (set->column[meaning] || k == HALO_MOST_CELLS || !(wanted >> meaning & 1))
            continue;
        if (heading->aligned && heading->labels[k].meaning != NAME_UNKNOWN)
            break;
        if (heading->aligned && *heading->labels[k].text)
            halo_dataset_warn(set, "%s:%zu: column %d, \"%s\", is taken to be %s", r->path, line,
                              k + 1, heading->labels[k].text, halo_column_names[meaning]);
        assign(r, k, meaning);
    }
    if (!(set->column[DATA_Q] || other_axis) || !set->column[DATA_I])
        return halo_fail(err, HALO_EINVAL, "%s:%zu: no column of numbers is %s; " NAME_THEM,
                         r->path, line, set->column[DATA_Q] || other_axis ? "I" : "q");
    assign_abs(r);
    halo_table_report_rest(r->table, line);
    return HALO_OK;
}

/* Makes a standard deviation of a width that its label gives as relative, or at half maximum. */
static void standardise(const reader *r, halo_column width) {
    double *const *column = r->set->column;
    const char *label = r->label[width];
    if (!label)
        return;
    halo_column of = width == DATA_DI ? DATA_I : DATA_Q;
    double share = halo_label_share(label, of, r->label[of] ? r->label[of] : "");
    double factor = strcasestr(label, "FWHM") ? 1 / sqrt(8 * M_LN2) : 1;
    for (size_t i = 0; (share || factor != 1) && i < r->set->count; i++) {
        double whole = width == DATA_DI ? column[DATA_I][i]
                       : column[DATA_Q] ? column[DATA_Q][i]
                                        : hypot(column[DATA_QX][i], column[DATA_QY][i]);
        column[width][i] *= factor * (share ? share * fabs(whole) : 1);
    }
}

/* What a label says of its column besides the unit. */
static halo_status heed_labels(const reader *r, halo_error *err) {
    for (int k = 0; k < DATA_COLUMNS; k++)
        if (r->label[k] && halo_label_is_transformed(r->label[k]))
            return halo_fail(err, HALO_EINVAL,
                             "%s:%u: \"%s\" is a logarithm or a power; expected %s itself", r->path,
                             r->heading.line->number, r->label[k], halo_column_names[k]);
    standardise(r, DATA_DI);
    standardise(r, DATA_DQ);
    standardise(r, DATA_DQ_PERP);
    return HALO_OK;
}

static halo_status find_q_unit(reader *r, halo_error *err) {
    double *unit = &r->set->unit[r->set->column[DATA_QX] ? DATA_QX : DATA_Q];
    for (size_t i = r->run->first; !*unit && i > 0; i--)
        *unit = halo_heading_q_unit(r->table->lines[i - 1].text);
    for (int k = 0; !r->table->source->q_unit && !*unit && k < r->heading.count; k++) {
        const halo_label *label = &r->heading.labels[k];
        if ((label->meaning == DATA_Q || label->meaning == DATA_QX) &&
            halo_label_has(label->text, "nm|*nm|nanomet*"))
            return halo_fail(err, HALO_EINVAL,
                             "%s:%u: the unit in \"%s\" is unclear; give q_unit, such as \"1/nm\"",
                             r->path, r->heading.line->number, label->text);
    }
    for (size_t i = 0; !r->table->source->q_unit && !*unit && i < r->run->first; i++)
        if (r->set->column[DATA_Q] && halo_unit_find(r->table->lines[i].text) == HALO_NANOMETRE)
            halo_dataset_warn(
                r->set,
                "%s:%u: this speaks of 1/nm, but q is taken to be in 1/A; q_unit settles it",
                r->path, r->table->lines[i].number);
    return HALO_OK;
}

/* A date above the rows, or their means below, passes for a row in all but its position. */
static void report_stray_end(const reader *r) {
    const double *q = r->set->column[DATA_Q];
    size_t last = r->set->count - 1, stray = q[1] < q[0] ? 0 : last;
    if (q[stray] > 0 && (stray == 0 ? q[1] > 0 : q[last] < q[last - 1]))
        halo_dataset_warn(r->set,
                          "%s:%u: only this row is out of order, with q = %g; it is read as data, "
                          "so put a # before it if it is a title or a total",
                          r->path, r->set->lines[stray], q[stray]);
}

/* Values that are read as the rules say, but were perhaps meant otherwise. */
static void report_doubts(const reader *r) {
    const double *q = r->set->column[DATA_Q], *dq = r->set->column[DATA_DQ];
    size_t count = r->set->count, wide = 0, falls = 0, restart = 0;
    for (size_t i = 0; i < count; i++) {
        wide += dq && dq[i] > q[i];
        falls += i > 0 && q[i] < q[i - 1];
        if (!restart && i > 0 && q[i] > 0 && q[i] < q[i - 1] &&
            r->set->lines[i] > r->set->lines[i - 1] + 1)
            restart = r->set->lines[i];
    }
    if (2 * wide > count)
        halo_dataset_warn(
            r->set,
            "%s:%u: dq exceeds q in %zu of %zu rows, so that column is probably not a resolution",
            r->path, r->set->lines[0], wide, count);
    if (!r->heading.aligned && falls > 20 && 3 * falls > count && 3 * falls < 2 * count)
        halo_dataset_warn(r->set, "%s:%u: the first column is in no order, so it may not be q",
                          r->path, r->set->lines[0]);
    if (r->label[DATA_I] && r->label[DATA_I] < r->label[DATA_Q] && count > 2 &&
        rises(r->set->column[DATA_I], count))
        halo_dataset_warn(r->set, "%s:%u: this puts I before q, but that column rises as q would",
                          r->path, r->heading.line->number);
    if (restart && 3 * falls < count)
        halo_dataset_warn(
            r->set, "%s:%zu: q starts again after a gap; the blocks are merged into one data set",
            r->path, restart);
    else if (falls == 1 && count > 3)
        report_stray_end(r);
}

halo_status halo_columns_assign(halo_table *table, halo_error *err) {
    reader r = {.table = table, .path = table->source->name, .set = table->set, .run = &table->run};
    find_heading(&r);
    TRY(check_heading(&r, err));
    TRY(check_layout(&r, err));
    TRY(assign_columns(&r, err));
    TRY(heed_labels(&r, err));
    TRY(find_q_unit(&r, err));
    if (r.set->column[DATA_Q])
        report_doubts(&r);
    return halo_table_keep_header(table, r.heading.line, r.heading.units, err);
}

static halo_status interpret(halo_table *table, halo_error *err) {
    TRY(halo_table_find(table, 0, false, err));
    return halo_columns_assign(table, err);
}

halo_status halo_columns_read(const halo_input *source, halo_datasets *list, halo_error *err) {
    return halo_table_read(source, list, interpret, err);
}
