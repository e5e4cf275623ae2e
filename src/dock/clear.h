/* Starting a search's sums afresh, with its tables kept. */
#ifndef HALO_DOCK_CLEAR_H
#define HALO_DOCK_CLEAR_H

#include "dock/search.h"

void halo_dock_clear(halo_dock *dock);

#endif
