/* JSON, by Jansson. */
#pragma once

#include <jansson.h>

#include "core/error.h"

/* Every number is a real. The caller owns *out (json_decref). */
halo_status halo_json_parse(const char *text, const char *name, json_t **out, halo_error *err);

/* Python writes NaN and Infinity, which are no JSON. This makes an empty list of each. */
void halo_json_from_python(char *text);
