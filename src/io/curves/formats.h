/* The formats of data, each in the file of its name unless it says otherwise. The table in
 * io/curves/load.c lists them. */
#pragma once

#include "data/dataset.h"

#define HALO_FORMAT(name)                                                                          \
    halo_recogniser halo_##name##_recognise;                                                       \
    halo_reader halo_##name##_read

HALO_FORMAT(atsas);
HALO_FORMAT(atsas_fit); /* atsas.c */
HALO_FORMAT(gnom);      /* atsas.c */
HALO_FORMAT(cansas);
HALO_FORMAT(esrf);  /* beamlines.c */
HALO_FORMAT(pyfai); /* beamlines.c */
HALO_FORMAT(fit2d); /* beamlines.c */
HALO_FORMAT(ornl);  /* beamlines.c */
HALO_FORMAT(isis);
HALO_FORMAT(isis_2d);
HALO_FORMAT(nist_2d);
HALO_FORMAT(nxcansas);
HALO_FORMAT(pdh);
HALO_FORMAT(raw);
HALO_FORMAT(rigaku); /* scans.c */
HALO_FORMAT(bruker); /* scans.c */
HALO_FORMAT(sasview);
HALO_FORMAT(sesans);
HALO_FORMAT(early_sesans);

/* halo_nxcansas_read in another process (io/curves/apart.c). */
halo_reader halo_nxcansas_read_apart;
