#include "sas/grid/data.h"

#include <assert.h>
#include <stdlib.h>

#include "data/pixels.h"

const halo_column halo_grid_columns[] = {[GRID_Q] = DATA_Q,
                                         [GRID_QX] = DATA_QX,
                                         [GRID_QY] = DATA_QY,
                                         [GRID_XI] = DATA_XI,
                                         [GRID_DQ] = DATA_DQ,
                                         [GRID_DQ_PERP] = DATA_DQ_PERP,
                                         [GRID_SLIT_LENGTH] = DATA_SLIT_LENGTH,
                                         [GRID_SLIT_WIDTH] = DATA_SLIT_WIDTH,
                                         [GRID_Q_ACCEPT] = DATA_Q_ACCEPT};

halo_status halo_data_on(halo_grid *grid, halo_dataset **taken, halo_data **out, halo_error *err) {
    halo_dataset *set = *taken;
    assert(set->count == grid->count && set->column[DATA_I]);
    bool zero;
    TRY(halo_values_check("I", set->column[DATA_I], set->count, false, &zero, err));
    if (set->column[DATA_DI]) {
        TRY(halo_values_check("dI", set->column[DATA_DI], set->count, true, &zero, err));
        if (zero)
            halo_dataset_remove(set, DATA_DI);
    }
    TRY(halo_pixels_check(set, err));
    if (!(*out = malloc(sizeof **out)))
        return halo_fail_memory(err);
    for (int k = 0; k < GRID_FIELDS; k++) {
        halo_dataset_remove(set, halo_grid_columns[k]);
        set->column[halo_grid_columns[k]] = grid->field[k];
    }
    free(set->lines);
    set->lines = NULL;
    **out = (halo_data){halo_grid_retain(grid), set, set->column[DATA_I], set->column[DATA_DI]};
    *taken = NULL;
    return HALO_OK;
}

halo_status halo_data_new(halo_dataset **set, const halo_grid *like, halo_data **out,
                          halo_error *err) {
    halo_list fields[GRID_FIELDS];
    for (int k = 0; k < GRID_FIELDS; k++)
        fields[k] = (halo_list){(*set)->column[halo_grid_columns[k]], (*set)->count};
    halo_grid *grid;
    TRY(halo_grid_new(fields, &grid, err));
    halo_status status = HALO_OK;
    if (like && like->sesans)
        status = halo_grid_set_q_range(grid, (halo_list){like->q_range, 2}, err);
    else if (like && halo_grid_is_sector(like))
        status = halo_grid_set_sector(grid, like->sector, err);
    if (status == HALO_OK)
        status = halo_data_on(grid, set, out, err);
    halo_grid_free(grid);
    return status;
}

void halo_data_free(halo_data *data) {
    if (!data)
        return;
    for (int k = 0; k < GRID_FIELDS; k++)
        data->set->column[halo_grid_columns[k]] = NULL;
    halo_dataset_free(data->set);
    halo_grid_free(data->grid);
    free(data);
}
