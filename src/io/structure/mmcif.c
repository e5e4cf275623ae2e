/* PDBx/mmCIF: the first _atom_site loop and other categories, in the syntax of CIF 1.1. */
#include <string.h>
#include <strings.h>

#include "core/util.h"
#include "io/structure/atoms.h"

static const char BLANKS[] = " \t\r\n";

typedef enum { END, VALUE, TAG, LOOP, BLOCK } token_kind;

typedef struct {
    const char *path, *text, *next;
    size_t line;
    token_kind kind;
    halo_cell token; /* without quotes, and empty for the . and ? that stand for no value */
} scanner;

static bool opens(halo_cell token, const char *word) {
    return (size_t)token.length >= strlen(word) && strncasecmp(token.text, word, strlen(word)) == 0;
}

static void leave_line(scanner *s) {
    s->next = halo_line_after(s->next);
    s->line++;
}

static void skip_blanks(scanner *s) {
    for (s->next += strspn(s->next, " \t"); *s->next && strchr("#\r\n", *s->next);
         s->next += strspn(s->next, " \t"))
        leave_line(s);
}

/* It runs to the next line that starts with a semicolon. */
static halo_status scan_text_field(scanner *s, halo_error *err) {
    const char *start = s->next + 1;
    size_t line = s->line;
    do
        leave_line(s);
    while (*s->next && *s->next != ';');
    if (!*s->next)
        return halo_fail(err, HALO_EINVAL, "%s:%zu: this text has no end; expected a line of ;",
                         s->path, line);
    s->token = (halo_cell){start, (int)(s->next - start)};
    while (s->token.length > 0 && strchr("\r\n", start[s->token.length - 1]))
        s->token.length--;
    s->next++;
    return HALO_OK;
}

/* A quote closes it only before a blank, so that 'O3'' is O3'. */
static halo_status scan_quoted(scanner *s, halo_error *err) {
    const char *start = s->next + 1, *end = start;
    for (; *end != *s->next || !strchr(BLANKS, end[1]); end++)
        if (strchr("\r\n", *end))
            return halo_fail(err, HALO_EINVAL, "%s:%zu: a quote is not closed on its line", s->path,
                             s->line);
    s->token = (halo_cell){start, (int)(end - start)};
    s->next = end + 1;
    return HALO_OK;
}

static halo_status scan(scanner *s, halo_error *err) {
    skip_blanks(s);
    char first = *s->next;
    s->kind = VALUE;
    if (first == ';' && s->next > s->text && strchr("\r\n", s->next[-1]))
        return scan_text_field(s, err);
    if (first == '\'' || first == '"')
        return scan_quoted(s, err);
    s->token = (halo_cell){s->next, (int)strcspn(s->next, BLANKS)};
    s->next += s->token.length;
    if (first == '\0')
        s->kind = END;
    else if (first == '_')
        s->kind = TAG;
    else if (opens(s->token, "loop_"))
        s->kind = LOOP;
    else if (opens(s->token, "data_") || opens(s->token, "save_"))
        s->kind = BLOCK;
    else if (s->token.length == 1 && (first == '.' || first == '?'))
        s->token.length = 0;
    return HALO_OK;
}

/* The author's names are those of the PDB file and the paper. The labels stand in for them. */
enum {
    X,
    Y,
    Z,
    CHAIN,
    NUMBER,
    NAME,
    ELEMENT,
    INSERTION,
    LOCATION,
    MODEL,
    KIND,
    LABEL,
    GROUP,
    FIELDS
};

static const char CATEGORY[] = "_atom_site.";
static const char *const tags[FIELDS][2] = {
    [X] = {"Cartn_x"},
    [Y] = {"Cartn_y"},
    [Z] = {"Cartn_z"},
    [CHAIN] = {"auth_asym_id", "label_asym_id"},
    [NUMBER] = {"auth_seq_id", "label_seq_id"},
    [NAME] = {"auth_atom_id", "label_atom_id"},
    [ELEMENT] = {"type_symbol"},
    [INSERTION] = {"pdbx_PDB_ins_code"},
    [LOCATION] = {"label_alt_id"},
    [MODEL] = {"pdbx_PDB_model_num"},
    [KIND] = {"auth_comp_id", "label_comp_id"},
    [LABEL] = {"label_asym_id", "auth_asym_id"},
    [GROUP] = {"group_PDB"},
};

enum { MOST_COLUMNS = 256 };

