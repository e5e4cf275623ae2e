#include "io/text/xml.h"

#include <expat.h>
#pragma GCC diagnostic ignored "-Wdeprecated-declarations" /* older ones lack the successors */
#include <string.h>

#include "core/text.h"
#include "core/util.h"

enum { MOST_REPAIRS = 1000 };

typedef struct {
    const char *name;
    XML_Parser parser;
    halo_xml_visitor *visit;
    void *context;
    halo_status status;
    halo_error *err;
    halo_xml_element open[HALO_XML_DEEPEST + 1]; /* open[0] stands above the root */
    size_t depth, lines_skipped, used;
    bool leaf;
    char text[1024];
    FILE *outline;
} walk;

/* Text is read as bytes, like that of any other format, whatever the declaration says: files that
 * were saved again keep a stale one. Expat knows each byte from 0x80 on as a rare letter from this
 * one on, whose UTF-8 is E9 AA 80 to E9 AB BF. */
enum { STAND_IN = 0x9A80 };

static int map_bytes(void *user, const char *name, XML_Encoding *encoding) {
    (void)user, (void)name;
    for (int byte = 0; byte < 256; byte++)
        encoding->map[byte] = byte < 0x80 ? byte : STAND_IN + byte - 0x80;
    return XML_STATUS_OK;
}

/* The byte of the file that stands at *at in expat's text. Moves on. */
static char next_byte(const char **at) {
    const unsigned char *text = (const unsigned char *)(*at)++;
    if (text[0] != 0xE9 || (text[1] & 0xFE) != 0xAA)
        return (char)text[0];
    *at += 2;
    return (char)(text[2] | (text[1] & 1) << 6);
}

static void copy(char *to, size_t size, const char *from) {
    for (; *from && size > 1; size--)
        *to++ = next_byte(&from);
    *to = '\0';
}

static uint32_t line_of(const walk *w) {
    return (uint32_t)(XML_GetCurrentLineNumber(w->parser) + w->lines_skipped);
}

static void outline(FILE *out, const halo_xml_element *element, const char **attributes) {
    fprintf(out, "%s%c%s%c", element->parent->name, 0, element->name, 0);
    for (char text[1024]; *attributes; attributes++) {
        copy(text, sizeof text, *attributes);
        fprintf(out, "%s%c", text, 0);
    }
    fputc(0, out);
}

static void start(void *data, const char *name, const char **attributes) {
    walk *w = data;
    w->used = 0;
    w->leaf = true;
    if (++w->depth > HALO_XML_DEEPEST) {
        w->status = halo_fail(w->err, HALO_ERANGE,
                              "%s:%u: the XML is nested deeper than the limit of %d elements",
                              w->name, line_of(w), HALO_XML_DEEPEST);
        XML_StopParser(w->parser, XML_FALSE);
        return;
    }
    halo_xml_element *element = &w->open[w->depth];
    *element = (halo_xml_element){.parent = element - 1, .line = line_of(w)};
    const char *colon = strrchr(name, ':');
    copy(element->name, sizeof element->name, colon ? colon + 1 : name);
    if (w->outline && strcmp(element->name, "Idata") != 0 &&
        strcmp(element->parent->name, "Idata") != 0)
        outline(w->outline, element, attributes);
    for (; *attributes; attributes += 2) {
        if (strcmp(*attributes, "unit") == 0 || strcmp(*attributes, "units") == 0)
            copy(element->unit, sizeof element->unit, attributes[1]);
        else if (strcmp(*attributes, "name") == 0 || strcmp(*attributes, "key") == 0)
            copy(element->label, sizeof element->label, attributes[1]);
        else if (strcmp(*attributes, "timestamp") == 0)
            copy(element->timestamp, sizeof element->timestamp, attributes[1]);
    }
}

static void characters(void *data, const char *text, int length) {
    walk *w = data;
    for (const char *end = text + length; w->leaf && text < end && w->used + 1 < sizeof w->text;) {
        char byte = next_byte(&text);
        if ((unsigned char)byte > ' ')
            w->text[w->used++] = byte;
        else if (w->used && w->text[w->used - 1] != ' ')
            w->text[w->used++] = ' ';
    }
}

