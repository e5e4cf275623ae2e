/* Decides what each column of a run is, and brings it to halo's units. */
#include "io/table/columns.h"

#include <math.h>
#include <string.h>

#include "core/text.h"
#include "data/units.h"
#include "io/table/doubts.h"

typedef struct {
    halo_table *table;
    const char *path;
    halo_dataset *set;
    const halo_run *run;
    halo_heading heading;
    const halo_label *label[DATA_COLUMNS]; /* of each column that is taken under a heading */
} reader;

/* The first column of numbers from that position on that has no meaning yet, or HALO_MOST_CELLS. */
static int next_column(const reader *r, int from) { return halo_table_next(r->table, from); }

static void assign(reader *r, int position, halo_column meaning) {
    halo_table_take(r->table, position, meaning);
    if (r->heading.aligned)
        r->label[meaning] = &r->heading.labels[position];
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
        cause = "the first column may be q or a row number; " HALO_EXPECTED_COLUMNS;
    else if (columns > 2 && line->separator == ',' && !line->marks &&
             all_whole(r->table->cells[first], r->run->rows) && !is_index(r, first))
        cause = "commas seem to mark both decimals and columns; separate the columns by semicolons";
    else if (columns > 2 && is_centred(r, first) && is_centred(r, second))
        cause = "the first two columns are often negative, as qx and qy are; " HALO_EXPECTED_COLUMNS
                ", or with qx and qy";
    else if (gap && line->separator != '\t')
        cause = "the column after I is empty, so the next may be dI or dq; " HALO_EXPECTED_COLUMNS;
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
            "%s:%u: the names in \"%.60s\" do not match the %d columns; " HALO_EXPECTED_COLUMNS,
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
        return halo_fail(err, HALO_EINVAL,
                         "%s:%zu: no column of numbers is %s; " HALO_EXPECTED_COLUMNS, r->path,
                         line, set->column[DATA_Q] || other_axis ? "I" : "q");
    assign_abs(r);
    halo_table_report_rest(r->table, line);
    return HALO_OK;
}

static const char *text_of(const reader *r, halo_column column) {
    return r->label[column] ? r->label[column]->text : "";
}

/* Makes a standard deviation of a width that its label gives as relative, or as another multiple.
 */
static void standardise(const reader *r, halo_column width) {
    double *const *column = r->set->column;
    halo_column of = width == DATA_DI ? DATA_I : DATA_Q;
    double share = halo_label_share(text_of(r, width), of, text_of(r, of));
    double factor = halo_label_to_sigma(text_of(r, width));
    for (size_t i = 0; (share || factor != 1) && i < r->set->count; i++) {
        double whole = width == DATA_DI  ? column[DATA_I][i]
                       : column[DATA_Q]  ? column[DATA_Q][i]
                       : column[DATA_QX] ? hypot(column[DATA_QX][i], column[DATA_QY][i])
                                         : 0;
        column[width][i] *= factor * (share ? share * fabs(whole) : 1);
    }
}

halo_status halo_columns_axis(halo_table *table, const char *text, uint32_t line, halo_error *err) {
    const halo_reading *options = &table->source->options;
    halo_dataset *set = table->set;
    halo_label label = {0};
    halo_format(label.text, sizeof label.text, "%.95s", text);
    halo_label_read(&label);
    double angle = halo_unit_angle(label.text + strcspn(label.text, " ([_/"));
    if (options->two_theta || (label.angle && !options->columns[DATA_Q])) {
        set->angle = angle ? angle : M_PI / 180;
        return HALO_OK;
    }
    double unit = halo_unit_of(label.text, UNIT_OF_AXIS);
    bool other = label.angle || halo_label_has(label.text, "theta|angle|omega|phi|chi|azimuth*");
    if ((isnan(unit) || other) && !options->q_unit)
        return halo_fail(err, HALO_EINVAL,
                         "%s:%u: \"%s\" is neither q in a unit that halo can read, nor 2 theta; "
                         "expected the option q_unit "
                         "(--q-unit), such as \"1/nm\", or columns with two_theta",
                         table->source->name, line, label.text);
    set->unit[set->column[DATA_QX] ? DATA_QX : DATA_Q] = isnan(unit) ? 0 : unit;
    return HALO_OK;
}

/* What the label of a column says of its values. The user's choice of it overrules a doubt. */
static halo_status heed_label(const reader *r, halo_column column, halo_error *err) {
    const char *text = r->label[column]->text, *bracket = strpbrk(text, "([");
    uint32_t line = r->heading.line->number;
    bool intensity = column == DATA_I || column == DATA_DI,
         transformed = halo_label_is_transformed(text);
    double unit = halo_unit_of(text, intensity ? UNIT_OF_INTENSITY : UNIT_OF_WIDTH);
    if (column == DATA_XI || column == DATA_DXI)
        unit = !bracket ? 0 : halo_unit_size(bracket, 1) ? halo_unit_size(bracket, 1) : NAN;
    else if (!transformed && (column == DATA_Q || column == DATA_QX))
        return halo_columns_axis(r->table, text, line, err);
    else if (intensity ? r->set->column[DATA_XI] != NULL : r->table->source->options.q_unit != 0)
        unit = 0;
    r->set->unit[column] = isnan(unit) ? 0 : unit;
    const char *fault = transformed   ? "is a logarithm or a power"
                        : isnan(unit) ? "has a unit or a factor that halo cannot read"
                                      : NULL;
    if (fault && !r->set->chosen)
        return halo_fail(err, HALO_EINVAL,
                         "%s:%u: \"%s\" %s; " HALO_EXPECTED_COLUMNS ", which takes %s as it stands",
                         r->path, line, text, fault, halo_column_names[column]);
    if (fault)
        halo_dataset_warn(r->set, "%s:%u: \"%s\" %s; it is taken as it stands", r->path, line, text,
                          fault);
    return HALO_OK;
}

