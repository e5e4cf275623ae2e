/* SESANS text: lines of "key value", BEGIN_DATA, a line of column names, and rows. */
#include <math.h>
#include <string.h>
#include <strings.h>

#include "core/text.h"
#include "core/util.h"
#include "data/units.h"
#include "io/curves/formats.h"
#include "io/table/table.h"

/* The wavelength stands in the column that the acceptance is then worked out in. */
static const struct {
    const char *name, *unit_key, *usual_unit;
    halo_column column;
    int power; /* of a length, in its unit */
    bool required;
} columns[] = {
    {"SpinEchoLength", "SpinEchoLength_unit", "A", DATA_XI, 1, true},
    {"SpinEchoLength_error", "SpinEchoLength_unit", "A", DATA_DXI, 1, false},
    {"Depolarisation", "Depolarisation_unit", "A-2 cm-1", DATA_I, -3, true},
    {"Depolarisation_error", "Depolarisation_unit", "A-2 cm-1", DATA_DI, -3, false},
    {"Wavelength", "Wavelength_unit", "A", DATA_Q_ACCEPT, 1, true},
};

typedef struct {
    char key[64], value[512];
    uint32_t line; /* 0 if the header has no such key */
} entry;

static bool is_names(const char *const lines[4]) {
    return halo_line_holds(lines[0], "SpinEchoLength") && halo_line_holds(lines[0], "Depolari");
}

static bool is_version(const char *const lines[4]) {
    return halo_line_opens(lines[0], "FileFormatVersion");
}

static bool opens_with_names(const char *const lines[4]) {
    return *lines[0] >= 'A' && is_names(lines);
}

bool halo_sesans_recognise(const halo_input *source) {
    return halo_head_has(source, 1, is_version) ||
           halo_head_has(source, HALO_HEAD_SIZE, opens_with_names);
}

/* Ignores case, and reads "Depolarization" as "Depolarisation". */
static bool same_name(const char *text, size_t length, const char *name) {
    for (size_t i = 0; i < length; i++)
        if (!name[i] ||
            ((text[i] | 0x20) != (name[i] | 0x20) && !(text[i] == 'z' && name[i] == 's')))
            return false;
    return name[length] == '\0';
}

static entry entry_of(const halo_line *line) {
    entry found = {.line = line->number};
    const char *key = line->text + strspn(line->text, HALO_PADDING);
    const char *after = key + strcspn(key, HALO_PADDING ":=");
    const char *value = after + strspn(after, HALO_PADDING ":="), *end = value + strlen(value);
    while (end > value && strchr(HALO_PADDING, end[-1]))
        end--;
    halo_format(found.key, sizeof found.key, "%.*s", (int)(after - key), key);
    halo_format(found.value, sizeof found.value, "%.*s", (int)(end - value), value);
    return found;
}

static entry look_up(const halo_table *table, const char *key) {
    for (size_t i = 0; i < MIN(table->run.first, (size_t)HALO_MOST_NOTES); i++) {
        const char *text = table->lines[i].text + strspn(table->lines[i].text, HALO_PADDING);
        if (same_name(text, strcspn(text, HALO_PADDING ":="), key))
            return entry_of(&table->lines[i]);
    }
    return (entry){0};
}

/* Takes column k of the list above, in the unit beside its name or else in that of the header. */
static halo_status take(halo_table *table, const halo_heading *heading, size_t k, halo_error *err) {
    const char *path = table->source->name, *label = NULL;
    int position = 0;
    for (; position < HALO_MOST_CELLS; position++) {
        label = heading->labels[position].text;
        if (table->cells[position] && same_name(label, strcspn(label, " (["), columns[k].name))
            break;
    }
    if (position == HALO_MOST_CELLS)
        return columns[k].required
                   ? halo_fail(err, HALO_EINVAL, "%s:%u: no column of numbers is named %s", path,
                               heading->line->number, columns[k].name)
                   : HALO_OK;
    entry stated = look_up(table, columns[k].unit_key);
    const char *beside = strpbrk(label, "(["), *unit = beside ? beside : stated.value;
    if (!*unit && columns[k].required)
        halo_dataset_warn(table->set, "%s: there is no %s; it is taken to be %s", path,
                          columns[k].unit_key, columns[k].usual_unit);
    double usual = halo_unit_size(columns[k].usual_unit, columns[k].power);
    double size = *unit ? halo_unit_size(unit, columns[k].power) : usual;
    if (size == 0)
        return halo_fail(err, HALO_EINVAL,
                         "%s:%u: the unit of %s is \"%.60s\"; expected one like %s", path,
                         beside ? heading->line->number : stated.line, columns[k].name, unit,
                         columns[k].usual_unit);
    for (size_t i = 0; i < table->run.rows; i++)
        table->cells[position][i] *= size / usual;
    halo_table_take(table, position, columns[k].column);
    return HALO_OK;
}

