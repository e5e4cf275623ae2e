/* Operations on buffers: the element-wise ones, and the primitives of lua/halo/array. */
#include "array/fft.h"
#include "array/kernels.h"
#include "bind/array/buffer.h"
#include "cl/native.h"
#include "core/util.h"

static const bind_class op_class = {.name = "halo.Operation", .release = free};

halo_device *bind_device_of(lua_State *L, int first, int last) {
    halo_dtype type = HALO_F16;
    for (int i = first; i <= last; i++) {
        const halo_buffer *buf = bind_test(L, i, &bind_buffer_class);
        if (buf && halo_buffer_device(buf))
            return halo_buffer_device(buf);
        type = buf ? halo_dtype_promote(type, buf->type) : type;
    }
    lua_pushnil(L);
    halo_device *able = bind_push_device(L, -1, type);
    lua_pop(L, 2); /* the state keeps its devices */
    if (halo_dtype_is_double(type))
        return able;
    lua_pushnil(L); /* narrower values stay with the other arrays, if a driver is there for them */
    halo_device *usual = bind_push_device(L, -1, BIND_USUAL);
    lua_pop(L, 2);
    return able == usual || halo_device_has_driver(usual) ? usual : able;
}

/* The operands are the first arguments, and the options follow. */
static int apply(lua_State *L, const halo_op *op) {
    int count = (int)op->arity, options = count + 1;
    if (lua_gettop(L) > options ||
        (lua_gettop(L) == options && !lua_isnil(L, options) && !lua_istable(L, options)))
        bind_raise(L, "%s is given %d operands; expected %d", op->name, lua_gettop(L), count);
    lua_settop(L, options);
    halo_operand operands[HALO_MOST_OPERANDS] = {0};
    bool any = false, complex = false;
    for (int i = 0; i < count; i++) {
        const halo_buffer *buf = operands[i].buffer = bind_test(L, i + 1, &bind_buffer_class);
        any = any || buf;
        complex = complex || (buf && halo_dtype_kind(buf->type) == HALO_COMPLEX);
    }
    for (int i = 0; i < count; i++)
        if (!operands[i].buffer && !(any && bind_to_number(L, i + 1, complex, &operands[i].number)))
            bind_expected(L, i + 1, lua_pushfstring(L, "operand %d of %s", i + 1, op->name),
                          any ? "a buffer or a number" : "a buffer");
    bind_options(L, options, (const char *const[]){"out", NULL});
    halo_buffer *into = bind_option(L, options, "out") ? bind_buffer(L, -1, "out") : NULL;
    halo_device *dev = bind_device_of(L, 1, lua_gettop(L));
    halo_buffer **box = into ? NULL : bind_new_buffer(L);
    CHECKED(L, halo_array_apply(dev, op, operands, into, box, &err));
    return 1;
}

static int call_op(lua_State *L) { return apply(L, lua_touserdata(L, lua_upvalueindex(1))); }

/* Lua passes the operand of a unary operator twice. */
static int call_operator(lua_State *L) {
    const halo_op *op = lua_touserdata(L, lua_upvalueindex(1));
    lua_settop(L, (int)op->arity);
    return apply(L, op);
}

static int call_custom(lua_State *L) {
    return apply(L, bind_check(L, lua_upvalueindex(1), &op_class));
}

/* core.operation(name, arity, definition): the operation, and a function that applies it. */
static int new_op(lua_State *L) {
    const char *name = bind_string(L, 1, "name"), *definition = bind_string(L, 3, "the code");
    unsigned arity = (unsigned)MIN(bind_count(L, 2, "the arity"), 1000);
    halo_op **box = (halo_op **)bind_new(L, &op_class);
    CHECKED(L, halo_op_new(name, arity, definition, box, &err));
    lua_pushvalue(L, 3);
    lua_setiuservalue(L, -2, 1); /* for a checkpoint to know it by */
    lua_pushvalue(L, -1);
    lua_pushcclosure(L, call_custom, 1);
    return 2;
}

static int refuse_comparison(lua_State *L) {
    bind_raise(L, "<, <=, > and >= give Lua one boolean; compare buffers by :lt, :le, :gt or :ge");
}

