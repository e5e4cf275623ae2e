/* SESANS before its format 1.0: keys with their units in brackets, and rows of the spin-echo
 * length, the wavelength and the polarisation P, each with its error. The depolarisation is ln P /
 * (λ² t). */
#include <math.h>
#include <string.h>

#include "core/text.h"
#include "data/units.h"
#include "io/curves/formats.h"
#include "io/table/table.h"

enum { XI, DXI, WAVELENGTH, DWAVELENGTH, P, DP, COLUMNS };

static bool is_names(const char *const lines[4]) {
    return halo_line_opens(lines[0], "spin echo length");
}

bool halo_early_sesans_recognise(const halo_input *source) {
    return halo_head_has(source, HALO_HEAD_SIZE, is_names);
}

/* The size of the unit in the bracket that opens text, in Å^power; or 0. */
static double unit_at(const char *text, int power) {
    char unit[32];
    halo_format(unit, sizeof unit, "%.*s", text ? (int)strcspn(text, "])") + 1 : 0,
                text ? text : "");
    return halo_unit_size(unit, power);
}

/* The value of a key such as "thickness [cm]", in Å^power; or 0. */
static double value_of(const halo_table *table, const char *key, int power) {
    const char *text = halo_table_value(table, key), *number = text + strcspn(text, "])");
    return unit_at(text, power) *
           halo_line_number(number + strspn(number, "]):=" HALO_PADDING), &number);
}

static halo_status interpret(halo_table *table, halo_error *err) {
    const char *path = table->source->name;
    size_t at = halo_table_locate(table, 0, is_names);
    TRY(halo_table_find(table, at + 1, true, err));
    const halo_line *names = &table->lines[at];
    double xi_unit = unit_at(halo_line_value(names->text, "length"), 1);
    double wave_unit = unit_at(halo_line_value(names->text, "wavelength"), 1);
    double thickness = value_of(table, "thickness", 1) / HALO_CENTIMETRE;
    double accepted = value_of(table, "z-acceptance", -1) + value_of(table, "Q_zmax", -1);
    int position[COLUMNS];
    for (int k = 0; k < COLUMNS; k++)
        position[k] = halo_table_next(table, k ? position[k - 1] + 1 : 0);
    if (!xi_unit || !wave_unit || position[DP] == HALO_MOST_CELLS)
        return halo_fail(err, HALO_EINVAL,
                         "%s:%u: expected the spin echo length [UNIT], the wavelength [UNIT] and "
                         "the polarisation, each with its error",
                         path, names->number);
    if (!thickness)
        return halo_fail(err, HALO_EINVAL,
                         "%s: there is no thickness, which the depolarisation needs; expected a "
                         "line such as \"thickness [cm] 0.2\"",
                         path);
    if (!accepted)
        halo_dataset_warn(table->set, "%s: there is no z-acceptance, so every q is accepted", path);
    for (size_t i = 0; i < table->run.rows; i++) {
        double *wavelength = &table->cells[position[WAVELENGTH]][i],
               *p = &table->cells[position[P]][i];
        double divisor = pow(*wavelength * wave_unit, 2) * thickness;
        table->cells[position[DP]][i] /= *p * divisor;
        *p = log(*p) / divisor;
        *wavelength = accepted;
    }
    halo_table_take(table, position[XI], DATA_XI);
    halo_table_take(table, position[DXI], DATA_DXI);
    halo_table_take(table, position[P], DATA_I);
    halo_table_take(table, position[DP], DATA_DI);
    if (accepted)
        halo_table_take(table, position[WAVELENGTH], DATA_Q_ACCEPT);
    table->set->unit[DATA_XI] = xi_unit;
    return halo_table_keep_header(table, names, NULL, err);
}

halo_status halo_early_sesans_read(const halo_input *source, halo_datasets *list, halo_error *err) {
    return halo_table_read(source, list, interpret, err);
}
