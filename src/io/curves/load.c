/* docs/formats.md lists the steps that add a format. */
#include "io/curves/load.h"

#include <string.h>
#include <zlib.h>

#include "core/file.h"
#include "core/text.h"
#include "core/util.h"
#include "data/clean.h"
#include "io/curves/formats.h"
#include "io/table/columns.h"

/* The first format that recognises a file reads it. The last takes any. */
static const struct {
    const char *name;
    halo_recogniser *recognise;
    halo_reader *read;
} formats[] = {
    {"NXcanSAS", halo_nxcansas_recognise, halo_nxcansas_read_apart},
    {"canSAS XML", halo_cansas_recognise, halo_cansas_read},
    {"SasView JSON", halo_sasview_recognise, halo_sasview_read},
    {"SESANS", halo_sesans_recognise, halo_sesans_read},
    {"early SESANS", halo_early_sesans_recognise, halo_early_sesans_read},
    {"Anton Paar PDH", halo_pdh_recognise, halo_pdh_read},
    {"ORNL 2D", halo_ornl_recognise, halo_ornl_read},
    {"NIST 2D", halo_nist_2d_recognise, halo_nist_2d_read},
    {"ISIS text", halo_isis_recognise, halo_isis_read},
    {"ISIS 2D", halo_isis_2d_recognise, halo_isis_2d_read},
    {"Rigaku", halo_rigaku_recognise, halo_rigaku_read},
    {"Bruker UXD", halo_bruker_recognise, halo_bruker_read},
    {"GNOM", halo_gnom_recognise, halo_gnom_read},
    {"BioXTAS RAW", halo_raw_recognise, halo_raw_read},
    {"ESRF", halo_esrf_recognise, halo_esrf_read},
    {"pyFAI", halo_pyfai_recognise, halo_pyfai_read},
    {"FIT2D", halo_fit2d_recognise, halo_fit2d_read},
    {"an ATSAS fit", halo_atsas_fit_recognise, halo_atsas_fit_read},
    {"ATSAS", halo_atsas_recognise, halo_atsas_read},
    {"columns", NULL, halo_columns_read},
};

/* A set that the policy refuses keeps the reason, unless all are refused. */
static halo_status apply_policy(const halo_input *source, halo_datasets *list, halo_error *err) {
    size_t refused = 0;
    for (size_t i = 0; i < list->count; i++) {
        char name[1024];
        halo_error own;
        if (list->set[i]->fault) { /* the reader's */
            refused++;
            continue;
        }
        halo_format(name, sizeof name, list->count > 1 ? "%s#%zu" : "%s", source->name, i + 1);
        halo_status status = halo_dataset_clean(list->set[i], name, &source->options, &own);
        if (status == HALO_OK)
            continue;
        if (status == HALO_ENOMEM || !(list->set[i]->fault = strdup(own.message)))
            return halo_fail_memory(err);
        refused++;
    }
    if (list->count == 0)
        return halo_fail(err, HALO_EINVAL, "%s: the file is %s, but holds no data set",
                         source->name, list->format);
    return refused < list->count ? HALO_OK : halo_fail(err, HALO_EINVAL, "%s", list->set[0]->fault);
}

static halo_status read_sets(halo_input *source, halo_datasets *list, halo_error *err) {
    list->checksum = (uint32_t)crc32_z(0, (const Bytef *)source->bytes, source->size);
    size_t k = 0;
    while (formats[k].recognise && !formats[k].recognise(source))
        k++;
    list->format = formats[k].name;
    TRY(formats[k].read(source, list, err));
    return apply_policy(source, list, err);
}

halo_status halo_load_source(halo_input source, halo_datasets **out, halo_error *err) {
    halo_datasets *list = calloc(1, sizeof *list);
    halo_status status = list ? read_sets(&source, list, err) : halo_fail_memory(err);
    if (status == HALO_OK)
        *out = list;
    else
        halo_datasets_free(list);
    return status;
}

halo_status halo_load(const char *path, const halo_reading *options, halo_datasets **out,
                      halo_error *err) {
    halo_input source = {.name = path, .options = options ? *options : (halo_reading){0}};
    TRY(halo_file_read(path, HALO_LARGEST_DATA_FILE, &source.bytes, &source.size, err));
    halo_status status = halo_load_source(source, out, err);
    free(source.bytes);
    return status;
}
