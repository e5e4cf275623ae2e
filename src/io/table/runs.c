#include "io/table/runs.h"

enum { MOST_BRIDGED = 3 }; /* damaged rows in succession that do not end a run */

bool halo_run_takes(const halo_line *first, const halo_line *line) {
    if (!halo_line_is_row(line) || line->words != first->words)
        return false;
    if (first->marks & MARK_COMMA && line->separator == ',' && first->separator != ',')
        return false; /* one number with a decimal comma */
    return line->width == first->width || halo_bits(line->numbers) == halo_bits(first->numbers);
}

/* Across damaged rows, a run goes on only if its first column does, in the same direction. */
static bool resumes(const halo_line *lines, const halo_run *run, size_t next) {
    double first = halo_line_first(&lines[run->first]), last = halo_line_first(&lines[run->last]);
    double step = halo_line_first(&lines[next]) - last;
    return last > 0 && (first > last ? step <= 0 : step >= 0);
}

/* Rows that fill as many cells differ only in their padding, unless they are equally wide and end
 * in different cells, as those of a spreadsheet with gaps do. */
static bool is_as_full(const halo_line *first, const halo_line *line) {
    return line->numbers == first->numbers ||
           (halo_bits(line->numbers) == halo_bits(first->numbers) &&
            (line->width != first->width ||
             __builtin_clzll(line->numbers) == __builtin_clzll(first->numbers)));
}

static halo_run run_from(const halo_line *lines, size_t count, size_t first, bool marked) {
    halo_run run = {.first = first, .last = first, .even = true, .marked = marked};
    for (size_t i = first, damaged = 0; i < count; i++) {
        const halo_line *line = &lines[i];
        if (line->comment)
            continue;
        if (!halo_run_takes(&lines[first], line)) {
            if (!line->rowlike || ++damaged > MOST_BRIDGED)
                break;
            continue;
        }
        if (damaged && !marked && !resumes(lines, &run, i))
            break;
        damaged = 0;
        run.last = i;
        run.rows++;
        run.used |= line->numbers | line->words;
        run.even &= is_as_full(&lines[first], line);
        run.marks |= line->marks;
    }
    return run;
}

/* A file's only row, or rows with a column of words, are data only where the format or a heading
 * says which column is which. */
static bool is_data(const halo_line *lines, size_t count, const halo_run *run) {
    if (run->rows == 1 && (run->last + 1 < count || (run->first && lines[run->first - 1].rowlike)))
        return false;
    if (run->marked || (run->rows > 1 && !lines[run->first].words))
        return true;
    halo_heading heading;
    halo_heading_find(lines, run->first, run->used, &heading);
    return heading.aligned;
}

/* A line that only gives the number of rows loses nothing. */
static bool is_count(const halo_line *line, const halo_run *run) {
    return !line->words && halo_bits(line->numbers) == 1 &&
           halo_line_first(line) == (double)run->rows;
}

static void report_rest(const char *path, const halo_line *lines, size_t count,
                        const halo_run *data, halo_dataset *set) {
    const halo_line *first = &lines[data->first];
    size_t from = data->first, to = data->last;
    while (from > 0 && (lines[from - 1].rowlike || lines[from - 1].comment))
        from--;
    while (to + 1 < count && (lines[to + 1].rowlike || lines[to + 1].comment))
        to++;
    for (size_t i = 0; i < count; i++) {
        const halo_line *line = &lines[i];
        bool inside = i >= data->first && i <= data->last;
        if (line->comment || (inside && halo_run_takes(first, line)))
            continue;
        halo_run run =
            inside || !halo_line_is_row(line) || line->words != first->words
                ? (halo_run){0}
                : run_from(lines, i < data->first ? data->first : count, i, data->marked);
        if (run.rows >= 2) {
            halo_dataset_warn(set,
                              "%s:%u: a second run of %zu rows, to line %u, is not read; the data "
                              "are the longest run, lines %u to %u",
                              path, line->number, run.rows, lines[run.last].number, first->number,
                              lines[data->last].number);
            i = run.last;
        } else if (halo_run_takes(first, line)) {
            halo_dataset_warn(
                set, "%s:%u: the row \"%.60s\" is not read, since it stands apart from the data",
                path, line->number, line->text);
        } else if (i >= from && i <= to && !is_count(line, data)) {
            halo_dataset_warn(set, "%s:%u: \"%.60s\" is not read; expected a row of %d numbers",
                              path, line->number, line->text, halo_bits(first->numbers));
            set->dropped += inside;
        }
    }
}

static halo_status fail_no_run(const char *path, const halo_line *lines, size_t count,
                               halo_error *err) {
    const char *expected = "expected at least two rows of the same columns, such as q I [dI [dq]]";
    for (size_t i = 0; i < count; i++)
        if (lines[i].rowlike || halo_line_is_row(&lines[i]))
            return halo_fail(err, HALO_EINVAL, "%s:%u: \"%.60s\" opens no run of numbers; %s", path,
                             lines[i].number, lines[i].text, expected);
    return halo_fail(err, HALO_EINVAL, "%s: the file has no rows of numbers; %s", path, expected);
}

halo_status halo_run_find(const char *path, const halo_line *lines, size_t count, bool marked,
                          halo_run *out, halo_dataset *set, halo_error *err) {
    *out = (halo_run){0};
    for (size_t i = 0; i < count; i++) {
        if (!halo_line_is_row(&lines[i]))
            continue;
        halo_run run = run_from(lines, count, i, marked);
        if (run.rows > out->rows && is_data(lines, count, &run))
            *out = run;
        if (run.rows > MOST_BRIDGED) /* a shorter one may have bridged the start of a longer */
            i = run.last;
    }
    if (out->rows == 0)
        return fail_no_run(path, lines, count, err);
    report_rest(path, lines, count, out, set);
    return HALO_OK;
}