/* A comparison gives 0 or 1, whose complements would both be true. */
static int refuse_complement(lua_State *L) {
    bind_raise(L, "~ of one buffer is ambiguous; expected :logical_not(), or b ~ mask for bits");
}

/* core.device_of(...) */
static int device_of(lua_State *L) {
    bind_push_place(L, bind_device_of(L, 1, lua_gettop(L)));
    return 1;
}

/* core.promote(dtype, dtype) */
static int promote(lua_State *L) {
    halo_dtype a = bind_choice(L, 1, "dtype", halo_dtype_names);
    halo_dtype b = bind_choice(L, 2, "dtype", halo_dtype_names);
    lua_pushstring(L, halo_dtype_names[halo_dtype_promote(a, b)]);
    return 1;
}

enum { ANY_TYPE = -1, FLOATS = 1 << HALO_F32 | 1 << HALO_F64, SUMMED = FLOATS | 1 << HALO_I64 };

/* The Lua half has moved each buffer to the first one's device, and given it one of those types. */
static halo_buffer *prepared(lua_State *L, int index, int types) {
    halo_buffer *buf = bind_buffer(L, index, "the operand");
    halo_device *dev = halo_buffer_device(buf);
    luaL_argcheck(L, dev && dev == bind_device_of(L, 1, 1), index, "not on the device");
    luaL_argcheck(L, types >> buf->type & 1, index, "not of a dtype that is taken");
    return buf;
}

static int check_axis(lua_State *L, int index, const halo_buffer *buf) {
    lua_Integer axis = luaL_optinteger(L, index, 0);
    luaL_argcheck(L, axis >= 0 && axis <= (lua_Integer)buf->shape.axes, index, "no such axis");
    return (int)axis - 1;
}

/* core.reduce(buffer, name or operation, neutral, axis) */
static int reduce(lua_State *L) {
    halo_buffer *buf = prepared(L, 1, ANY_TYPE);
    const halo_op *op =
        lua_isstring(L, 2) ? halo_op_named(lua_tostring(L, 2)) : bind_check(L, 2, &op_class);
    halo_number neutral;
    luaL_argcheck(L, op && op->arity == 2 && op->gives == GIVES_SAME, 2, "cannot fold");
    luaL_argcheck(L, bind_to_number(L, 3, false, &neutral), 3, "not a number");
    int axis = check_axis(L, 4, buf);
    halo_buffer **box = bind_new_buffer(L);
    halo_number number;
    CHECKED(L, halo_array_reduce(buf, op, neutral, axis, box, &number, &err));
    if (!*box)
        bind_push_number(L, number);
    return 1;
}

/* core.scan(buffer, axis) */
static int scan(lua_State *L) {
    halo_buffer *buf = prepared(L, 1, SUMMED);
    int axis = check_axis(L, 2, buf);
    halo_buffer **box = bind_new_buffer(L);
    CHECKED(L, halo_array_scan(buf, axis, box, &err));
    return 1;
}

/* core.take(buffer, indices, axis) */
static int take(lua_State *L) {
    halo_buffer *buf = prepared(L, 1, ANY_TYPE), *indices = prepared(L, 2, 1 << HALO_I64);
    int axis = check_axis(L, 3, buf);
    luaL_argcheck(L, axis != HALO_ALL_AXES, 3, "no axis");
    halo_buffer **box = bind_new_buffer(L);
    CHECKED(L, halo_array_take(buf, indices, (size_t)axis, box, &err));
    return 1;
}

/* core.section(buffer, axis, first, count, step) */
static int section(lua_State *L) {
    halo_buffer *buf = prepared(L, 1, ANY_TYPE);
    size_t axis = (size_t)check_axis(L, 2, buf);
    halo_steps steps = {(size_t)luaL_checkinteger(L, 3) - 1, bind_count(L, 4, "count"),
                        luaL_checkinteger(L, 5)};
    luaL_argcheck(L, axis < buf->shape.axes, 2, "no axis");
    size_t length = buf->shape.size[axis],
           room = steps.step < 0 ? steps.first : length - 1 - steps.first;
    luaL_argcheck(L, steps.step != 0 && steps.step > PTRDIFF_MIN, 5, "no step");
    luaL_argcheck(L,
                  steps.count == 0 ||
                      (steps.first < length && steps.count - 1 <= room / (size_t)labs(steps.step)),
                  4, "out of range");
    halo_buffer **box = bind_new_buffer(L);
    CHECKED(L, halo_array_section(buf, axis, steps, box, &err));
    return 1;
}

