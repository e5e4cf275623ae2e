/* What the Lua bindings share. Any of these functions may raise, so a binding gives Lua the box
 * before the box owns anything, and keeps its scratch memory in userdata. */
#pragma once

#include <lauxlib.h>
#include <lua.h>

#include "array/buffer.h"
#include "core/task.h"

/* One for each Lua state. */
typedef struct bind_state {
    atomic_int cancel; /* stops long calls for as long as it is set */
    bool forgiving;    /* a search may answer the cancellation with its best point */
    bool interrupted;  /* one has, so the script goes on, but may start no other */
    void (*notice)(lua_State *L, const char *message); /* NULL: they are warnings */
    size_t uncharged;   /* bytes that the collector has not been told of */
    halo_status status; /* of the last error that halo raised */
} bind_state;

#define bind_cancel(L) (&bind_state_of(L)->cancel)

bind_state *bind_state_of(lua_State *L);

/* An error in Lua is a string, at the line of the user's code that led here. Its status is kept
 * beside it. bind_raise is for a wrong value, HALO_EINVAL. */
_Noreturn void bind_throw(lua_State *L, halo_status status, const char *format, ...) HALO_PRINTF(3);
#define bind_raise(L, ...) bind_throw(L, HALO_EINVAL, __VA_ARGS__)
#define bind_fail(L, err) bind_throw(L, (err)->status, "%s", (err)->message)
#define bind_fail_memory(L) bind_throw(L, HALO_ENOMEM, "%s", halo_memory_failure())

/* The status of an error that a call has just ended in, with that result of lua_pcall. It is
 * HALO_ESCRIPT unless halo raised it. Never raises. */
halo_status bind_status_of(lua_State *L, int index, int outcome);

/* Runs a call of the core that takes &err, and raises its failure. A call that runs out of memory
 * is made once more, after a collection. */
#define CHECKED(L, call)                                                                           \
    do {                                                                                           \
        halo_error err;                                                                            \
        for (bool again = false; bind_must_repeat(L, call, &err, again);)                          \
            again = true;                                                                          \
    } while (0)

bool bind_must_repeat(lua_State *L, halo_status status, const halo_error *err, bool again);

/* Raises: WHAT is VALUE; expected EXPECTED. */
_Noreturn void bind_expected(lua_State *L, int index, const char *what, const char *expected);

/* These take no string for a number, nor a number for a string. */
double bind_number(lua_State *L, int index, const char *what);
size_t bind_count(lua_State *L, int index, const char *what);
const char *bind_string(lua_State *L, int index, const char *what);
int bind_choice(lua_State *L, int index, const char *what, const char *const *names);

/* A table, but no object such as a data set; and such a table with no named field. */
bool bind_is_table(lua_State *L, int index);
bool bind_is_list(lua_State *L, int index);

/* Raises if a method has more than so many arguments after its object, other than nil. */
void bind_at_most(lua_State *L, const char *method, int most);

/* The argument must be nil, or a table whose keys are among names. bind_fields says what it is. */
void bind_options(lua_State *L, int index, const char *const *names);
void bind_fields(lua_State *L, int index, const char *what, const char *const *names);

/* Pushes a field of such a table, and says if it is there. */
bool bind_option(lua_State *L, int index, const char *name);
bool bind_flag(lua_State *L, int index, const char *name);
halo_dtype bind_precision(lua_State *L, int index);

#define bind_number_field(L, index, name) (bind_option(L, index, name), bind_number(L, -1, name))
#define bind_count_field(L, index, name) (bind_option(L, index, name), bind_count(L, -1, name))
double bind_number_or(lua_State *L, int index, const char *name, double otherwise);

/* Each sets a field of the table on top of the stack. NULL gives nil. */
void bind_set_number(lua_State *L, const char *name, double value);
void bind_set_flag(lua_State *L, const char *name, bool value);
void bind_set_doubles(lua_State *L, const char *name, const double *values, size_t count);
void bind_set_integer(lua_State *L, const char *name, size_t value);
void bind_set_string(lua_State *L, const char *name, const char *value);
#define bind_set_function(L, name, fn) (lua_pushcfunction(L, fn), lua_setfield(L, -2, name))
void bind_set_names(lua_State *L, const char *name, const char *const *names, size_t count);