/* Columns count from 1, so that column 0, which is always blank, serves for a missing one. */
typedef struct {
    size_t width, column[FIELDS];
} layout;

static bool is_tag(halo_cell token, const char *tag) {
    halo_cell item = {token.text + strlen(CATEGORY), token.length - (int)strlen(CATEGORY)};
    return tag && opens(token, CATEGORY) && opens(item, tag) && (size_t)item.length == strlen(tag);
}

static halo_status read_tags(scanner *s, layout *loop, halo_error *err) {
    while (s->kind == TAG) {
        if (++loop->width > MOST_COLUMNS)
            return halo_fail(err, HALO_ERANGE, "%s:%zu: _atom_site has more than %d columns",
                             s->path, s->line, MOST_COLUMNS);
        for (int k = 0; k < FIELDS; k++)
            if (is_tag(s->token, tags[k][0]) || (!loop->column[k] && is_tag(s->token, tags[k][1])))
                loop->column[k] = loop->width;
        TRY(scan(s, err));
    }
    for (int k = X; k <= NAME; k++)
        if (!loop->column[k])
            return halo_fail(err, HALO_EINVAL, "%s: the loop of atoms lacks %s%s", s->path,
                             CATEGORY, tags[k][0]);
    return HALO_OK;
}

static halo_status read_row(scanner *s, const layout *loop, halo_cell *row,
                            halo_structure *structure, halo_error *err) {
    size_t line = s->line;
    for (size_t k = 1; k <= loop->width; k++) {
        if (s->kind != VALUE)
            return halo_fail(err, HALO_EINVAL, "%s:%zu: the last atom has %zu values; expected %zu",
                             s->path, line, k - 1, loop->width);
        row[k] = s->token;
        TRY(scan(s, err));
    }
    const size_t *of = loop->column;
    halo_atom_record record = {
        .line = line,
        .model = 1,
        .element = halo_element_find(row[of[ELEMENT]].text, (size_t)row[of[ELEMENT]].length),
        .name = row[of[NAME]],
        .location = row[of[LOCATION]],
        .chain = row[of[CHAIN]],
        .number = row[of[NUMBER]],
        .insertion = row[of[INSERTION]],
        .at = {row[of[X]], row[of[Y]], row[of[Z]]},
        .kind = row[of[KIND]],
        .label = row[of[LABEL]],
        .symbol = row[of[ELEMENT]],
        .hetero = opens(row[of[GROUP]], "HETATM"),
    };
    if (row[of[MODEL]].length)
        TRY(halo_model_number(row[of[MODEL]], s->path, line, &record.model, err));
    return halo_atom_add(structure, s->path, &record, err);
}

halo_status halo_mmcif_read(const char *path, const char *text, halo_structure *structure,
                            halo_error *err) {
    scanner s = {.path = path, .text = text, .next = text, .line = 1};
    for (bool found = false; !found;) {
        bool in_loop = s.kind == LOOP;
        TRY(scan(&s, err));
        if (s.kind == END)
            return HALO_OK;
        found = in_loop && s.kind == TAG && opens(s.token, CATEGORY);
    }
    layout loop = {0};
    halo_cell row[MOST_COLUMNS + 1] = {0};
    TRY(read_tags(&s, &loop, err));
    while (s.kind == VALUE)
        TRY(read_row(&s, &loop, row, structure, err));
    return HALO_OK;
}

/* In a loop the tags come first. Otherwise each value follows its tag. */
halo_status halo_mmcif_visit(const char *path, const char *text, const char *category,
                             halo_cif_visitor *visit, void *user, halo_error *err) {
    scanner s = {.path = path, .text = text, .next = text, .line = 1};
    halo_cell columns[MOST_COLUMNS];
    size_t width = 0, values = 0, skip = strlen(category);
    do
        TRY(scan(&s, err));
    while (s.kind != END && !(s.kind == TAG && opens(s.token, category)));
    while (s.kind == VALUE || (s.kind == TAG && opens(s.token, category) && width < MOST_COLUMNS)) {
        if (s.kind == TAG) {
            columns[width++] = s.token;
        } else if (width > 0) {
            halo_cell tag = columns[values % width];
            visit(user, values++ / width, tag.text + skip, (size_t)tag.length - skip, s.token.text,
                  (size_t)s.token.length);
        }
        TRY(scan(&s, err));
    }
    return HALO_OK;
}