/* core.histogram(values, edges, weights) */
static int histogram(lua_State *L) {
    halo_buffer *values = prepared(L, 1, FLOATS), *edges = prepared(L, 2, 1 << values->type);
    halo_buffer *weights = lua_isnoneornil(L, 3) ? NULL : prepared(L, 3, SUMMED);
    halo_buffer **box = bind_new_buffer(L);
    CHECKED(L, halo_array_histogram(values, weights, edges, box, &err));
    return 1;
}

/* core.fft(buffer, axes) */
static int fft(lua_State *L) {
    halo_buffer *buf = bind_buffer(L, 1, "the operand");
    size_t axes = bind_count(L, 2, "axes");
    CHECKED(L, halo_array_fft(buf, axes, &err));
    return 0;
}

/* core.index(device, shape) */
static int index_of(lua_State *L) {
    halo_device *dev = bind_check(L, 1, &bind_device_class);
    halo_shape shape = bind_shape(L, 2);
    halo_buffer **box = bind_new_buffer(L);
    CHECKED(L, halo_array_index(dev, &shape, box, &err));
    return 1;
}

/* core.team(device): the work-items that share a tile, or 1 where a few are to take long runs. */
static int team(lua_State *L) {
    halo_device *dev = bind_check(L, 1, &bind_device_class);
    lua_pushinteger(L, (lua_Integer)halo_array_team(dev));
    return 1;
}

/* core.random(device, dtype, shape, normal, seed) */
static int draw(lua_State *L) {
    halo_device *dev = bind_check(L, 1, &bind_device_class);
    halo_dtype type = bind_choice(L, 2, "dtype", halo_dtype_names);
    halo_shape shape = bind_shape(L, 3);
    uint64_t seed = (uint64_t)luaL_checkinteger(L, 5);
    halo_buffer **box = bind_new_buffer(L);
    CHECKED(L, halo_array_random(dev, type, &shape, lua_toboolean(L, 4), seed, box, &err));
    return 1;
}

static void set_operators(lua_State *L) {
    static const char *const operators[][2] = {
        {"__add", "add"},         {"__sub", "subtract"},      {"__mul", "multiply"},
        {"__div", "divide"},      {"__idiv", "floor_divide"}, {"__mod", "mod"},
        {"__pow", "power"},       {"__unm", "negative"},      {"__band", "bitwise_and"},
        {"__bor", "bitwise_or"},  {"__bxor", "bitwise_xor"},  {"__shl", "left_shift"},
        {"__shr", "right_shift"},
    };
    static const luaL_Reg refused[] = {{"__lt", refuse_comparison},
                                       {"__le", refuse_comparison},
                                       {"__bnot", refuse_complement},
                                       {NULL, NULL}};
    luaL_getmetatable(L, bind_buffer_class.name);
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        lua_pushlightuserdata(L, (void *)halo_op_named(operators[i][1]));
        lua_pushcclosure(L, call_operator, 1);
        lua_setfield(L, -2, operators[i][0]);
    }
    luaL_setfuncs(L, refused, 0);
    lua_pop(L, 1);
}

void bind_open_arrays(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"operation", new_op}, {"device_of", device_of}, {"promote", promote},
        {"reduce", reduce},    {"scan", scan},           {"take", take},
        {"section", section},  {"histogram", histogram}, {"index", index_of},
        {"team", team},        {"random", draw},         {"fft", fft},
        {NULL, NULL}};
    bind_register(L, &op_class);
    bind_open_matrices(L);
    luaL_setfuncs(L, functions, 0);
    set_operators(L);
    lua_newtable(L);
    for (const halo_op *op = halo_ops; op->name; op++) {
        lua_pushlightuserdata(L, (void *)op);
        lua_pushcclosure(L, call_op, 1);
        lua_setfield(L, -2, op->name);
    }
    lua_setfield(L, -2, "ops");
}
