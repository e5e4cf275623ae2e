/* Decides what each column of a run is, and brings it to halo's units. */
#include "io/columns.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

#include "core/util.h"
#include "io/runs.h"
#include "io/units.h"

#define NAME_THEM "name the columns in a line above the rows, such as \"q I dI dq\""

typedef struct {
    const char *path;
    halo_dataset *set;
    halo_line *lines;
    size_t line_count;
    halo_run run; /* its places count from the start of lines */
    halo_heading heading;
    double *cells[HALO_MOST_CELLS]; /* the columns of numbers that are not yet in set */
} reader;

/* ISIS text has two lines of titles, two of integers, then a Fortran format. Returns the number of
 * lines of that header, or 0. */
static size_t isis_header(const reader *r) {
    for (size_t i = 2; i < MIN(r->line_count, 5); i++)
        if (halo_bits(r->lines[i - 2].numbers) == 7 && halo_bits(r->lines[i - 1].numbers) == 4 &&
            fnmatch("*([FEfe][0-9]*)*", r->lines[i].text, 0) == 0)
            return i + 1;
    return 0;
}

static halo_status find_rows(reader *r, halo_error *err) {
    size_t skipped = isis_header(r);
    TRY(halo_run_find(r->path, r->lines + skipped, r->line_count - skipped, &r->run, r->set, err));
    r->run.first += skipped;
    r->run.last += skipped;
    r->set->count = r->run.rows;
    if (!skipped)
        return HALO_OK;
    double values[HALO_MOST_CELLS];
    const halo_line *counts = &r->lines[skipped - 3];
    halo_line_values(counts, values);
    double promised = values[__builtin_ctzll(counts->numbers)];
    if (promised != (double)r->run.rows)
        halo_dataset_warn(r->set, "%s:%u: the header promises %g rows, but there are %zu", r->path,
                          counts->number, promised, r->run.rows);
    return skipped > 3 ? halo_dataset_note(r->set, "title", r->lines[skipped - 4].text, NULL, err)
                       : HALO_OK;
}

static halo_status check_marks(const reader *r, halo_error *err) {
    const halo_line *first = &r->lines[r->run.first], *last = &r->lines[r->run.last];
    int marks = 0;
    for (const halo_line *line = first; line <= last; line++)
        marks |= halo_run_takes(first, line) ? line->marks : 0;
    int doubtful =
        (marks & MARK_POINT ? MARK_UNSURE_COMMA : 0) | (marks & MARK_COMMA ? MARK_UNSURE_POINT : 0);
    for (const halo_line *line = first; line <= last; line++)
        if (line->marks & doubtful && halo_run_takes(first, line))
            return halo_fail(
                err, HALO_EINVAL,
                "%s:%u: in \"%.60s\" a %s may separate thousands or decimals, since the rows use "
                "both marks; save the numbers without thousands separators",
                r->path, line->number, line->text,
                line->marks & doubtful & MARK_UNSURE_COMMA ? "comma" : "point");
    return HALO_OK;
}

static halo_status read_cells(reader *r, halo_error *err) {
    const halo_line *first = &r->lines[r->run.first], *last = &r->lines[r->run.last];
    /* Where rows are equally full, repeated tabs only line the numbers up. */
    bool packed = r->run.even && !first->words && first->separator != ',' &&
                  first->separator != ';' && r->run.used != first->numbers;
    if (packed)
        r->run.used = UINT64_MAX >> (64 - halo_bits(first->numbers));
    if (!(r->set->lines = calloc(r->run.rows, sizeof *r->set->lines)))
        return halo_fail_memory(err);
    for (int k = 0; k < HALO_MOST_CELLS; k++)
        if ((r->run.used & ~first->words) >> k & 1 &&
            !(r->cells[k] = calloc(r->run.rows, sizeof(double))))
            return halo_fail_memory(err);
    size_t row = 0;
    for (const halo_line *line = first; line <= last; line++) {
        if (!halo_run_takes(first, line))
            continue;
        double values[HALO_MOST_CELLS];
        halo_line_values(line, values);
        for (int k = 0, to = 0; k < HALO_MOST_CELLS; k++)
            if (packed ? line->numbers >> k & 1 : r->cells[k] != NULL)
                r->cells[packed ? to++ : k][row] = values[k];
        r->set->lines[row++] = line->number;
    }
    return HALO_OK;
}

