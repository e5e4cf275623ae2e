/* Users' kernels. OpenCL takes any bits for an argument, and crashes on a number where it expects
 * a buffer, so each is checked against the kernel's signature. */
#include <string.h>

#include "array/call.h"
#include "bind/array/program.h"
#include "cl/image.h"
#include "core/text.h"
#include "core/util.h"

enum { KERNEL = 1, RANGE, FIRST_ARGUMENT };

static halo_kernel *check_kernel(lua_State *L) {
    halo_kernel *kernel = bind_check(L, KERNEL, &bind_kernel_class);
    lua_getiuservalue(L, KERNEL, 1);
    bind_check(L, -1, &bind_program_class);
    lua_pop(L, 1);
    return kernel;
}

/* Pops a size or a list of them, and returns how many there were. */
static size_t read_sizes(lua_State *L, const char *name, size_t least, size_t sizes[3]) {
    bool listed = lua_istable(L, -1);
    size_t axes = listed ? lua_rawlen(L, -1) : lua_type(L, -1) == LUA_TNUMBER;
    if (axes < 1 || axes > 3)
        bind_expected(L, -1, name, "a list of 1 to 3 sizes");
    for (size_t d = 0; d < 3; d++) {
        if (listed)
            lua_rawgeti(L, -1, (lua_Integer)d + 1);
        sizes[d] = d < axes ? bind_count(L, -1, name) : 1;
        if (sizes[d] < least)
            bind_expected(L, -1, name, "sizes of at least 1");
        lua_pop(L, listed);
    }
    lua_pop(L, 1);
    return axes;
}

static halo_range check_range(lua_State *L, const halo_kernel *kernel) {
    halo_range range = {.global = {1, 1, 1}};
    size_t axes = 1;
    if (lua_istable(L, RANGE)) {
        if (lua_rawlen(L, RANGE) > 0)
            bind_expected(L, RANGE, "the range", "a count, or {global = {nx, ny}}");
        if (bind_option(L, RANGE, "local")) /* OpenCL's word, and a keyword of Lua */
            bind_raise(L, "the range has local; expected group, for the size of a work-group");
        lua_pop(L, 1);
        bind_fields(L, RANGE, "the range", (const char *const[]){"global", "group", NULL});
        bind_option(L, RANGE, "global");
        axes = read_sizes(L, "global", 0, range.global);
        if (!bind_option(L, RANGE, "group"))
            lua_pop(L, 1);
        else if (read_sizes(L, "group", 1, range.group) > axes)
            bind_raise(L, "group has more sizes than global; expected at most %zu", axes);
    } else {
        range.global[0] = bind_count(L, RANGE, "the count of work-items");
    }
    halo_error err;
    if (halo_kernel_fit_range(kernel, axes, &range, &err) != HALO_OK)
        bind_fail(L, &err);
    return range;
}

typedef struct {
    unsigned char bytes[16 * sizeof(double)]; /* the widest vector */
} value;

static void read_lane(lua_State *L, int index, const halo_formal *formal, value *out, size_t lane) {
    const halo_scalar *type = formal->scalar;
    double number = bind_number(L, index, formal->name);
    if (type->kind == HALO_REAL) {
        halo_dtype_store((halo_dtype)type->dtype, out, lane, halo_real(number));
        return;
    }
    int whole;
    int64_t integer = lua_tointegerx(L, index, &whole);
    if (!whole || integer < type->least || integer > type->most) {
        char expected[64];
        halo_format(expected, sizeof expected, "a whole number that fits %s", type->name);
        bind_expected(L, index, formal->name, expected);
    }
    memcpy(out->bytes + lane * type->size, &integer, type->size); /* the low bytes come first */
}

static halo_arg read_numbers(lua_State *L, int index, const halo_formal *formal, value *out) {
    if (formal->lanes == 1) {
        read_lane(L, index, formal, out, 0);
        return (halo_arg){out, formal->size};
    }
    if (!lua_istable(L, index) || lua_rawlen(L, index) != formal->lanes)
        bind_expected(
            L, index, formal->name,
            lua_pushfstring(L, "a list of %d numbers for %s", (int)formal->lanes, formal->type));
    for (size_t lane = 0; lane < formal->lanes; lane++, lua_pop(L, 1)) {
        lua_rawgeti(L, index, (lua_Integer)lane + 1);
        read_lane(L, -1, formal, out, lane);
    }
    return (halo_arg){out, formal->size};
}

static size_t size_of(lua_State *L, const halo_formal *formal) {
    if (formal->size == 0)
        bind_raise(L, "%s has type %s, whose size halo cannot tell", formal->name, formal->type);
    return formal->size;
}

static halo_arg read_struct(lua_State *L, int index, const halo_formal *formal) {
    size_t size = size_of(L, formal);
    if (lua_type(L, index) == LUA_TSTRING && lua_rawlen(L, index) == size)
        return (halo_arg){lua_tostring(L, index), size};
    if (lua_type(L, index) == LUA_TSTRING)
        bind_raise(L, "%s has %zu bytes; expected the %zu of %s, with its padding", formal->name,
                   (size_t)lua_rawlen(L, index), size, formal->type);
    bind_expected(L, index, formal->name,
                  lua_pushfstring(L, "the bytes of %s, from string.pack", formal->type));
}

