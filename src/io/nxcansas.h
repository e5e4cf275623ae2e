/* NXcanSAS: data sets in an HDF5 file. */
#ifndef HALO_IO_NXCANSAS_H
#define HALO_IO_NXCANSAS_H

#include "io/dataset.h"

halo_recogniser halo_nxcansas_recognise;
halo_reader halo_nxcansas_read;

#endif
