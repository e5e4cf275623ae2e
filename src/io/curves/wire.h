/* A file and its data sets, on their way between halo and the process that reads HDF5. Each
 * function either sends or receives, so that the two ends cannot disagree. */
#pragma once

#include "data/dataset.h"

typedef enum halo_direction { HALO_SEND, HALO_RECEIVE } halo_direction;

/* Both fail with HALO_EIO if the other end of the socket has gone. What receives must start zeroed,
 * and the caller frees its contents, also after a failure. */
halo_status halo_wire_source(int socket, halo_direction direction, halo_input *source);

/* A reader's outcome: its error, whose status may be HALO_OK, and the sets. Those that are sent
 * lose their columns. */
halo_status halo_wire_outcome(int socket, halo_direction direction, halo_error *outcome,
                              halo_datasets *list);
