/* Reading a model's expression: a sum of products of components, each NAME or FORM@STRUCTURE. */
#pragma once

#include "sas/model/model.h"

/* Gives a zeroed model its expression, its members, and its components with their names. */
halo_status halo_expression_read(halo_model *model, const halo_model_recipe *recipe,
                                 halo_error *err);
