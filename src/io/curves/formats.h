/* The formats of data, each in the file of its name. The table in io/curves/load.c lists them. */
#pragma once

#include "data/dataset.h"

halo_recogniser halo_cansas_recognise, halo_sesans_recognise, halo_pdh_recognise,
    halo_isis_recognise, halo_nist_2d_recognise, halo_nxcansas_recognise;
halo_reader halo_cansas_read, halo_sesans_read, halo_pdh_read, halo_isis_read, halo_nist_2d_read,
    halo_nxcansas_read;

/* halo_nxcansas_read in another process (io/curves/apart.c). */
halo_reader halo_nxcansas_read_apart;
