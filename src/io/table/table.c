#include "io/table/table.h"

#include <math.h>
#include <string.h>

#include "core/util.h"
#include "io/table/doubts.h"

halo_status halo_table_read(const halo_input *source, halo_datasets *list,
                            halo_status (*interpret)(halo_table *, halo_error *), halo_error *err) {
    if (strncmp(source->bytes, "\x93NUMPY", 6) == 0)
        return halo_fail(err, HALO_EINVAL,
                         "%s: the file is a NumPy array, which halo.load_npy reads", source->name);
    TRY(halo_text_check(source->name, source->bytes, source->size, err));
    halo_table table = {.source = source};
    table.unfinished = source->size && !strchr("\r\n\x1A", source->bytes[source->size - 1]);
    TRY(halo_datasets_add(list, &table.set, err));
    halo_status status = halo_lines_read(source->name, source->bytes, source->lines_before,
                                         &table.lines, &table.line_count, table.cells, err);
    if (status == HALO_OK)
        status = interpret(&table, err);
    for (int k = 0; k < HALO_MOST_CELLS; k++)
        free(table.cells[k]);
    free(table.lines);
    return status;
}

size_t halo_table_locate(const halo_table *table, size_t from, halo_signature *signature) {
    for (const char *lines[4]; from < table->line_count; from++) {
        for (size_t k = 0; k < 4; k++) {
            lines[k] = from + k < table->line_count ? table->lines[from + k].text : "";
            lines[k] += strspn(lines[k], HALO_PADDING);
        }
        if (signature(lines))
            break;
    }
    return from;
}

const char *halo_table_value(const halo_table *table, const char *key) {
    for (const halo_line *line = table->lines; line < table->lines + table->line_count; line++) {
        const char *value = line->rowlike && !line->words ? NULL : halo_line_value(line->text, key);
        if (value)
            return value;
    }
    return "";
}

size_t halo_table_section(halo_table *table, size_t from, int numbers) {
    while (from < table->line_count && halo_bits(table->lines[from].numbers) != numbers)
        from++;
    size_t end = from;
    while (end < table->line_count && table->lines[end].rowlike)
        end++;
    table->unfinished &= end == table->line_count;
    table->line_count = end;
    return from;
}

static halo_status check_marks(const halo_table *table, halo_error *err) {
    const halo_line *first = &table->lines[table->run.first],
                    *last = &table->lines[table->run.last];
    int marks = table->run.marks;
    int doubtful = marks & ((marks & MARK_POINT ? MARK_UNSURE_COMMA : 0) |
                            (marks & MARK_COMMA ? MARK_UNSURE_POINT : 0));
    for (const halo_line *line = first; doubtful && line <= last; line++)
        if (line->marks & doubtful && halo_run_takes(first, line))
            return halo_fail(
                err, HALO_EINVAL,
                "%s:%u: in \"%.60s\" a %s may separate thousands or decimals, since the rows use "
                "both marks; save the numbers without thousands separators",
                table->source->name, line->number, line->text,
                line->marks & doubtful & MARK_UNSURE_COMMA ? "comma" : "point");
    return HALO_OK;
}

/* The cells have a value for each line. This moves those of the run's rows to the top. */
static halo_status gather_rows(halo_table *table, halo_error *err) {
    halo_run *run = &table->run;
    const halo_line *first = &table->lines[run->first];
    double **cells = table->cells;
    /* Where rows are equally full, repeated tabs only line the numbers up. */
    bool packed = run->even && !first->words && first->separator != ',' &&
                  first->separator != ';' && run->used != first->numbers;
    int width = 64 - __builtin_clzll(run->used);
    if (packed)
        run->used = UINT64_MAX >> (64 - halo_bits(first->numbers));
    uint64_t kept = run->used & ~first->words;
    for (int k = 0; k < width; k++)
        if (kept >> k & 1 && !cells[k] && !(cells[k] = calloc(run->rows, sizeof(double))))
            return halo_fail_memory(err);
    if (!(table->set->lines = calloc(run->rows, sizeof *table->set->lines)))
        return halo_fail_memory(err);
    for (size_t i = run->first, row = 0; i <= run->last; i++) {
        const halo_line *line = &table->lines[i];
        if (!halo_run_takes(first, line))
            continue;
        for (int k = 0, to = 0; k < width; k++) {
            if (line->numbers >> k & 1)
                cells[packed ? to++ : k][row] = cells[k][i];
            else if (!packed && kept >> k & 1)
                cells[k][row] = NAN;
        }
        table->set->lines[row++] = line->number;
    }
    for (int k = 0; k < HALO_MOST_CELLS; k++)
        if (!(kept >> k & 1))
            halo_table_drop(table, k);
    return HALO_OK;
}

