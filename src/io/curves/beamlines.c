/* What beamlines and their programs write after integrating: ESRF, pyFAI, FIT2D and ORNL's
 * patterns. Each has one line that names its columns. */
#include <fnmatch.h>
#include <string.h>

#include "core/text.h"
#include "core/util.h"
#include "io/curves/formats.h"
#include "io/table/columns.h"

static const char *past_hash(const char *line) { return line + strspn(line, "#" HALO_PADDING); }

/* ESRF: "# L q*nm I_NAME stddev", anywhere among the comments. */
static bool is_esrf(const char *const lines[4]) { return halo_line_opens(lines[0], "# L q*"); }

bool halo_esrf_recognise(const halo_input *source) {
    return halo_head_has(source, HALO_HEAD_SIZE, is_esrf);
}

static halo_status read_esrf(halo_table *table, halo_error *err) {
    size_t at = halo_table_locate(table, 0, is_esrf);
    TRY(halo_table_find(table, at, false, err));
    halo_line *names = &table->lines[at];
    names->text = past_hash(past_hash(names->text) + 1);
    char axis[64];
    halo_format(axis, sizeof axis, "%.*s", (int)strcspn(names->text, HALO_PADDING), names->text);
    TRY(halo_columns_take(table, names, NULL, 3, err));
    if (table->set->chosen)
        return HALO_OK;
    halo_table_report_rest(table, names->number);
    return halo_columns_axis(table, axis, names->number, err); /* NAME may have blanks */
}

halo_status halo_esrf_read(const halo_input *source, halo_datasets *list, halo_error *err) {
    return halo_table_read(source, list, read_esrf, err);
}

/* pyFAI: the last comment opens with a quantity and its unit, or with an unfilled template. Returns
 * 1 for q or 2θ, -1 for any other, and 0 if it is no such line. */
static int pyfai_axis(const char *line) {
    static const char *const patterns[] = {"q_*^-1", "2th_*",     "{str(*",
                                           "r_*m",   "d_[Anm]*",  "d[*]*_*",
                                           "chi_*",  "log*_None", "q[xyio]*_*^-1"};
    char name[32];
    halo_format(name, sizeof name, "%.*s", (int)strcspn(past_hash(line), HALO_PADDING "\r\n"),
                past_hash(line));
    for (size_t k = 0; line[strspn(line, HALO_PADDING)] == '#' && k < COUNT_OF(patterns); k++)
        if (fnmatch(patterns[k], name, 0) == 0)
            return k < 2 ? 1 : -1;
    return 0;
}

static bool is_pyfai(const char *const lines[4]) {
    return *lines[1] != '#' && pyfai_axis(lines[0]) && !halo_line_holds(lines[0], "qy_");
}

bool halo_pyfai_recognise(const halo_input *source) {
    return halo_head_has(source, HALO_HEAD_SIZE, is_pyfai);
}

static halo_status read_pyfai(halo_table *table, halo_error *err) {
    const halo_reading *options = &table->source->options;
    size_t at = halo_table_locate(table, 0, is_pyfai);
    TRY(halo_table_find(table, at, true, err));
    const halo_line *names = &table->lines[at];
    bool known = pyfai_axis(names->text) > 0, unnamed = *past_hash(names->text) == '{';
    if (!known && !(options->q_unit || options->two_theta || (unnamed && options->wavelength)))
        return halo_fail(err, HALO_EINVAL,
                         "%s:%u: pyFAI's first column, \"%.24s\", is not said to be q or 2 theta; "
                         "if it is, expected the "
                         "option q_unit (--q-unit), or for degrees columns with two_theta",
                         table->source->name, names->number, past_hash(names->text));
    return halo_columns_take(table, known ? names : NULL, NULL, 3, err);
}

halo_status halo_pyfai_read(const halo_input *source, halo_datasets *list, halo_error *err) {
    return halo_table_read(source, list, read_pyfai, err);
}

/* FIT2D: a title, which may be blank; the names of x and y; and the count of rows. */
static bool is_fit2d(const char *const lines[4]) {
    bool x = halo_line_opens(lines[0], "2-Th") || halo_line_opens(lines[0], "2 Th") ||
             halo_line_opens(lines[0], "Q (") || halo_line_opens(lines[0], "q_") ||
             halo_line_opens(lines[0], "Radial") || halo_line_opens(lines[0], "Azimuth") ||
             halo_line_opens(lines[0], "D-Spac");
    return x && halo_line_opens(lines[1], "I") && halo_line_integers(lines[2]) == 1;
}

bool halo_fit2d_recognise(const halo_input *source) { return halo_head_has(source, 2, is_fit2d); }

static halo_status read_fit2d(halo_table *table, halo_error *err) {
    size_t at = halo_table_locate(table, 0, is_fit2d);
    TRY(halo_table_find(table, at + 3, true, err));
    halo_table_check_count(table, &table->lines[at + 2]);
    char axis[96];
    halo_line_tidy(table->lines[at].text, axis, sizeof axis);
    table->lines[at].text = table->lines[at + 1].text = ""; /* they are no title */
    TRY(halo_columns_take(table, NULL, NULL, 3, err));
    table->set->angle = 0; /* the label says, whatever the option wavelength implied */
    return halo_columns_axis(table, axis, table->lines[at].number, err);
}

halo_status halo_fit2d_read(const halo_input *source, halo_datasets *list, halo_error *err) {
    return halo_table_read(source, list, read_fit2d, err);
}

/* ORNL: four or six names, and "ASCII data". The widths are along x and y. */
static bool is_ornl(const char *const lines[4]) {
    return halo_line_opens(lines[0], "# Qx (") && halo_line_opens(lines[1], "ASCII data");
}

bool halo_ornl_recognise(const halo_input *source) { return halo_head_has(source, 4, is_ornl); }

static halo_status read_ornl(halo_table *table, halo_error *err) {
    static const halo_column order[] = {DATA_QX, DATA_QY, DATA_I, DATA_DI, DATA_DQ, DATA_DQ_PERP};
    size_t at = halo_table_locate(table, 0, is_ornl);
    TRY(halo_table_find(table, at + 2, true, err));
    char names[256];
    halo_line_tidy(table->lines[at].text, names, sizeof names);
    table->lines[at].text = names;
    table->lines[at + 1].text = "";
    TRY(halo_columns_take(table, &table->lines[at], order, halo_bits(table->run.used) < 6 ? 4 : 6,
                          err));
    if (table->set->chosen)
        return HALO_OK;
    halo_table_report_rest(table, table->lines[at].number);
    halo_dataset_turn_widths(table->set);
    return HALO_OK;
}

halo_status halo_ornl_read(const halo_input *source, halo_datasets *list, halo_error *err) {
    return halo_table_read(source, list, read_ornl, err);
}
