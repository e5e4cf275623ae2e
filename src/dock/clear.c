#include "dock/clear.h"

#include <string.h>

#include "dock/tables.h"

void halo_dock_clear(halo_dock *dock) {
    for (size_t i = 0; i < dock->sum_count; i++)
        if (dock->sums[i]) /* most pages of occupancy are never written, and so take no memory */
            dock->sums[i] = 0;
    memset(dock->map, 0, voxel_count(&dock->plan));
}
