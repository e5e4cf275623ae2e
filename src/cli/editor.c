#include "cli/editor.h"

#include <errno.h>
#include <histedit.h>
#include <limits.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/file.h"

struct editor {
    EditLine *line;
    History *history;
    char path[PATH_MAX]; /* of the history; empty if it is not kept */
    const char *prompt;
    bool cancelled; /* Ctrl-C ended the line */
    editor_completer *complete;
    void *user;
};

static editor *editor_of(EditLine *line) {
    void *e = NULL;
    el_get(line, EL_CLIENTDATA, &e);
    return e;
}

static const char *give_prompt(EditLine *line) { return editor_of(line)->prompt; }

static unsigned char on_tab(EditLine *line, int key) {
    const editor *e = editor_of(line);
    const LineInfo *typed = el_line(line);
    char *before = strndup(typed->buffer, (size_t)(typed->cursor - typed->buffer));
    if (!before)
        return CC_ERROR;
    int columns = 80;
    el_get(line, EL_GETTC, "co", &columns, NULL);
    editor_completion found = e->complete(e->user, before, columns);
    free(before);
    if (!found.insert)
        return _el_fn_complete(line, key);
    if (!found.list)
        return el_insertstr(line, found.insert) == 0 ? CC_REFRESH : CC_ERROR;
    printf("\n%s\n", found.list);
    return CC_REDISPLAY;
}

static unsigned char on_ctrl_c(EditLine *line, int key) {
    (void)key;
    editor_of(line)->cancelled = true;
    return CC_EOF;
}

/* Where the XDG Base Directory Specification puts state. It ignores a relative path. */
static void find_history(editor *e) {
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    if (state && state[0] == '/')
        snprintf(e->path, sizeof e->path, "%s/halo/history", state);
    else if (home)
        snprintf(e->path, sizeof e->path, "%s/.local/state/halo/history", home);
}

static History *load_history(const char *path) {
    History *entries = history_init();
    HistEvent event;
    if (entries) {
        history(entries, &event, H_SETSIZE, 1000);
        history(entries, &event, H_SETUNIQUE, 1);
        history(entries, &event, H_LOAD, path);
    }
    return entries;
}

editor *editor_new(editor_completer *complete, void *user) {
    setlocale(LC_CTYPE, "C.UTF-8"); /* as halo's output is; under "C", libedit drops an Å */
    editor *e = calloc(1, sizeof *e);
    if (!e)
        return NULL;
    find_history(e);
    e->complete = complete;
    e->user = user;
    e->history = load_history(e->path);
    e->line = el_init("halo", stdin, stdout, stderr);
    if (!e->history || !e->line) {
        editor_free(e);
        return NULL;
    }
    el_set(e->line, EL_CLIENTDATA, e);
    el_set(e->line, EL_PROMPT, give_prompt);
    el_set(e->line, EL_EDITOR, "emacs");
    el_set(e->line, EL_SIGNAL, 1);
    el_set(e->line, EL_HIST, history, e->history);
    /* The narrow el_set would leak copies of these names. */
    el_wset(e->line, EL_ADDFN, L"halo-complete", L"Complete a name", on_tab);
    el_wset(e->line, EL_ADDFN, L"halo-cancel", L"Drop the entry", on_ctrl_c);
    /* As a key, Ctrl-C keeps its place among the others; as a signal it would race them. */
    el_set(e->line, EL_SETTY, "-d", "-intr", NULL);
    static const char *const keys[][2] = {{"^C", "halo-cancel"},
                                          {"^I", "halo-complete"},
                                          {"^R", "em-inc-search-prev"},
                                          {"^W", "ed-delete-prev-word"},
                                          {"\\e[3~", "ed-delete-next-char"},
                                          {"\\e[1~", "ed-move-to-beg"},
                                          {"\\e[4~", "ed-move-to-end"},
                                          {"\\e[1;5C", "em-next-word"},
                                          {"\\e[1;5D", "ed-prev-word"}};
    for (size_t k = 0; k < sizeof keys / sizeof *keys; k++)
        el_set(e->line, EL_BIND, keys[k][0], keys[k][1], NULL);
    el_source(e->line, NULL);
    return e;
}

void editor_free(editor *e) {
    if (e && e->line)
        el_end(e->line);
    if (e && e->history)
        history_end(e->history);
    free(e);
}

const char *editor_read(editor *e, const char *prompt, bool *cancelled) {
    int count;
    e->prompt = prompt;
    e->cancelled = false;
    el_resize(e->line); /* libedit hears of a new size only while it reads */
    const char *line = el_gets(e->line, &count);
    *cancelled = e->cancelled || (count < 0 && errno == EINTR);
    if (!line)
        puts(*cancelled ? "^C" : "");
    return line;
}

/* The file is read again, since another session may have added to it. libedit writes in place, so
 * it is given a draft. */
static halo_status store(const char *path, const char *entry, halo_error *err) {
    char draft[PATH_MAX + 16];
    snprintf(draft, sizeof draft, "%s.%d", path, (int)getpid());
    TRY(halo_file_replace(draft, "", 0, err)); /* makes the folders */
    HistEvent event;
    History *entries = load_history(path);
    bool stored = entries && history(entries, &event, H_ENTER, entry) >= 0 &&
                  history(entries, &event, H_SAVE, draft) >= 0 && rename(draft, path) == 0;
    if (entries)
        history_end(entries);
    if (stored)
        return HALO_OK;
    remove(draft);
    return halo_fail(err, HALO_EIO, "cannot write %s", path);
}

void editor_remember(editor *e, const char *entry) {
    HistEvent event;
    halo_error err;
    history(e->history, &event, H_ENTER, entry);
    if (e->path[0] && store(e->path, entry, &err) != HALO_OK) {
        fprintf(stderr, "halo: the history will not be kept: %s\n", err.message);
        e->path[0] = '\0';
    }
}
