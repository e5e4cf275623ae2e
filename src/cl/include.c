#include "cl/include.h"

#include <limits.h>
#include <string.h>
#include <sys/stat.h>

#include "core/embedded.h"
#include "core/file.h"
#include "core/lexer.h"
#include "core/text.h"
#include "core/util.h"

enum { DEEPEST = 64, MOST_BYTES = 16 << 20 };

/* A line as the preprocessor sees it: a backslash or a comment may carry it over several. */
typedef struct {
    const char *start, *end;       /* end is the start of the next */
    halo_token directive, operand; /* what follow its #; otherwise empty */
    bool blank;
} line;

static line read_line(const char *text) {
    line l = {.start = text, .end = halo_line_skip(text), .directive = {text, 0, TOKEN_END}};
    halo_token first = halo_token_next(&text);
    l.blank = first.kind == TOKEN_END || first.kind == TOKEN_NEWLINE;
    if (halo_token_spells(first, "#"))
        l.directive = halo_token_next(&text);
    l.operand = l.directive.kind == TOKEN_WORD ? halo_token_next(&text) : l.directive;
    return l;
}

bool halo_is_identifier(const char *text) {
    halo_token token = halo_token_at(text);
    return token.kind == TOKEN_WORD && text[token.length] == '\0';
}

bool halo_is_one_line(const char *text) {
    char last = '\0';
    for (halo_token t = halo_token_at(text); t.kind != TOKEN_END;
         t = halo_token_at(t.start + t.length)) {
        if (t.kind == TOKEN_OPEN_COMMENT)
            return false;
        for (size_t i = 0; i < t.length; i++)
            if (!strchr(" \t\f\v", t.start[i]))
                last = t.start[i];
    }
    return !strpbrk(text, "\r\n") && last != '\\';
}

static bool is(line l, const char *directive) { return halo_token_spells(l.directive, directive); }
static bool opens(line l) { return is(l, "if") || is(l, "ifdef") || is(l, "ifndef"); }
static bool turns(line l) { return is(l, "else") || is(l, "elif"); }
static bool closes(line l) { return is(l, "endif"); }

static bool is_if_zero(line l) {
    const char *rest = l.operand.start + l.operand.length;
    return is(l, "if") && halo_token_spells(l.operand, "0") &&
           halo_token_next(&rest).kind == TOKEN_NEWLINE;
}

typedef enum { UNGUARDED, BY_MACRO, BY_PRAGMA } guard;

/* BY_MACRO is all of the text within #ifndef NAME, #define NAME and #endif. */
static guard guard_of(const char *text) {
    halo_token name = {0};
    bool whole = true;
    int count = 0, depth = 0;
    for (line l; *text; text = l.end) {
        l = read_line(text);
        if (is(l, "pragma") && halo_token_spells(l.operand, "once"))
            return BY_PRAGMA;
        if (l.blank)
            continue;
        if (++count == 1) {
            name = l.operand;
            whole = is(l, "ifndef");
        } else if (count == 2) {
            whole = whole && is(l, "define") && name.length == l.operand.length &&
                    memcmp(name.start, l.operand.start, name.length) == 0;
        } else if (depth == 0 || (depth == 1 && turns(l))) {
            whole = false;
        }
        depth += opens(l) - closes(l);
    }
    return whole && count > 2 ? BY_MACRO : UNGUARDED;
}

static void write_location(FILE *out, halo_location at) {
    fprintf(out, "#line %ld \"%.*s\"\n", at.line, at.length, at.file);
}

/* As within a string of C. A pair of question marks would begin a trigraph. */
static void escape(char *out, size_t size, const char *text) {
    for (const char *last = out + size - 2; *text && out < last; text++) {
        if (strchr("\"\\?", *text))
            *out++ = '\\';
        *out++ = (char)((unsigned char)*text < ' ' ? ' ' : *text);
    }
    *out = '\0';
}

typedef struct {
    const char *text, *name;
    bool on_disk; /* name is then its path */
    long first_line;
    uint64_t id; /* the same by whichever path it is reached */
} file;