/* A number with a length, as in "Wavelength: 0.154 nm", or else one so small that it is in metres.
 */
static double find_wavelength(const halo_table *table) {
    const char *end;
    double number = halo_line_number(halo_table_value(table, "wavelength"), &end);
    double unit = number ? halo_unit_size(end, 1) : 0;
    return number * (unit ? unit : number < 1e-6 ? 1e10 : 0);
}

/* What the text round the rows says of an axis that has no unit of its own. */
static void search_text(reader *r) {
    const halo_table *table = r->table;
    const halo_reading *options = &table->source->options;
    halo_dataset *set = r->set;
    double *unit = &set->unit[set->column[DATA_QX] ? DATA_QX : DATA_Q];
    for (size_t i = r->run->first; !*unit && !set->angle && i > 0; i--)
        *unit = halo_heading_q_unit(table->lines[i - 1].text);
    bool named =
        options->columns[DATA_Q] || (r->label[DATA_Q] && (*r->label[DATA_Q]->text | 0x20) == 'q');
    if (options->wavelength && set->column[DATA_Q] && !set->angle && !*unit && !named &&
        !options->q_unit)
        set->angle = M_PI / 180;
    if (set->angle)
        set->wavelength = find_wavelength(table);
    for (size_t i = 0; !*unit && !set->column[DATA_XI] && i < table->line_count;
         i = i == r->run->first ? r->run->last + 1 : i + 1)
        set->mentions_nm |= halo_unit_mentions_nm(table->lines[i].text);
}

static halo_status heed_text(reader *r, halo_error *err) {
    if (r->table->source->options.two_theta)
        r->set->angle = M_PI / 180;
    for (int k = 0; k < DATA_COLUMNS; k++)
        if (r->label[k])
            TRY(heed_label(r, k, err));
    standardise(r, DATA_DI);
    standardise(r, DATA_DQ);
    standardise(r, DATA_DQ_PERP);
    search_text(r);
    return halo_table_keep_header(r->table, r->heading.line, r->heading.units, err);
}

static halo_status assign_chosen(reader *r, halo_error *err) {
    const uint8_t *chosen = r->table->source->options.columns;
    for (int k = 0; k < DATA_COLUMNS; k++) {
        if (chosen[k] && !r->table->cells[chosen[k] - 1])
            return halo_fail(
                err, HALO_EINVAL,
                "%s:%u: columns has %d for %s, but that cell of the rows holds no number", r->path,
                r->table->lines[r->run->first].number, chosen[k], halo_column_names[k]);
        if (chosen[k])
            assign(r, chosen[k] - 1, k);
    }
    r->set->chosen = true;
    return heed_text(r, err);
}

static reader reader_of(halo_table *table) {
    return (reader){
        .table = table, .path = table->source->name, .set = table->set, .run = &table->run};
}

halo_status halo_columns_take(halo_table *table, const halo_line *names,
                              const halo_column *meanings, int count, halo_error *err) {
    reader r = reader_of(table);
    if (names)
        halo_heading_fit(names, table->run.used, &r.heading);
    if (halo_columns_are_chosen(table))
        return assign_chosen(&r, err);
    for (int k = 0; k < count && next_column(&r, 0) < HALO_MOST_CELLS; k++)
        assign(&r, next_column(&r, 0), meanings ? meanings[k] : (halo_column)k);
    return heed_text(&r, err);
}

halo_status halo_columns_assign(halo_table *table, halo_error *err) {
    reader r = reader_of(table);
    if (halo_columns_are_chosen(table)) {
        halo_heading_find(table->lines, table->run.first, table->run.used, &r.heading);
        return assign_chosen(&r, err);
    }
    find_heading(&r);
    TRY(check_heading(&r, err));
    TRY(check_layout(&r, err));
    TRY(assign_columns(&r, err));
    TRY(heed_text(&r, err));
    if (!r.set->column[DATA_Q])
        return HALO_OK;
    const halo_label *dI = r.label[DATA_DI], *dq = r.label[DATA_DQ];
    halo_doubts_of_columns(table, dI && dI->meaning == DATA_DI,
                           dq && dq->meaning == DATA_DQ && dq->unit);
    halo_doubts_of_order(table, r.heading.aligned);
    if (r.label[DATA_I] && r.label[DATA_I] < r.label[DATA_Q] && r.set->count > 2 &&
        rises(r.set->column[DATA_I], r.set->count))
        halo_dataset_warn(r.set, "%s:%u: this puts I before q, but that column rises as q would",
                          r.path, r.heading.line->number);
    return HALO_OK;
}

halo_status halo_columns_interpret(halo_table *table, halo_error *err) {
    TRY(halo_table_find(table, 0, halo_columns_are_chosen(table), err));
    return halo_columns_assign(table, err);
}

halo_status halo_columns_read(const halo_input *source, halo_datasets *list, halo_error *err) {
    return halo_table_read(source, list, halo_columns_interpret, err);
}
