#include "io/array/npy_header.h"

#include <string.h>

#include "core/text.h"
#include "core/util.h"

#define MAGIC "\x93NUMPY"
#define OWN_ORDER (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>')

enum { MAGIC_BYTES = 6, ALIGNMENT = 64, LONGEST_HEADER = 1 << 20 };

/* The first entry for a dtype is the one that is written. */
static const struct {
    const char *code;
    halo_dtype type;
} codes[] = {{"f2", HALO_F16},   {"f4", HALO_F32}, {"f8", HALO_F64}, {"c8", HALO_C64},
             {"c16", HALO_C128}, {"i4", HALO_I32}, {"u4", HALO_U32}, {"i8", HALO_I64},
             {"u1", HALO_U8},    {"b1", HALO_U8},  {"i1", HALO_I8},  {"i2", HALO_I16},
             {"u2", HALO_U16},   {"u8", HALO_I64}};

/* The text is a Python dictionary. Each of these moves *at past what it takes. */

static bool take(const char **at, const char *token) {
    *at += strspn(*at, " \t\r\n");
    bool found = strncmp(*at, token, strlen(token)) == 0;
    *at += found ? strlen(token) : 0;
    return found;
}

static bool take_string(const char **at, char *out, size_t room) {
    if (!take(at, "'") && !take(at, "\""))
        return false;
    const char *end = strchr(*at, (*at)[-1]);
    if (!end)
        return false;
    halo_format(out, room, "%.*s", (int)(end - *at), *at);
    *at = end + 1;
    return true;
}

static halo_status fail_syntax(const char *at, const char *expected, halo_error *err) {
    int shown = 0;
    while (shown < 24 && at[shown] >= ' ' && at[shown] <= '~')
        shown++;
    return halo_fail(err, HALO_EINVAL, "the header is damaged at \"%.*s\"; expected %s", shown, at,
                     expected);
}

static halo_status refuse_dtype(const char *descr, char kind, halo_error *err) {
    const char *what = kind == 'O'                  ? "pickled Python objects"
                       : kind == 'S' || kind == 'U' ? "strings"
                       : kind == 'M' || kind == 'm' ? "dates or times"
                                                    : "elements that halo has no dtype for";
    return halo_fail(err, HALO_EINVAL,
                     "it holds %s ('%s'); expected bools, integers, or real or complex floats of "
                     "up to double precision",
                     what, descr);
}

static halo_status take_descr(const char **at, halo_npy_header *header, halo_error *err) {
    char descr[32];
    if (take(at, "["))
        return halo_fail(err, HALO_EINVAL,
                         "it holds a structured array; expected plain numbers, so save each field "
                         "by itself");
    if (!take_string(at, descr, sizeof descr))
        return fail_syntax(*at, "a dtype such as '<f8'", err);
    const char *code = descr + (strspn(descr, "<>|=") > 0);
    for (size_t i = 0; i < COUNT_OF(codes); i++) {
        if (strcmp(code, codes[i].code) == 0) {
            header->kind = code[0];
            header->width = strtoul(code + 1, NULL, 10);
            header->type = codes[i].type;
            header->swapped = descr[0] == (OWN_ORDER == '<' ? '>' : '<');
            return HALO_OK;
        }
    }
    return refuse_dtype(descr, code[0], err);
}

static halo_status take_order(const char **at, halo_npy_header *header, halo_error *err) {
    header->fortran = take(at, "True");
    return header->fortran || take(at, "False") ? HALO_OK : fail_syntax(*at, "True or False", err);
}

static halo_status take_shape(const char **at, halo_npy_header *header, halo_error *err) {
    halo_shape *shape = &header->shape;
    *shape = (halo_shape){0, {1}};
    if (!take(at, "("))
        return fail_syntax(*at, "a shape such as (3, 4)", err);
    for (bool more = true; !take(at, ")"); more = take(at, ",")) {
        if (!more || **at < '0' || **at > '9')
            return fail_syntax(*at, more ? "a size" : "the end of the shape", err);
        if (shape->axes == HALO_MOST_AXES)
            return halo_fail(err, HALO_ERANGE, "the shape has too many axes; expected at most %d",
                             HALO_MOST_AXES);
        char *end;
        shape->size[shape->axes++] = strtoul(*at, &end, 10); /* it saturates */
        *at = end + (*end == 'L');                           /* as Python 2 wrote it */
    }
    shape->axes = MAX(shape->axes, 1); /* one number is a list of one */
    return HALO_OK;
}

