#include "dock/clear.h"

#include <string.h>

#include "dock/tables.h"

void halo_dock_clear(halo_dock *dock) {
    memset(dock->sums, 0, dock->sum_count * sizeof *dock->sums);
    memset(dock->map, 0, voxel_count(&dock->plan));
}
