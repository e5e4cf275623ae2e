#include "io/table/doubts.h"

#include <math.h>
#include <string.h>

#include "core/util.h"

enum { ROWS_COMPARED = 4 };

/* The first or last cell of a row that holds a number, without its sign. */
static halo_cell outer_cell(const halo_line *line, bool last) {
    halo_cell cells[HALO_MOST_CELLS];
    halo_cells_split(line->text, line->separator, cells);
    halo_cell cell =
        cells[last ? 63 - __builtin_clzll(line->numbers) : __builtin_ctzll(line->numbers)];
    bool sign = *cell.text == '-' || *cell.text == '+';
    return (halo_cell){cell.text + sign, cell.length - sign};
}

static bool has_any(halo_cell cell, const char *set) {
    return (int)strcspn(cell.text, set) < cell.length;
}

/* Whether that line is a row, and so many more after it. */
static bool are_rows(const halo_table *table, size_t from, size_t more) {
    for (size_t k = 0; k <= more; k++)
        if (!halo_run_takes(&table->lines[table->run.first], &table->lines[from + k]))
            return false;
    return true;
}

/* As a date or a sample's number is: spelt unlike the rows, or far out of their order. */
static bool opens_with_title(const halo_table *table) {
    const halo_line *first = &table->lines[table->run.first];
    const double *x = table->cells[halo_table_next(table, 0)];
    size_t others = MIN(table->run.rows - 1, ROWS_COMPARED);
    if (others < 2 || !are_rows(table, table->run.first, others) || !(x[0] > 0))
        return false;
    bool whole = !has_any(outer_cell(first, false), ".,eE"), plain = !strpbrk(first->text, "eE");
    bool rising = true;
    for (size_t k = 1; k <= others; k++) {
        plain &= has_any(outer_cell(first + k, false), "eE") && x[k] > 1e-4; /* as %g would not */
        whole &= x[k] != floor(x[k]);
        rising &= k == 1 || x[k] > x[k - 1];
    }
    double step = fabs(x[others] - x[1]), end = x[table->run.rows - 1];
    return (plain && others == ROWS_COMPARED) || (whole && x[0] > 2 * x[1] + step) ||
           (rising && x[0] > 1.5 * end && end > x[others] - step && table->run.first == 0);
}

/* A number is in doubt if it is shorter than those above it. It is wrong if it is also far off. */
static void check_last_number(halo_table *table) {
    const halo_line *last = &table->lines[table->run.last];
    if (!table->unfinished || table->run.last + 1 < table->line_count ||
        !are_rows(table, table->run.last - ROWS_COMPARED, ROWS_COMPARED))
        return;
    halo_cell cell = outer_cell(last, true);
    int least = INT32_MAX, most = 0, column = HALO_MOST_CELLS - 1;
    for (int k = 1; k <= ROWS_COMPARED; k++) {
        least = MIN(least, outer_cell(last - k, true).length);
        most = MAX(most, outer_cell(last - k, true).length);
    }
    while (!table->cells[column])
        column--;
    const double *value = table->cells[column] + table->run.rows - 1;
    double ratio = fabs(value[0] / value[-1]);
    bool far = !(ratio > 1.0 / 3 && ratio < 3), fixed = least == most && least >= 5;
    if (cell.text[cell.length] || cell.length >= least ||
        !(fixed || (far && cell.length + 1 < least)))
        return;
    bool lost = far || has_any(outer_cell(last - 1, true), "eE");
    halo_dataset_warn(table->set, "%s:%u: the file ends in \"%.*s\", which seems cut short; %s",
                      table->source->name, last->number, cell.length, cell.text,
                      lost ? "that row is not read" : "it is read as it stands");
    halo_table_trim(table, 0, lost);
    table->set->dropped += lost;
}

void halo_ends_check(halo_table *table) {
    if (table->run.rows > ROWS_COMPARED)
        check_last_number(table);
    if (table->run.marked || !opens_with_title(table))
        return;
    const halo_line *first = &table->lines[table->run.first];
    halo_heading heading;
    halo_heading_find(table->lines, table->run.first, table->run.used, &heading);
    if (heading.aligned) /* a title would stand above it */
        return;
    halo_dataset_warn(
        table->set,
        "%s:%u: \"%.60s\" is unlike the rows below, so it is taken for a title, and is not read",
        table->source->name, first->number, first->text);
    halo_table_trim(table, 1, 0);
    table->run.first++;
}

