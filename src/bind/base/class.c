/* Userdata classes: one way to make, check, index and close an object. */
#include "bind/base/bind.h"
#include "core/util.h"

typedef struct {
    void *object; /* first, so that the box is a pointer to it */
    bool held;
} box;

static const bind_class *class_of(lua_State *L) { return lua_touserdata(L, lua_upvalueindex(1)); }

static const char *noun(const bind_class *class) { return class->name + sizeof "halo." - 1; }

static _Noreturn void refuse_self(lua_State *L, const bind_class *class) {
    bind_raise(L, "a method of %s %s is called without one; expected a colon before its name",
               *noun(class) == 'I' ? "an" : "a", noun(class));
}

void **bind_guard(lua_State *L, const bind_class *class) {
    void **guard = bind_new(L, class);
    lua_toclose(L, -1);
    return guard;
}

void *bind_test(lua_State *L, int index, const bind_class *class) {
    box *b = luaL_testudata(L, index, class->name);
    if (b && !b->object)
        bind_throw(L, HALO_ECLOSED, "the %s is closed", noun(class));
    return b ? b->object : NULL;
}

void *bind_check(lua_State *L, int index, const bind_class *class) {
    void *object = bind_test(L, index, class);
    if (!object && index == 1)
        refuse_self(L, class);
    if (!object)
        bind_expected(L, index, "an argument", class->name);
    return object;
}

void bind_hold(lua_State *L, int model, int grid, bool held) {
    box *a = lua_touserdata(L, model), *b = lua_touserdata(L, grid);
    if (held && (a->held || b->held))
        bind_raise(L, "a callback cannot use the model or grid of the call that it serves");
    a->held = b->held = held;
}

void bind_hold_all(lua_State *L, int list, bool held) {
    for (int pass = !held; pass < 2; pass++) { /* first a look, as an object may be listed twice */
        for (lua_Integer k = 1; lua_rawgeti(L, list, k) != LUA_TNIL; k++, lua_pop(L, 1)) {
            box *b = lua_touserdata(L, -1);
            if (pass == 0 && b->held)
                bind_raise(L, "a callback cannot use the model or grid of the call that it serves");
            b->held = pass == 1 && held;
        }
        lua_pop(L, 1);
    }
}

/* :close(), __close and __gc. Harmless twice. */
static int close_object(lua_State *L) {
    box *b = luaL_testudata(L, 1, class_of(L)->name);
    if (!b)
        refuse_self(L, class_of(L));
    if (b->held)
        bind_raise(L, "the %s is in use, and cannot be closed", noun(class_of(L)));
    if (b->object)
        class_of(L)->release(b->object);
    b->object = NULL;
    return 0;
}

static int close_method(lua_State *L) {
    bind_at_most(L, "close", 0);
    return close_object(L);
}

static int collect_object(lua_State *L) {
    ((box *)luaL_checkudata(L, 1, class_of(L)->name))->held = false;
    return close_object(L);
}

static int index_object(lua_State *L) {
    const bind_class *class = class_of(L);
    lua_pushvalue(L, 2);
    if (lua_rawget(L, lua_upvalueindex(2)) != LUA_TNIL)
        return 1;
    const char *key = lua_type(L, 2) == LUA_TSTRING ? lua_tostring(L, 2) : "";
    return class->property && class->property(L, bind_check(L, 1, class), key);
}

static int describe_object(lua_State *L) {
    if (!((box *)luaL_checkudata(L, 1, class_of(L)->name))->object) {
        lua_pushfstring(L, "closed %s", noun(class_of(L)));
        return 1;
    }
    return lua_tocfunction(L, lua_upvalueindex(2))(L);
}

static void set_closure(lua_State *L, int table, const char *name, lua_CFunction function,
                        const bind_class *class, int upvalue) {
    lua_pushlightuserdata(L, (void *)class);
    lua_pushvalue(L, upvalue);
    lua_pushcclosure(L, function, 2);
    lua_setfield(L, table, name);
}

void bind_register(lua_State *L, const bind_class *class) {
    luaL_newmetatable(L, class->name);
    lua_newtable(L);
    int methods = lua_gettop(L), meta = methods - 1;
    for (const luaL_Reg *method = class->methods; method && method->name; method++) {
        lua_pushcfunction(L, method->func);
        lua_setfield(L, method->name[0] == '_' ? meta : methods, method->name);
    }
    if (lua_getfield(L, meta, "__tostring") != LUA_TNIL)
        set_closure(L, meta, "__tostring", describe_object, class, methods + 1);
    set_closure(L, meta, "__index", index_object, class, methods);
    set_closure(L, meta, "__gc", collect_object, class, methods);
    if (!class->shared) {
        set_closure(L, meta, "__close", close_object, class, methods);
        set_closure(L, methods, "close", close_method, class, methods);
    }
    lua_pushvalue(L, methods);
    lua_rawsetp(L, LUA_REGISTRYINDEX, class);
    lua_settop(L, meta - 1);
}

void bind_push_methods(lua_State *L, const bind_class *class) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, class);
}

void **bind_new(lua_State *L, const bind_class *class) {
    box *b = lua_newuserdatauv(L, sizeof *b, 1);
    *b = (box){0};
    luaL_setmetatable(L, class->name);
    return &b->object;
}

/* A step may cost a whole cycle, which is longer than a small evaluation, so charges add up in
 * proportion to the heap. The sooner a dropped block comes back, the likelier it is still in cache.
 */
void bind_charge(lua_State *L, size_t bytes) {
    bytes += halo_storage_take_tally();
    if (bytes == 0)
        return;
    bind_state *state = bind_state_of(L);
    state->uncharged += bytes;
    size_t heap = (size_t)lua_gc(L, LUA_GCCOUNT) << 10;
    if (state->uncharged < MIN(16 * heap, (size_t)24 << 20) || !lua_gc(L, LUA_GCISRUNNING))
        return;
    size_t kilobytes = state->uncharged >> 10;
    state->uncharged = 0;
    lua_gc(L, LUA_GCSTEP, kilobytes > 1 << 20 ? 1 << 20 : (int)kilobytes);
}

bool bind_must_repeat(lua_State *L, halo_status status, const halo_error *err, bool again) {
    if (status == HALO_OK)
        bind_charge(L, 0);
    else if (status == HALO_ENOMEM && !again)
        lua_gc(L, LUA_GCCOLLECT);
    else
        bind_fail(L, err);
    return status != HALO_OK;
}