/* The first column of numbers from that place on that has no meaning yet, or HALO_MOST_CELLS. */
static int next_column(const reader *r, int from) {
    while (from < HALO_MOST_CELLS && !r->cells[from])
        from++;
    return MIN(from, HALO_MOST_CELLS);
}

static void assign(reader *r, int place, halo_column meaning) {
    r->set->column[meaning] = r->cells[place];
    r->cells[place] = NULL;
    r->set->unit[meaning] = r->heading.aligned ? r->heading.labels[place].unit : 0;
}

static void discard(reader *r, int place) {
    free(r->cells[place]);
    r->cells[place] = NULL;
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

static bool is_index(const reader *r, int place) {
    return all_whole(r->cells[place], r->run.rows) && rises(r->cells[place], r->run.rows);
}

/* Numbers that the heading does not explain, and that cannot be q I dI dq as they stand. */
static halo_status check_layout(const reader *r, halo_error *err) {
    const halo_line *line = &r->lines[r->run.first];
    int first = next_column(r, 0), second = next_column(r, first + 1),
        columns = halo_bits(r->run.used);
    if (r->heading.aligned)
        return HALO_OK;
    const char *cause = NULL;
    bool gap = columns > 2 && (r->run.used >> first & 7) == 3;
    if (columns > 8 && (size_t)columns > r->run.rows)
        cause = "there are more columns than rows, as if the table lay on its side; expected a row "
                "for each q";
    else if (columns > 2 && is_index(r, first) && rises(r->cells[second], r->run.rows))
        cause = "the first column may be q or a row number; " NAME_THEM;
    else if (columns > 2 && line->separator == ',' && !line->marks &&
             all_whole(r->cells[first], r->run.rows) && !is_index(r, first))
        cause = "commas seem to mark both decimals and columns; separate the columns by semicolons";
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
    int planar = 0, place = 0;
    bool usual = true;
    for (int k = 0; k < heading->count; k++) {
        int meaning = heading->labels[k].meaning;
        planar += meaning == NAME_PLANAR;
        if (meaning != NAME_UNKNOWN)
            usual &= meaning == place++;
    }
    if (planar > 1)
        return halo_fail(err, HALO_EINVAL, "%s:%u: 2D data (qx, qy) in a file are not supported",
                         r->path, heading->line->number);
    if (!heading->aligned && !usual)
        return halo_fail(
            err, HALO_EINVAL,
            "%s:%u: the names in \"%.60s\" do not match the %d columns; expected one name for each",
            r->path, heading->line->number, heading->line->text, halo_bits(r->run.used));
    return HALO_OK;
}

static void find_heading(reader *r) {
    halo_heading_find(r->lines, r->run.first, r->run.used, &r->heading);
    int first = next_column(r, 0);
    if (!r->heading.line || halo_bits(r->run.used) < 3 || !is_index(r, first))
        return;
    /* R and pandas write row numbers with no name above them. */
    if (r->heading.aligned && *r->heading.labels[first].text)
        return;
    halo_heading shifted;
    halo_heading_find(r->lines, r->run.first, r->run.used & ~(UINT64_C(1) << first), &shifted);
    if (shifted.aligned) {
        r->heading = shifted;
        discard(r, first);
    }
}

/* NIST ABS ends in the mean q and the shadow factor, or in filler after a slit length. */
static void assign_abs(reader *r) {
    int mean = next_column(r, 0), shadow = next_column(r, mean + 1);
    const double *dq = r->set->column[DATA_DQ];
    if (!dq || shadow == HALO_MOST_CELLS || halo_bits(r->run.used) != 6 || r->heading.aligned)
        return;
    for (size_t i = 0; i < r->run.rows; i++)
        if (dq[i] >= 0 && (r->cells[shadow][i] < 0 || r->cells[shadow][i] > 1.001))
            return;
    assign(r, mean, DATA_Q_MEAN);
    assign(r, shadow, DATA_SHADOW);
}

static halo_status assign_columns(reader *r, halo_error *err) {
    const halo_heading *heading = &r->heading;
    halo_dataset *set = r->set;
    size_t line = heading->aligned ? heading->line->number : r->set->lines[0];
    bool usual = true;
    for (int k = 0, place = 0; heading->aligned && k < HALO_MOST_CELLS; k++) {
        int meaning = heading->labels[k].meaning;
        if (!r->cells[k])
            continue;
        if (meaning == NAME_INDEX || (meaning == DATA_I && place == 0 &&
                                      *heading->labels[k].text == 'i' && is_index(r, k))) {
            discard(r, k);
            continue;
        }
        usual &= meaning == NAME_UNKNOWN || meaning == place;
        place++;
        if (meaning < DATA_COLUMNS && !set->column[meaning])
            assign(r, k, meaning);
    }
    for (int meaning = DATA_Q; meaning <= (usual ? DATA_DQ : DATA_I); meaning++) {
        int k = next_column(r, 0);
        if (set->column[meaning] || k == HALO_MOST_CELLS)
            continue;
        if (heading->aligned && heading->labels[k].meaning != NAME_UNKNOWN)
            break;
        if (heading->aligned && *heading->labels[k].text)
            halo_dataset_warn(set, "%s:%zu: column %d, \"%s\", is taken to be %s", r->path, line,
                              k + 1, heading->labels[k].text, halo_column_names[meaning]);
        assign(r, k, meaning);
    }
    if (!set->column[DATA_Q] || !set->column[DATA_I])
        return halo_fail(err, HALO_EINVAL, "%s:%zu: no column of numbers is %s; " NAME_THEM,
                         r->path, line, set->column[DATA_Q] ? "I" : "q");
    assign_abs(r);
    for (int k = next_column(r, 0); k < HALO_MOST_CELLS; k = next_column(r, k + 1))
        halo_dataset_warn(set, "%s:%zu: column %d is not read", r->path, line, k + 1);
    return HALO_OK;
}

static halo_status find_q_unit(reader *r, double q_unit, halo_error *err) {
    double *unit = r->set->unit;
    for (size_t i = r->run.first; !unit[DATA_Q] && i > 0; i--)
        unit[DATA_Q] = halo_heading_q_unit(r->lines[i - 1].text);
    for (int k = 0; !q_unit && !unit[DATA_Q] && k < r->heading.count; k++) {
        const halo_label *label = &r->heading.labels[k];
        if (label->meaning == DATA_Q && strcasestr(label->text, "nm"))
            return halo_fail(err, HALO_EINVAL,
                             "%s:%u: the unit in \"%s\" is unclear; give q_unit, such as \"1/nm\"",
                             r->path, r->heading.line->number, label->text);
    }
    return HALO_OK;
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
    if (restart && 3 * falls < count)
        halo_dataset_warn(
            r->set, "%s:%zu: q starts again after a gap; the blocks are merged into one data set",
            r->path, restart);
}

static halo_status keep_header(reader *r, halo_error *err) {
    size_t size = 1;
    for (size_t i = 0; i < r->run.first; i++)
        size += strlen(r->lines[i].text) + 1;
    char *end = r->set->header = calloc(size, 1);
    if (!end)
        return halo_fail_memory(err);
    for (const halo_line *line = r->lines; line < r->lines + r->run.first; line++)
        if (!line->rowlike && line != r->heading.line && line != r->heading.units)
            end = stpcpy(stpcpy(end, line->text), "\n");
    return HALO_OK;
}

static halo_status read_all(reader *r, char *text, double q_unit, halo_error *err) {
    TRY(halo_lines_read(r->path, text, &r->lines, &r->line_count, err));
    TRY(find_rows(r, err));
    TRY(check_marks(r, err));
    TRY(read_cells(r, err));
    find_heading(r);
    TRY(check_heading(r, err));
    TRY(check_layout(r, err));
    TRY(assign_columns(r, err));
    TRY(find_q_unit(r, q_unit, err));
    report_doubts(r);
    return keep_header(r, err);
}

halo_status halo_columns_read(const halo_source *source, halo_datasets *list, halo_error *err) {
    reader r = {.path = source->name};
    TRY(halo_datasets_add(list, &r.set, err));
    halo_status status = read_all(&r, source->bytes, source->q_unit, err);
    for (int k = 0; k < HALO_MOST_CELLS; k++)
        free(r.cells[k]);
    free(r.lines);
    return status;
}