static halo_status parse(const char *at, halo_npy_header *header, halo_error *err) {
    static const struct {
        const char *key;
        halo_status (*take)(const char **at, halo_npy_header *header, halo_error *err);
    } fields[] = {{"descr", take_descr}, {"fortran_order", take_order}, {"shape", take_shape}};
    bool seen[COUNT_OF(fields)] = {false};
    if (!take(&at, "{"))
        return fail_syntax(at, "{", err);
    for (bool more = true; !take(&at, "}"); more = take(&at, ",")) {
        const char *start = at;
        char key[32];
        if (!more || !take_string(&at, key, sizeof key) || !take(&at, ":"))
            return fail_syntax(start, more ? "a key and a colon" : "a comma or }", err);
        size_t k = 0;
        while (k < COUNT_OF(fields) && strcmp(key, fields[k].key) != 0)
            k++;
        if (k == COUNT_OF(fields))
            return fail_syntax(start, "descr, fortran_order or shape", err);
        TRY(fields[k].take(&at, header, err));
        seen[k] = true;
    }
    for (size_t k = 0; k < COUNT_OF(fields); k++)
        if (!seen[k])
            return halo_fail(err, HALO_EINVAL, "the header has no %s", fields[k].key);
    at += strspn(at, " \t\r\n");
    return *at ? fail_syntax(at, "its end", err) : HALO_OK;
}

static halo_status fail_short(halo_error *err) {
    return halo_fail(err, HALO_EINVAL, "it is truncated within its header");
}

/* The magic, the version, and then the length of the text. */
static halo_status read_length(FILE *file, size_t *length, halo_error *err) {
    unsigned char start[MAGIC_BYTES + 2] = {0}, bytes[4] = {0};
    size_t got = fread(start, 1, sizeof start, file);
    if (memcmp(start, "PK", 2) == 0)
        return halo_fail(err, HALO_EINVAL,
                         "it is a zip archive, such as .npz; expected .npy, so unzip it first");
    if (memcmp(start, MAGIC, MAGIC_BYTES) != 0)
        return halo_fail(err, HALO_EINVAL, "it is %s; expected a .npy file",
                         got == 0           ? "empty"
                         : start[0] == 0x80 ? "a Python pickle"
                                            : "of another format");
    if (got < sizeof start)
        return fail_short(err);
    int major = start[MAGIC_BYTES], minor = start[MAGIC_BYTES + 1];
    if (major < 1 || major > 3 || minor != 0)
        return halo_fail(err, HALO_EINVAL, "its format version is %d.%d; expected 1.0, 2.0 or 3.0",
                         major, minor);
    if (fread(bytes, major == 1 ? 2 : 4, 1, file) != 1)
        return fail_short(err);
    *length = bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (size_t)bytes[3] << 24;
    if (*length > LONGEST_HEADER)
        return halo_fail(err, HALO_ERANGE, "its header claims %zu bytes; expected at most %d",
                         *length, LONGEST_HEADER);
    return HALO_OK;
}

halo_status halo_npy_header_read(FILE *file, halo_npy_header *header, halo_error *err) {
    size_t length;
    TRY(read_length(file, &length, err));
    char *text = calloc(length + 1, 1);
    if (!text)
        return halo_fail_memory(err);
    halo_status status =
        fread(text, 1, length, file) == length ? parse(text, header, err) : fail_short(err);
    free(text);
    return status;
}

size_t halo_npy_header_write(char out[HALO_NPY_HEADER_ROOM], halo_dtype type,
                             const halo_shape *shape) {
    enum { START = MAGIC_BYTES + 4, ROOM = HALO_NPY_HEADER_ROOM - START };
    char sizes[sizeof(halo_shape_words)] = "", *text = out + START;
    for (size_t i = 0, used = 0; i < shape->axes; i++, used = strlen(sizes))
        halo_format(sizes + used, sizeof sizes - used, "%s%zu", i ? ", " : "", shape->size[i]);
    size_t k = 0;
    while (codes[k].type != type)
        k++;
    /* The format has no field for the writer. halo knows its own files by the last two blanks. */
    halo_format(text, ROOM, "{'descr': '%c%s', 'fortran_order': False, 'shape': (%s%s),  }",
                halo_dtype_size(type) == 1 ? '|' : OWN_ORDER, codes[k].code, sizes,
                shape->axes == 1 ? "," : "");
    size_t used = strlen(text), length = round_up(START + used + 1, ALIGNMENT) - START;
    memset(text + used, ' ', length - used);
    text[length - 1] = '\n';
    const unsigned char version_and_length[] = {1, 0, length & 0xff, length >> 8};
    memcpy(out, MAGIC, MAGIC_BYTES);
    memcpy(out + MAGIC_BYTES, version_and_length, sizeof version_and_length);
    return START + length;
}
