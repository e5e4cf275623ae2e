/* What halo needs of files and folders, and Lua's own library lacks. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bind/base/bind.h"
#include "core/file.h"
#include "core/util.h"
#include "io/structure/structure.h"

enum { LONGEST_TEXT = 128 << 20 };

static void close_folder(void *folder) { closedir(folder); }
static void release_matches(void *matches) { globfree(matches); }

static const bind_class folder_class = {.name = "halo.Folder", .release = close_folder};
static const bind_class matches_class = {.name = "halo.Matches", .release = release_matches};

/* core.read_text(path, is_structure): the text, or nil and why not. */
static int read_text(lua_State *L) {
    const char *path = bind_string(L, 1, "the path");
    char **text = bind_guard_text(L);
    size_t size;
    halo_error why;
    if (halo_file_read(path, lua_toboolean(L, 2) ? HALO_LARGEST_STRUCTURE_FILE : LONGEST_TEXT, text,
                       &size, &why) == HALO_OK) {
        lua_pushlstring(L, *text, size);
        return 1;
    }
    if (halo_is_fault(why.status))
        bind_fail(L, &why);
    lua_pushnil(L);
    lua_pushstring(L, why.message);
    return 2;
}

/* core.write_text(path, text) */
static int write_text(lua_State *L) {
    size_t size;
    const char *bytes = luaL_checklstring(L, 2, &size);
    CHECKED(L, halo_file_write(bind_string(L, 1, "the path"), bytes, size, bind_cancel(L), &err));
    return 0;
}

/* core.list_folder(path): its names, as the keys of a table. One that cannot be read has none. */
static int list_folder(lua_State *L) {
    const char *path = bind_string(L, 1, "the path");
    void **folder = bind_guard(L, &folder_class);
    lua_newtable(L);
    if (!(*folder = opendir(path)) && errno == ENOMEM)
        bind_fail_memory(L);
    for (const struct dirent *entry; *folder && (entry = readdir(*folder));) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0)
            continue;
        bind_set_flag(L, entry->d_name, true);
    }
    return 1;
}

static FILE *check_file(lua_State *L) {
    const luaL_Stream *stream = luaL_checkudata(L, 1, LUA_FILEHANDLE);
    luaL_argcheck(L, stream->closef, 1, "the file is closed");
    return stream->f;
}

/* core.lock_file(file, path, wait) */
static int lock_file(lua_State *L) {
    int file = fileno(check_file(L));
    const char *path = bind_string(L, 2, "the path");
    struct stat held, named;
    if (fstat(file, &held) != 0 || !S_ISREG(held.st_mode))
        bind_raise(L, "%s is not a plain file", path);
    fcntl(file, F_SETFD, FD_CLOEXEC); /* or a child would hold the lock after a kill */
    /* Some file systems of clusters have no locks, and fail otherwise. */
    int how = lua_toboolean(L, 3) ? LOCK_EX : LOCK_EX | LOCK_NB;
    bool taken = flock(file, how) != 0 && (errno == EWOULDBLOCK || errno == EINTR);
    lua_pushboolean(L, !taken && stat(path, &named) == 0 && named.st_ino == held.st_ino);
    return 1;
}

/* core.cut_file(file, size) */
static int cut_file(lua_State *L) {
    FILE *file = check_file(L);
    off_t size = (off_t)bind_count(L, 2, "the size");
    bool done = fflush(file) == 0 && ftruncate(fileno(file), size) == 0 && fsync(fileno(file)) == 0;
    return luaL_fileresult(L, done, NULL);
}

/* core.file_stamp(path) */
static int file_stamp(lua_State *L) {
    struct stat about;
    if (stat(bind_string(L, 1, "the path"), &about) != 0)
        return 0;
    lua_pushfstring(L, "%I %I", (lua_Integer)about.st_size, (lua_Integer)about.st_mtime);
    if (S_ISREG(about.st_mode) && about.st_size > 0)
        lua_pushfstring(L, "%I %I %s %I", (lua_Integer)about.st_dev, (lua_Integer)about.st_ino,
                        lua_tostring(L, -1), (lua_Integer)about.st_mtim.tv_nsec);
    else
        lua_pushnil(L);
    lua_pushfstring(L, "%I %I", (lua_Integer)about.st_dev, (lua_Integer)about.st_ino);
    return 3;
}

/* core.glob(pattern) */
static int find_matches(lua_State *L) {
    const char *pattern = bind_string(L, 1, "the pattern");
    void **box = bind_new(L, &matches_class);
    glob_t *matches = bind_scratch(L, 1, sizeof *matches);
    lua_setiuservalue(L, -2, 1);
    *box = matches;
    if (glob(pattern, GLOB_NOSORT, NULL, matches) == GLOB_NOSPACE)
        bind_fail_memory(L);
    lua_newtable(L);
    for (size_t i = 0; i < matches->gl_pathc; i++) {
        lua_pushstring(L, matches->gl_pathv[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

/* core.make_folder(path) */
static int make_folder(lua_State *L) {
    const char *path = bind_string(L, 1, "the folder");
    if (!*path)
        bind_expected(L, 1, "the folder", "a path");
    const char *inside = lua_pushfstring(L, "%s/", path);
    CHECKED(L, halo_make_folders(inside, 0777, &err));
    if (access(inside, W_OK) != 0)
        CHECKED(L, halo_fail_file(&err, "write in", path));
    return 0;
}

void bind_open_files(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"read_text", read_text},     {"write_text", write_text}, {"list_folder", list_folder},
        {"make_folder", make_folder}, {"lock_file", lock_file},   {"cut_file", cut_file},
        {"file_stamp", file_stamp},   {"glob", find_matches},     {NULL, NULL}};
    bind_register(L, &folder_class);
    bind_register(L, &matches_class);
    luaL_setfuncs(L, functions, 0);
}
