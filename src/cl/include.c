#include "cl/include.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

#include "core/embedded.h"
#include "core/file.h"
#include "core/text.h"
#include "core/util.h"

enum { DEEPEST = 64, MOST_BYTES = 16 << 20 };

/* A line as the preprocessor sees it: a backslash or a comment may carry it over several. */
typedef struct {
    const char *start, *end; /* end is the start of the next */
    const char *directive;   /* what follows its #, or NULL */
    bool blank;
} line;

/* Passes spaces, comments and spliced ends of lines. */
static const char *skip_space(const char *at) {
    for (;;) {
        at += strspn(at, " \t\r\f\v");
        if (at[0] == '\\' && at[1 + (at[1] == '\r')] == '\n') {
            at = strchr(at, '\n') + 1;
        } else if (at[0] == '/' && at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else if (at[0] == '/' && at[1] == '/') {
            at = strchrnul(at, '\n');
        } else {
            return at;
        }
    }
}

/* From an opening quote to the closing one, or to the end of the line. */
static const char *end_of_quote(const char *at) {
    for (char quote = *at++; *at && *at != quote && *at != '\n'; at++)
        at += at[0] == '\\' && at[1];
    return at;
}

static line read_line(const char *start) {
    const char *at = skip_space(start);
    line l = {start, NULL, *at == '#' ? skip_space(at + 1) : NULL, !*at || *at == '\n'};
    while (*at && *at != '\n') {
        if (*at == '"' || *at == '\'')
            at = end_of_quote(at);
        at += *at && *at != '\n';
        at = skip_space(at + strcspn(at, "\n\"'/\\"));
    }
    l.end = at + (*at != '\0');
    return l;
}

static size_t word_length(const char *at) {
    return strspn(at, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
}

/* What follows a word, if that word is at the start; else NULL. */
static const char *after(const char *at, const char *word) {
    size_t length = strlen(word);
    return at && strncmp(at, word, length) == 0 && word_length(at) == length
               ? skip_space(at + length)
               : NULL;
}

bool halo_is_identifier(const char *text) {
    return *text && !isdigit((unsigned char)*text) && text[word_length(text)] == '\0';
}

bool halo_is_one_line(const char *text) {
    const char *last = NULL;
    for (const char *at = text; *at; at++) {
        if (at[0] == '/' && at[1] == '*' && !strstr(at + 2, "*/"))
            return false;
        last = isspace((unsigned char)*at) ? last : at;
    }
    return !strpbrk(text, "\r\n") && !(last && *last == '\\');
}

static bool opens(line l) { return l.directive && strncmp(l.directive, "if", 2) == 0; }
static bool turns(line l) { return after(l.directive, "else") || after(l.directive, "elif"); }
static bool closes(line l) { return after(l.directive, "endif"); }

typedef enum { UNGUARDED, BY_MACRO, BY_PRAGMA } guard;

/* BY_MACRO is all of the text within #ifndef NAME, #define NAME and #endif. */
static guard guard_of(const char *text) {
    const char *name = NULL;
    bool whole = true;
    int count = 0, depth = 0;
    for (line l; *text; text = l.end) {
        l = read_line(text);
        if (after(after(l.directive, "pragma"), "once"))
            return BY_PRAGMA;
        if (l.blank)
            continue;
        if (++count == 1) {
            name = after(l.directive, "ifndef");
        } else if (count == 2) {
            const char *defined = after(l.directive, "define");
            whole = name && defined && strncmp(name, defined, word_length(name)) == 0 &&
                    word_length(name) == word_length(defined);
        } else if (depth == 0 || (depth == 1 && turns(l))) {
            whole = false;
        }
        depth += opens(l) - closes(l);
    }
    return whole && count > 2 ? BY_MACRO : UNGUARDED;
}

/* A file, whose name is written as in a string and is not terminated, and a line of it. */
typedef struct {
    const char *file;
    int length;
    long line;
} place;

/* Moves *at past one line of text, as a #line directive there says. */
static void pass_line(const char *text, place *at) {
    at->line++;
    if (strncmp(text, "#line ", 6) == 0) {
        char *end;
        at->line = strtol(text + 6, &end, 10);
        if (strncmp(end, " \"", 2) == 0)
            *at = (place){end + 2, (int)(end_of_quote(end + 1) - end - 2), at->line};
    }
}

static const char *next_line(const char *text) {
    text = strchrnul(text, '\n');
    return text + (*text != '\0');
}

static void write_place(FILE *out, place at) {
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
    const char *const *folders;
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
    for (const char *const *folder = e->folders; folder && *folder; folder++) {
        halo_format(path, PATH_MAX, "%s/%s", *folder, wanted);
        if (identify(path, id))
            return true;
    }
    return false;
}

static halo_status refuse(const expansion *e, place at, const char *wanted, const char *why) {
    char escaped[512];
    escape(escaped, sizeof escaped, wanted);
    write_place(e->out, at);
    fprintf(e->out, "#error cannot include \"%s\": %s\n", escaped, why);
    return HALO_OK;
}

/* A compiler takes a byte order mark only at the very start, which the prelude has. */
static const char *past_mark(const char *text) {
    return strncmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text;
}

static halo_status copy_file(expansion *e, const file *f, halo_error *err);

static halo_status copy_included(expansion *e, const file *f, place at, halo_error *err) {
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

/* operand is what follows #include. */
static halo_status include(expansion *e, const file *from, const char *operand, place at,
                           halo_error *err) {
    char wanted[1024], path[PATH_MAX];
    if (*operand != '"' && *operand != '<') {
        halo_format(wanted, sizeof wanted, "%.*s", (int)word_length(operand), operand);
        return refuse(e, at, wanted, "expected a name in quotes, not a macro");
    }
    halo_format(wanted, sizeof wanted, "%.*s",
                (int)strcspn(operand + 1, *operand == '"' ? "\"\n" : ">\n"), operand + 1);
    file f = {.name = path, .first_line = 1};
    if (strncmp(wanted, "halo/", 5) == 0) {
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
    f.text = past_mark(text);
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
    place at = {name, (int)strlen(name), f->first_line};
    write_place(e->out, at);
    int depth = 0;
    for (line l = {.end = f->text}; *l.end;) {
        l = read_line(l.end);
        const char *operand = after(l.directive, "include");
        if (operand)
            TRY(include(e, f, operand, at, err));
        else
            fprintf(e->out, "%.*s%s", (int)(l.end - l.start), l.start, *l.end ? "" : "\n");
        for (const char *text = l.start; text < l.end; text = next_line(text))
            pass_line(text, &at);
        if (operand || turns(l) || closes(l)) /* a #line within a false #if does not count */
            write_place(e->out, at);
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
    guard kind = guard_of(f->text);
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
                                const halo_origin *origin, halo_error *err) {
    expansion e = {.out = out, .folders = origin->folders};
    file f = {past_mark(text), name, false, 1 + origin->lines_before, 0};
    f.on_disk = origin->is_file && identify(name, &f.id);
    halo_status status = copy_file(&e, &f, err);
    free(e.seen);
    return status;
}

/* Where a line of the expanded text came from. */
static place locate(const char *text, long wanted) {
    place at = {"", 0, 1};
    for (long count = 1; count < wanted && *text; count++, text = next_line(text))
        pass_line(text, &at);
    return at;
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
        place at = locate(text, strtol(log + strlen(mark), &end, 10));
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