typedef struct {
    FILE *out;
    const halo_origin *origin;
    bool has_math;
    uint64_t open[DEEPEST]; /* the files that are being copied */
    size_t depth, bytes;
    /* Guarded files that the preprocessor has surely read when it gets here. To copy them again
     * would only make the text grow, exponentially. */
    struct {
        uint64_t id;
        int conditions;
    } * seen;
    size_t seen_count, seen_capacity;
    int conditions; /* the #if that are open, other than guards */
} expansion;

static bool identify(const char *path, uint64_t *id) {
    struct stat about;
    if (stat(path, &about) != 0 || !S_ISREG(about.st_mode))
        return false;
    *id = (uint64_t)about.st_dev << 48 ^ about.st_ino;
    return true;
}

/* Looks beside the file that includes it, and then in the folders. */
static bool find(const expansion *e, const file *from, const char *wanted, char path[PATH_MAX],
                 uint64_t *id) {
    if (wanted[0] == '/' || from->on_disk) {
        const char *slash = wanted[0] == '/' ? NULL : strrchr(from->name, '/');
        halo_format(path, PATH_MAX, "%.*s%s", slash ? (int)(slash + 1 - from->name) : 0, from->name,
                    wanted);
        if (identify(path, id))
            return true;
    }
    for (const char *const *folder = e->origin->folders; folder && *folder; folder++) {
        halo_format(path, PATH_MAX, "%s/%s", *folder, wanted);
        if (identify(path, id))
            return true;
    }
    return false;
}

static halo_status refuse(const expansion *e, halo_location at, const char *wanted,
                          const char *why) {
    char escaped[512];
    escape(escaped, sizeof escaped, wanted);
    write_location(e->out, at);
    fprintf(e->out, "#error cannot include \"%s\": %s\n", escaped, why);
    return HALO_OK;
}

static halo_status copy_file(expansion *e, const file *f, halo_error *err);

static halo_status copy_included(expansion *e, const file *f, halo_location at, halo_error *err) {
    for (size_t i = 0; i < e->seen_count; i++)
        if (e->seen[i].id == f->id)
            return HALO_OK;
    for (size_t i = 0; i < e->depth; i++)
        if (e->open[i] == f->id)
            return refuse(e, at, f->name, "it includes itself, and has no guard");
    if (e->depth == DEEPEST)
        return refuse(e, at, f->name, "includes are nested more than 64 deep");
    return copy_file(e, f, err);
}

static halo_status include(expansion *e, const file *from, line l, halo_location at,
                           halo_error *err) {
    char wanted[1024], path[PATH_MAX];
    const char *operand = l.operand.start;
    if (*operand != '"' && *operand != '<') {
        halo_format(wanted, sizeof wanted, "%.*s", (int)l.operand.length, operand);
        return refuse(e, at, wanted, "expected a name in quotes, not a macro");
    }
    halo_format(wanted, sizeof wanted, "%.*s",
                (int)strcspn(operand + 1, *operand == '"' ? "\"\n" : ">\n"), operand + 1);
    bool own = strncmp(wanted, "halo/", 5) == 0;
    if (e->origin->include && own)
        fprintf(e->out, "#include \"%s\"\n", wanted);
    if (e->origin->include)
        return own || *operand == '<'
                   ? HALO_OK
                   : e->origin->include(e->origin->user, wanted, at.line, e->out);
    e->has_math |= strncmp(wanted, "halo/math/", 10) == 0;
    file f = {.name = path, .first_line = 1};
    if (own) {
        halo_format(path, sizeof path, "kernels/%s", wanted + 5);
        f.text = halo_embedded(path);
        f.id = ~(uint64_t)(uintptr_t)f.text;
        if (f.text)
            return copy_included(e, &f, at, err);
    }
    if (!(f.on_disk = find(e, from, wanted, path, &f.id)))
        return refuse(e, at, wanted, "it is neither beside this file nor in a folder of includes");
    char *text;
    TRY(halo_include_read(path, &text, err));
    f.text = halo_past_mark(text);
    halo_status status = copy_included(e, &f, at, err);
    free(text);
    return status;
}

/* What was seen in one branch of an #if may not have been read in what follows. */
static void follow_conditions(expansion *e, line l) {
    if (turns(l) || closes(l))
        while (e->seen_count > 0 && e->seen[e->seen_count - 1].conditions >= e->conditions)
            e->seen_count--;
    e->conditions += opens(l) - closes(l);
}