static void end(void *data, const char *name) {
    (void)name;
    walk *w = data;
    w->text[w->used - (w->used && w->text[w->used - 1] == ' ')] = '\0';
    if (w->status == HALO_OK && w->visit) {
        w->open[w->depth].text = w->text;
        if ((w->status = w->visit(w->context, &w->open[w->depth], w->err)) != HALO_OK)
            XML_StopParser(w->parser, XML_FALSE);
    }
    w->depth--;
    w->used = 0;
    w->leaf = false;
}

/* The length of the character, entity or CDATA section at that position; 0 if XML forbids it. */
static size_t legal_length(const char *at) {
    static const char *const entities[] = {"&#", "&amp;", "&lt;", "&gt;", "&quot;", "&apos;"};
    unsigned char c = (unsigned char)*at;
    if (c >= ' ' && c != '&' && c != '<')
        return 1;
    if (c == '&') {
        for (size_t k = 0; k < COUNT_OF(entities); k++)
            if (strncmp(at, entities[k], strlen(entities[k])) == 0)
                return 1;
        return 0;
    }
    if (c == '<' && at[1] == '!' && at[2] == '[') {
        const char *close = strstr(at, "]]>");
        return close ? (size_t)(close - at) : strlen(at);
    }
    if (c == '<')
        return at[1] == '/' || at[1] == '!' || at[1] == '?' || (unsigned char)at[1] >= 'A';
    return c == '\n' || c == '\r' || c == '\t';
}

/* Gives expat the bytes, with a character reference in place of each that is not legal. */
static bool feed(XML_Parser parser, const char *from, const char *to) {
    const char *at = from;
    for (int repairs = 0; at < to && repairs < MOST_REPAIRS;) {
        size_t length = legal_length(at);
        if (length == 0) {
            char reference[8] = "";
            if ((unsigned char)*at >= ' ')
                halo_format(reference, sizeof reference, "&#%d;", (unsigned char)*at);
            if (!XML_Parse(parser, from, (int)(at - from), XML_FALSE) ||
                !XML_Parse(parser, reference, (int)strlen(reference), XML_FALSE))
                return false;
            from = at + 1;
            repairs++;
        }
        at += MAX(length, 1);
    }
    return XML_Parse(parser, from, (int)(to - from), XML_TRUE);
}

static halo_status parse(const halo_input *source, halo_xml_visitor *visit, void *context,
                         FILE *out, halo_error *err) {
    walk w = {source->name, XML_ParserCreate("bytes"), visit, context, .err = err, .outline = out};
    if (!w.parser)
        return halo_fail_memory(err);
    w.open[0].parent = w.open;
    XML_SetUnknownEncodingHandler(w.parser, map_bytes, NULL);
    XML_SetUserData(w.parser, &w);
    XML_SetElementHandler(w.parser, start, end);
    XML_SetCharacterDataHandler(w.parser, characters);
    const char *from = source->bytes;
    for (; *from && *from != '<'; from++)
        w.lines_skipped += *from == '\n';
    if (!feed(w.parser, from, source->bytes + source->size) && w.status == HALO_OK) {
        enum XML_Error code = XML_GetErrorCode(w.parser);
        bool cut = code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN;
        w.status =
            code == XML_ERROR_NO_MEMORY
                ? halo_fail_memory(err)
                : halo_fail(err, HALO_EINVAL, "%s:%u: the XML is %s: %s", source->name, line_of(&w),
                            cut ? "cut short" : "not well formed", XML_ErrorString(code));
    }
    XML_ParserFree(w.parser);
    return w.status;
}

halo_status halo_xml_walk(const halo_input *source, halo_xml_visitor *visit, void *context,
                          halo_error *err) {
    return parse(source, visit, context, NULL, err);
}

halo_status halo_xml_outline(const halo_input *source, FILE *out, halo_error *err) {
    return parse(source, NULL, NULL, out, err);
}