static halo_arg read_local(lua_State *L, int index, const halo_formal *formal) {
    size_t size = size_of(L, formal);
    lua_Integer count = lua_type(L, index) == LUA_TNUMBER ? lua_tointeger(L, index) : 0;
    if (count < 1 || count > UINT32_MAX)
        bind_expected(L, index, formal->name, "a count of elements that local memory can hold");
    return (halo_arg){NULL, (size_t)count * size};
}

static void *read_object(lua_State *L, int index, const halo_formal *formal,
                         const bind_class *class, const char *expected) {
    void **box = luaL_testudata(L, index, class->name);
    if (!box)
        bind_expected(L, index, formal->name, expected);
    if (!*box)
        bind_raise(L, "%s is closed; expected %s that is open", formal->name, expected);
    return *box;
}

static void check_device(lua_State *L, const halo_formal *formal, const halo_device *found,
                         const halo_device *wanted) {
    if (found != wanted)
        bind_raise(L, "%s is on another device; expected one made on %s", formal->name,
                   halo_device_about(wanted)->name);
}

static halo_arg read_image(lua_State *L, int index, const halo_formal *formal, halo_device *dev) {
    const halo_image *image = read_object(L, index, formal, &bind_image_class, "an image");
    check_device(L, formal, image->dev, dev);
    if (!strstr(formal->type, image->format.axes == 2 ? "image2d_t" : "image3d_t"))
        bind_raise(L, "%s is a %zuD image; the kernel expects %s", formal->name, image->format.axes,
                   formal->type);
    return ARG_VALUE(image->mem);
}

static halo_arg read_sampler(lua_State *L, int index, const halo_formal *formal, halo_device *dev) {
    const halo_sampler *sampler = read_object(L, index, formal, &bind_sampler_class, "a sampler");
    check_device(L, formal, sampler->dev, dev);
    return ARG_VALUE(sampler->handle);
}

/* kernel:run(range, ...) */
static int run(lua_State *L) {
    halo_kernel *kernel = check_kernel(L);
    const halo_kernel_info *info = halo_kernel_about(kernel);
    size_t count = info->formal_count, given = (size_t)MAX(lua_gettop(L) - RANGE, 0);
    halo_range range = check_range(L, kernel);
    if (given != count)
        bind_raise(L, "kernel %s is given %zu arguments after its range; expected %zu", info->name,
                   given, count);
    value *values = bind_scratch(L, count, sizeof(value) + sizeof(halo_arg) + sizeof(halo_passed));
    halo_arg *args = (halo_arg *)(values + count);
    halo_passed *operands = (halo_passed *)(args + count);
    for (size_t i = 0; i < count; i++) {
        const halo_formal *formal = &info->formals[i];
        int index = FIRST_ARGUMENT + (int)i;
        switch (formal->passed) {
        case HALO_BY_VALUE:
            args[i] = formal->scalar ? read_numbers(L, index, formal, &values[i])
                                     : read_struct(L, index, formal);
            break;
        case HALO_IN_GLOBAL:
        case HALO_IN_CONSTANT:
            operands[i].buffer = read_object(L, index, formal, &bind_buffer_class, "a buffer");
            break;
        case HALO_IN_LOCAL:
            args[i] = read_local(L, index, formal);
            break;
        case HALO_AS_IMAGE:
            args[i] = read_image(L, index, formal, info->program->dev);
            break;
        case HALO_AS_SAMPLER:
            args[i] = read_sampler(L, index, formal, info->program->dev);
            break;
        }
    }
    CHECKED(L, halo_kernel_call(kernel, &range, args, operands, &err));
    return 0;
}

static bool property(lua_State *L, void *object, const char *key) {
    check_kernel(L);
    const halo_kernel_info *info = halo_kernel_about(object);
    if (strcmp(key, "name") == 0)
        lua_pushstring(L, info->name);
    else if (strcmp(key, "warp") == 0)
        lua_pushinteger(L, (lua_Integer)info->warp);
    else if (strcmp(key, "max_group") == 0)
        lua_pushinteger(L, (lua_Integer)info->max_group);
    else if (strcmp(key, "local_memory") == 0)
        lua_pushinteger(L, (lua_Integer)info->local_memory);
    else
        return false;
    return true;
}

static int describe(lua_State *L) {
    static const char *const spaces[] = {[HALO_IN_GLOBAL] = "global ",
                                         [HALO_IN_CONSTANT] = "constant ",
                                         [HALO_IN_LOCAL] = "local ",
                                         [HALO_AS_SAMPLER] = NULL};
    lua_getiuservalue(L, KERNEL, 1);
    if (!*(void **)lua_touserdata(L, -1)) {
        lua_pushliteral(L, "kernel of a closed Program");
        return 1;
    }
    const halo_kernel_info *info = halo_kernel_about(check_kernel(L));
    lua_pushfstring(L, "kernel %s(", info->name);
    for (size_t i = 0; i < info->formal_count; i++) {
        const halo_formal *formal = &info->formals[i];
        const char *space = spaces[formal->passed];
        lua_pushfstring(L, "%s%s%s%s %s%s", i ? ", " : "", space ? space : "",
                        formal->passed == HALO_IN_GLOBAL && !formal->written ? "const " : "",
                        formal->type, space ? "*" : "", formal->name);
        lua_concat(L, 2);
    }
    lua_pushliteral(L, ")");
    lua_concat(L, 2);
    return 1;
}

static void release(void *object) { (void)object; }

static const luaL_Reg methods[] = {{"run", run}, {"__tostring", describe}, {NULL, NULL}};

const bind_class bind_kernel_class = {
    .name = "halo.Kernel", .release = release, .methods = methods, .property = property};