/* Pops a value onto the end of the list beneath it. */
#define bind_append(L) lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1)

/* Pushes zeroed scratch memory. */
void *bind_scratch(lua_State *L, size_t count, size_t size);

/* A class of userdata that each hold a pointer, which is NULL once closed. */
typedef struct bind_class {
    const char *name;        /* "halo.Buffer" */
    void (*release)(void *); /* of the pointer */
    const luaL_Reg *methods; /* and metamethods; may be NULL */
    /* Pushes a property and returns true, or returns false. The key is at index 2. */
    bool (*property)(lua_State *L, void *object, const char *key);
    bool shared; /* all its users in a state have one object, so none may close it */
} bind_class;

void bind_register(lua_State *L, const bind_class *class);

void bind_push_methods(lua_State *L, const bind_class *class); /* their table, to add to */

/* Pushes an empty box, which has one user value. */
void **bind_new(lua_State *L, const bind_class *class);
void **bind_guard(lua_State *L, const bind_class *class); /* one that closes on return or error */
char **bind_guard_text(lua_State *L);                     /* such a box for what free() frees */
void *bind_check(lua_State *L, int index, const bind_class *class);
void *bind_test(lua_State *L, int index, const bind_class *class); /* NULL for another type */

/* Tells the collector of memory that it cannot see: those bytes, and any storage made since the
 * last time. CHECKED calls it. */
void bind_charge(lua_State *L, size_t bytes);

/* A long call's task. It reports to the Lua function at the index progress, unless that is 0.
 * A callback that raises stops the work, and bind_task_end raises its error. */
typedef struct bind_task {
    halo_task task;
    lua_State *L;
    int progress;
    bool raised; /* the error is on top of the stack */
} bind_task;

/* Takes the option progress, and leaves it on the stack. */
void bind_task_begin(lua_State *L, int options, bind_task *task);
void bind_task_end(bind_task *task, halo_status status, const halo_error *err);

/* The same for a search, which has a best point when its status is HALO_ECANCELLED. The end then
 * returns true, and does not raise, unless a callback did or an embedding program cancelled it. */
void bind_search_begin(lua_State *L, int options, bind_task *task);
bool bind_search_end(bind_task *task, halo_status status, const halo_error *err);

/* A callback must not close, or evaluate again, the model or grid that a long call is using. */
void bind_hold(lua_State *L, int model, int grid, bool held);
void bind_hold_all(lua_State *L, int list, bool held); /* a list of objects of any class */

extern const bind_class bind_device_class, bind_buffer_class;

/* Pushes and returns the device that a value names. nil gives the fastest with that precision or,
 * for BIND_USUAL, the default of all that asks for none. */
#define BIND_USUAL ((halo_dtype)HALO_DTYPES)
halo_device *bind_push_device(lua_State *L, int index, halo_dtype precision);
void bind_push_place(lua_State *L, halo_device *dev); /* halo.host for NULL */

/* The numbers of a list or buffer, or one number. Pushes the scratch memory that holds them. */
halo_list bind_list(lua_State *L, int index, const char *what);
void bind_push_doubles(lua_State *L, const double *values, size_t count); /* as a host buffer */
void *bind_push_array(lua_State *L, halo_dtype type, halo_shape shape);   /* returns its memory */

/* Each adds its functions to the table on top of the stack, which is the module halo.core. */
typedef void bind_opener(lua_State *L);
bind_opener bind_open_support, bind_open_devices, bind_open_buffers, bind_open_arrays,
    bind_open_programs, bind_open_grids, bind_open_models, bind_open_native, bind_open_plugins,
    bind_open_sources, bind_open_fit, bind_open_load, bind_open_data, bind_open_operations,
    bind_open_writers, bind_open_rows, bind_open_samplers, bind_open_files, bind_open_map,
    bind_open_dock, bind_open_structures, bind_open_bloch, bind_open_crystals, bind_open_npy,
    bind_open_json, bind_open_figures, bind_open_analysis, bind_open_tasks, bind_open_atoms,
    bind_open_molecules;