/* Only rows that stand clear of their errors count. The strongest of them weigh most. */
bool halo_follows(const halo_dataset *set, const double *fit, const double *dI) {
    size_t rows = 0, near = 0;
    double missed = 0, allowed = 0;
    for (size_t i = 0; i < set->count; i++) {
        double measured = set->column[DATA_I][i], error = dI ? dI[i] : 0;
        if (!(measured > 5 * error && error >= 0) || !isfinite(measured + fit[i]))
            continue;
        double miss = fabs(fit[i] - measured), room = MAX(0.2 * measured, 2 * error);
        rows++;
        near += miss <= room;
        missed += miss;
        allowed += room;
    }
    return rows > ROWS_COMPARED && 3 * near >= rows && missed <= allowed;
}

/* There I or dI is 0, or I is filled in: with one value, or with the fit. */
void halo_drop_unmeasured(halo_table *table, const double *fit) {
    halo_dataset *set = table->set;
    const double *measured = set->column[DATA_I], *dI = set->column[DATA_DI];
    size_t rows = 0;
    while (set->column[DATA_Q][0] == 0 && rows + 1 < set->count &&
           (measured[rows] == 0 || (dI && dI[rows] == 0) || measured[rows] == fit[rows] ||
            measured[rows] == measured[rows + 1]))
        rows++;
    if (rows == 0 || rows + 1 == set->count)
        return;
    halo_dataset_warn(set, "%s:%u: dropped %zu rows, with which the fit goes on to q = 0",
                      table->source->name, set->lines[0], rows);
    halo_table_trim(table, rows, 0);
    set->dropped += rows;
}

static void leave_out(halo_table *table, halo_column column, const char *why) {
    halo_dataset_warn(table->set,
                      "%s:%u: the column in the place of %s %s, and is left out; the option "
                      "columns (--columns) would take it",
                      table->source->name, table->set->lines[0], halo_column_names[column], why);
    halo_dataset_remove(table->set, column);
}

static void leave_out_fit(halo_table *table, halo_column column) {
    halo_drop_unmeasured(table, table->set->column[column]);
    leave_out(table, column, "follows I, as a fitted curve does");
}

void halo_doubts_of_columns(halo_table *table, bool dI_is_sure, bool dq_is_sure) {
    const halo_dataset *set = table->set;
    double *const *column = set->column;
    if (column[DATA_DI] && !dI_is_sure && halo_follows(set, column[DATA_DI], NULL))
        leave_out_fit(table, DATA_DI);
    if (column[DATA_DQ] && !dq_is_sure && halo_follows(set, column[DATA_DQ], column[DATA_DI]))
        leave_out_fit(table, DATA_DQ);
    double ratio =
        set->unit[DATA_DQ] && set->unit[DATA_Q] ? set->unit[DATA_DQ] / set->unit[DATA_Q] : 1;
    size_t wide = 0, ones = 0;
    for (size_t i = 0; column[DATA_DQ] && i < set->count; i++) {
        wide += column[DATA_DQ][i] > ratio * column[DATA_Q][i];
        ones += column[DATA_DQ][i] == 1;
    }
    if (dq_is_sure && 2 * wide > set->count)
        halo_dataset_warn(table->set,
                          "%s:%u: dq exceeds q in %zu of %zu rows, so it is probably no resolution",
                          table->source->name, set->lines[0], wide, set->count);
    else if (!dq_is_sure && (ones == set->count || 2 * wide > set->count))
        leave_out(table, DATA_DQ,
                  ones == set->count ? "is 1 throughout, as no resolution is"
                                     : "exceeds q in most rows, as no resolution does");
}

/* A date above the rows, or their means below, passes for a row in all but its position. */
static void report_stray_end(const halo_table *table) {
    halo_dataset *set = table->set;
    const double *q = set->column[DATA_Q];
    size_t last = set->count - 1, stray = q[1] < q[0] ? 0 : last;
    if (q[stray] > 0 && (stray == 0 ? q[1] > 0 : q[last] < q[last - 1]))
        halo_dataset_warn(set,
                          "%s:%u: only this row is out of order, with q = %g; it is read as data, "
                          "so put a # before it if it is a title or a total",
                          table->source->name, set->lines[stray], q[stray]);
}

void halo_doubts_of_order(const halo_table *table, bool named) {
    halo_dataset *set = table->set;
    const double *q = set->column[DATA_Q];
    size_t count = set->count, falls = 0, restart = 0;
    for (size_t i = 1; i < count; i++) {
        falls += q[i] < q[i - 1];
        if (!restart && q[i] > 0 && q[i] < q[i - 1] && set->lines[i] > set->lines[i - 1] + 1)
            restart = set->lines[i];
    }
    if (!named && falls > 20 && 3 * falls > count && 3 * falls < 2 * count)
        halo_dataset_warn(set, "%s:%u: the first column is in no order, so it may not be q",
                          table->source->name, set->lines[0]);
    if (restart && 3 * falls < count)
        halo_dataset_warn(
            set, "%s:%zu: q starts again after a gap; the blocks are merged into one data set",
            table->source->name, restart);
    else if (falls == 1 && count > 3)
        report_stray_end(table);
}
