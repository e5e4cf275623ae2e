/* The image that the rows of 2D data form, if they do. */
#pragma once

#include "data/dataset.h"

/* Gives the set its column of pixels, before any row is dropped. Unless the file gives a shape,
 * finds one in which qx rises along each row of the image, and qy from row to row; or leaves the
 * set as it is. */
halo_status halo_pixels_arrange(halo_dataset *set, halo_error *err);

/* Refuses a shape that is too large, and pixels that lie outside it or are there twice. */
halo_status halo_pixels_check(const halo_dataset *set, halo_error *err);
