#include "sas/atoms/readout.h"

#include "core/util.h"
#include "numeric/panel.h"
#include "numeric/product.h"
#include "sas/grid/resolution.h"

static void part_from_flat(const halo_readout *r, const double *dI, double *row) {
    for (size_t i = 0; i < r->count; i++)
        row[i] /= dI[i];
    row[r->count] = halo_dot(row, r->flat, r->count);
    for (size_t i = 0; i < r->count; i++)
        row[i] -= row[r->count] * r->flat[i];
}

static halo_status fill(halo_readout *r, const halo_data *data, const halo_map *map, double extent,
                        double error, halo_error *err) {
    halo_list bare = map->rows ? (halo_list){map->nodes.values, map->nodes.count}
                               : (halo_list){data->grid->field[GRID_Q], data->grid->count};
    double q_max = 1 / extent, squares = 0;
    for (size_t i = 0; i < bare.count; i++)
        q_max = MAX(q_max, bare.values[i]);
    *r = (halo_readout){
        halo_series_of(q_max, extent, error), data->grid->count, NULL, NULL, NULL, 0};
    size_t nodes = r->series.count, row = r->count + 1;
    if ((double)nodes * (double)MAX(row, nodes) > 1 << 27)
        return halo_fail(err, HALO_ERANGE,
                         "%zu points to q = %.3g are too many for structures of %.0f Ang; expected "
                         "a lower qmax, or the data rebinned",
                         r->count, q_max, extent);
    if (!(r->matrix = calloc((nodes + 2) * row + 3 * nodes + bare.count, sizeof(double))))
        return halo_fail_memory(err);
    r->measured = r->matrix + nodes * row;
    r->flat = r->measured + row;
    double *unit = r->flat + row, *values = unit + 3 * nodes;
    halo_series_place(&r->series, unit + nodes);
    for (size_t i = 0; i < r->count; i++)
        squares += 1 / (data->dI[i] * data->dI[i]);
    r->unit = 1 / sqrt(squares);
    for (size_t i = 0; i < r->count; i++) {
        r->flat[i] = r->unit / data->dI[i];
        r->measured[i] = data->I[i];
    }
    part_from_flat(r, data->dI, r->measured);
    for (size_t n = 0; n < nodes; n++) {
        unit[n] = 1;
        halo_series_read(&r->series, unit, bare.values, bare.count, values);
        unit[n] = 0;
        for (size_t i = 0; i < r->count; i++)
            r->matrix[n * row + i] =
                map->rows
                    ? halo_dot(values + map->rows[3 * i],
                               map->weights.values + map->rows[3 * i + 2], map->rows[3 * i + 1])
                    : values[i];
        part_from_flat(r, data->dI, r->matrix + n * row);
    }
    return HALO_OK;
}

halo_status halo_readout_init(halo_readout *out, const halo_data *data, double extent, double error,
                              const halo_task *task, halo_error *err) {
    *out = (halo_readout){0};
    if (data->grid->planar || data->grid->sesans || !data->dI)
        return halo_fail(err, HALO_EINVAL,
                         "the data are a pattern, a sector or SESANS; expected a curve of I(q)");
    halo_map map = {.task.cancel = task->cancel};
    halo_fineness fineness = {.extent = exp2(ceil(log2(extent))), .tolerance = 1e-6};
    halo_status status =
        data->grid->smeared ? halo_resolution_1d(data->grid, &fineness, &map, err) : HALO_OK;
    if (status == HALO_OK)
        status = fill(out, data, &map, extent, error, err);
    free(map.rows);
    free(map.nodes.values);
    free(map.weights.values);
    return status;
}

void halo_readout_apply(const halo_readout *r, const double *curves, size_t count, double *rows) {
    halo_multiply((halo_product){count, r->series.count, r->count + 1, curves, r->series.count,
                                 r->matrix, r->count + 1, rows, r->count + 1, false});
}