halo_status halo_table_find(halo_table *table, size_t from, bool marked, halo_error *err) {
    if (table->line_count == 0)
        return halo_fail(err, HALO_EINVAL, "%s: the file is empty", table->source->name);
    if (from >= table->line_count)
        return halo_fail(err, HALO_EINVAL, "%s:%u: the file ends in its header, with no rows",
                         table->source->name, table->lines[table->line_count - 1].number);
    TRY(halo_run_find(table->source->name, table->lines + from, table->line_count - from, marked,
                      &table->run, table->set, err));
    table->run.first += from;
    table->run.last += from;
    table->set->count = table->run.rows;
    TRY(check_marks(table, err));
    TRY(gather_rows(table, err));
    halo_ends_check(table);
    return HALO_OK;
}

void halo_table_trim(halo_table *table, size_t first, size_t last) {
    halo_dataset *set = table->set;
    set->count = table->run.rows -= first + last;
    for (int k = 0; first && k < HALO_MOST_CELLS + DATA_COLUMNS; k++) {
        double *values = k < HALO_MOST_CELLS ? table->cells[k] : set->column[k - HALO_MOST_CELLS];
        if (values)
            memmove(values, values + first, set->count * sizeof *values);
    }
    memmove(set->lines, set->lines + first, set->count * sizeof *set->lines);
}

int halo_table_next(const halo_table *table, int from) {
    while (from < HALO_MOST_CELLS && !table->cells[from])
        from++;
    return MIN(from, HALO_MOST_CELLS);
}

void halo_table_take(halo_table *table, int position, halo_column meaning) {
    halo_dataset_remove(table->set, meaning);
    table->set->column[meaning] = table->cells[position];
    table->cells[position] = NULL;
}

void halo_table_drop(halo_table *table, int position) {
    free(table->cells[position]);
    table->cells[position] = NULL;
}

void halo_table_report_rest(const halo_table *table, size_t line_number) {
    for (int k = 0; k < HALO_MOST_CELLS; k++)
        if (table->cells[k])
            halo_dataset_warn(table->set, "%s:%zu: column %d is not read", table->source->name,
                              line_number, k + 1);
}

void halo_table_check_count(const halo_table *table, const halo_line *line) {
    double promised = halo_line_first(line);
    if (promised != (double)table->run.rows)
        halo_dataset_warn(table->set, "%s:%u: the header promises %g rows, but there are %zu",
                          table->source->name, line->number, promised, table->run.rows);
}

halo_status halo_table_keep_header(halo_table *table, const halo_line *names,
                                   const halo_line *units, halo_error *err) {
    size_t size = 1, below = table->has_footer ? table->line_count - table->run.last - 1 : 0;
    size_t count = MIN(table->run.first + below, (size_t)HALO_MOST_NOTES);
    const halo_line *kept[HALO_MOST_NOTES];
    for (size_t i = 0; i < count; i++) {
        kept[i] =
            &table->lines[i < table->run.first ? i : i - table->run.first + table->run.last + 1];
        size += strlen(kept[i]->text) + 1;
    }
    char *end = table->set->header = calloc(size, 1);
    if (!end)
        return halo_fail_memory(err);
    for (size_t i = 0; i < count; i++)
        if (!kept[i]->rowlike && kept[i] != names && kept[i] != units)
            end = stpcpy(stpcpy(end, kept[i]->text), "\n");
    return HALO_OK;
}