/* Turns each row's wavelength into the largest q that reaches the detector. */
static halo_status find_acceptance(halo_table *table, halo_error *err) {
    const char *path = table->source->name;
    entry angle = look_up(table, "Theta_zmax"), unit = look_up(table, "Theta_zmax_unit");
    if (!*angle.value) {
        halo_dataset_warn(table->set, "%s: there is no Theta_zmax, so every q is accepted", path);
        halo_dataset_remove(table->set, DATA_Q_ACCEPT);
        return HALO_OK;
    }
    double theta;
    uint8_t marks = 0;
    halo_number_read(angle.value, strlen(angle.value), false, &theta, &marks);
    if (!(theta > 0))
        return halo_fail(err, HALO_EINVAL, "%s:%u: Theta_zmax is \"%.60s\"; expected a number > 0",
                         path, angle.line, angle.value);
    if (!*unit.value)
        halo_dataset_warn(table->set, "%s: there is no Theta_zmax_unit; it is taken to be radians",
                          path);
    else if ((theta *= halo_unit_angle(unit.value)) == 0)
        return halo_fail(err, HALO_EINVAL,
                         "%s:%u: Theta_zmax_unit is \"%.60s\"; expected radians, mrad or degrees",
                         path, unit.line, unit.value);
    double *column = table->set->column[DATA_Q_ACCEPT];
    for (size_t i = 0; i < table->run.rows; i++) {
        if (column[i] <= 0)
            return halo_fail(err, HALO_EINVAL, "%s:%u: Wavelength is %g; expected > 0", path,
                             table->set->lines[i], column[i]);
        column[i] = 2 * M_PI * sin(MIN(theta, M_PI_2)) / column[i];
    }
    return HALO_OK;
}

/* Each key is noted with its unit, unless its value only fills a place that the format requires. */
static halo_status keep_notes(halo_table *table, size_t count, halo_error *err) {
    for (size_t i = 0; i < MIN(count, (size_t)HALO_MOST_NOTES); i++) {
        entry item = entry_of(&table->lines[i]);
        if (table->lines[i].comment || strcasestr(item.key, "_unit") ||
            strcmp(item.value, "unknown") == 0 || strcmp(item.value, "nan") == 0)
            continue;
        char unit_key[sizeof item.key + 8];
        halo_format(unit_key, sizeof unit_key, "%s_unit", item.key);
        const char *key = strcasecmp(item.key, "DataFileTitle") == 0 ? "title" : item.key;
        entry unit = look_up(table, unit_key);
        TRY(halo_dataset_note(table->set, key, item.value, unit.value, err));
    }
    return HALO_OK;
}

static halo_status interpret(halo_table *table, halo_error *err) {
    const char *path = table->source->name;
    size_t names = halo_table_locate(table, 0, is_names);
    if (names == table->line_count)
        return halo_fail(err, HALO_EINVAL,
                         "%s: no line names the columns of this SESANS file; expected "
                         "SpinEchoLength, Depolarisation and Wavelength after BEGIN_DATA",
                         path);
    TRY(halo_table_find(table, names + 1, true, err));
    halo_heading heading;
    if (!halo_heading_fit(&table->lines[names], table->run.used, &heading)) {
        bool commas = table->lines[table->run.first].separator == ',' && !table->run.marks;
        return halo_fail(err, HALO_EINVAL, "%s:%u: the names do not match the %d columns; %s", path,
                         table->lines[names].number, halo_bits(table->run.used),
                         commas ? "commas seem to mark both decimals and columns"
                                : "expected one name for each");
    }
    for (size_t k = 0; k < COUNT_OF(columns); k++)
        TRY(take(table, &heading, k, err));
    TRY(find_acceptance(table, err));
    return keep_notes(table, names, err);
}

halo_status halo_sesans_read(const halo_input *source, halo_datasets *list, halo_error *err) {
    return halo_table_read(source, list, interpret, err);
}
