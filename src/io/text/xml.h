/* XML by expat, as a walk over its elements. */
#pragma once

#include <stdio.h>

#include "data/dataset.h"

enum { HALO_XML_DEEPEST = 100 };

/* Text that is too long is cut short, and what is absent is empty. */
typedef struct halo_xml_element {
    const struct halo_xml_element *parent; /* never NULL: above the root is one with no name */
    char name[64];                         /* without its prefix */
    char label[128];                       /* the attribute "name" or "key" */
    char unit[64], timestamp[64];          /* attributes */
    const char *text; /* of an element with no children; each stretch of white space is one blank */
    uint32_t line;
} halo_xml_element;

typedef halo_status halo_xml_visitor(void *context, const halo_xml_element *element,
                                     halo_error *err);

/* Writes a record for each element: the names of its parent and itself, and of
 * each attribute with its value, all ended by NUL; then one NUL more. Rows of data are left out. */
halo_status halo_xml_outline(const halo_input *source, FILE *out, halo_error *err);

/* Calls visit at the end of each element. What programs leave unescaped in free text is taken as
 * text: a bare & or <. XML that is still not well formed fails with HALO_EINVAL. */
halo_status halo_xml_walk(const halo_input *source, halo_xml_visitor *visit, void *context,
                          halo_error *err);