static halo_status copy_lines(expansion *e, const file *f, bool guarded, halo_error *err) {
    char name[PATH_MAX];
    escape(name, sizeof name, f->name);
    halo_location at = {name, (int)strlen(name), f->first_line};
    write_location(e->out, at);
    int depth = 0, dead = 0; /* the #if that are open, in all and from an #if 0 on */
    for (line l = {.end = f->text}; *l.end;) {
        l = read_line(l.end);
        if (dead > 1 || (dead == 1 && !turns(l) && !closes(l))) {
            dead += opens(l) - closes(l);
            at = halo_location_after(at, l.start, l.end);
            continue;
        }
        dead = is_if_zero(l);
        if (is(l, "include"))
            TRY(include(e, f, l, at, err));
        else
            fprintf(e->out, "%.*s%s", (int)(l.end - l.start), l.start, *l.end ? "" : "\n");
        at = halo_location_after(at, l.start, l.end);
        /* A #line within a false #if does not count. */
        if (is(l, "include") || turns(l) || closes(l))
            write_location(e->out, at);
        depth -= closes(l);
        if (depth > 0 || !guarded)
            follow_conditions(e, l);
        depth += opens(l);
    }
    return HALO_OK;
}

static halo_status copy_file(expansion *e, const file *f, halo_error *err) {
    size_t size = strlen(f->text);
    if ((e->bytes += size + 256) > MOST_BYTES)
        return halo_fail(err, HALO_ERANGE, "with %s, the program is larger than the limit of %d MB",
                         f->name, MOST_BYTES >> 20);
    guard kind = e->origin->include ? UNGUARDED : guard_of(f->text);
    if (kind != UNGUARDED) {
        TRY(GROW(e->seen, e->seen_capacity, e->seen_count + 1, err));
        e->seen[e->seen_count].id = f->id;
        e->seen[e->seen_count++].conditions = e->conditions;
    }
    if (kind == BY_PRAGMA)
        fprintf(e->out, "#ifndef HALO_ONCE_%lx\n#define HALO_ONCE_%lx\n", (unsigned long)f->id,
                (unsigned long)f->id);
    e->open[e->depth++] = f->id;
    TRY(copy_lines(e, f, kind == BY_MACRO, err));
    e->depth--;
    if (kind == BY_PRAGMA)
        fputs("#endif\n", e->out);
    return HALO_OK;
}

halo_status halo_include_read(const char *path, char **out, halo_error *err) {
    size_t size;
    TRY(halo_file_read(path, MOST_BYTES, out, &size, err));
    if (strlen(*out) < size) {
        free(*out);
        *out = NULL;
        return halo_fail(err, HALO_EINVAL, "%s has a NUL in it; expected OpenCL C as text", path);
    }
    return HALO_OK;
}

halo_status halo_include_expand(FILE *out, const char *text, const char *name,
                                const halo_origin *origin, bool *has_math, halo_error *err) {
    expansion e = {.out = out, .origin = origin};
    file f = {halo_past_mark(text), name, false, 1 + origin->lines_before, 0};
    f.on_disk = origin->is_file && identify(name, &f.id);
    halo_status status = copy_file(&e, &f, err);
    free(e.seen);
    if (has_math)
        *has_math = e.has_math;
    return status;
}

/* Where a line of the expanded text came from. */
static halo_location locate(const char *text, long wanted) {
    const char *at = text;
    for (long count = 1; count < wanted && strchr(at, '\n'); count++)
        at = strchr(at, '\n') + 1;
    return halo_location_after((halo_location){"", 0, 1}, text, at);
}

void halo_include_append_log(char *message, size_t size, const char *log, const char *mark,
                             const char *text) {
    size_t used = strlen(message);
    while (*log && used + 1 < size) {
        if (strncmp(log, mark, strlen(mark)) != 0) {
            message[used++] = *log++;
            continue;
        }
        char *end;
        halo_location at = locate(text, strtol(log + strlen(mark), &end, 10));
        for (int i = 0; i < at.length && used + 1 < size; i++) {
            i += at.file[i] == '\\';
            message[used++] = at.file[i];
        }
        halo_format(message + used, size - used, ":%ld", at.line);
        used += strlen(message + used);
        log = end;
    }
    message[used] = '\0';
}
