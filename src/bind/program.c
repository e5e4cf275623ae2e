/* Users' programs and kernels. OpenCL takes any bits for an argument, and crashes on a number
 * where it expects a buffer, so each is checked against the kernel's signature here. */
#include <string.h>

#include "bind/bind.h"
#include "cl/program.h"
#include "core/util.h"

static const bind_class program_class, kernel_class;

/* device:program(source, options) */
int bind_device_program(lua_State *L) {
    lua_settop(L, 3);
    halo_device *dev = bind_check(L, 1, &bind_device_class);
    bind_options(L, 3, (const char *const[]){"precision", "fast", NULL});
    halo_source source = {bind_string(L, 2, "the source"), "program", bind_precision(L, 3),
                          bind_flag(L, 3, "fast"), 0};
    CHECKED(L, halo_program_new(dev, &source, (halo_program **)bind_new(L, &program_class), &err));
    return 1;
}

/* A kernel's user value is its program, which owns it. */
static int program_kernel(lua_State *L) {
    halo_program *program = bind_check(L, 1, &program_class);
    const char *name = bind_string(L, 2, "the kernel's name");
    CHECKED(L,
            halo_program_kernel(program, name, (halo_kernel **)bind_new(L, &kernel_class), &err));
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, 1);
    return 1;
}

static halo_kernel *check_kernel(lua_State *L) {
    halo_kernel *kernel = bind_check(L, 1, &kernel_class);
    lua_getiuservalue(L, 1, 1);
    bind_check(L, -1, &program_class);
    lua_pop(L, 1);
    return kernel;
}

static void read_sizes(lua_State *L, const char *name, size_t least, size_t sizes[3]) {
    size_t count = lua_istable(L, -1) ? lua_rawlen(L, -1) : 0;
    if (count < 1 || count > 3)
        bind_expected(L, -1, name, "a list of 1 to 3 sizes");
    for (size_t d = 0; d < 3; d++, lua_pop(L, 1)) {
        lua_rawgeti(L, -1, (lua_Integer)d + 1);
        sizes[d] = d < count ? bind_count(L, -1, name) : 1;
        if (sizes[d] < least)
            bind_expected(L, -1, name, "sizes of at least 1");
    }
}

static halo_range check_range(lua_State *L, const halo_kernel *kernel) {
    halo_range range = {{1, 1, 1}, {MIN(64, halo_kernel_max_group(kernel)), 1, 1}};
    if (!lua_istable(L, 2)) {
        range.global[0] = bind_count(L, 2, "the count of work-items");
        return range;
    }
    bind_options(L, 2, (const char *const[]){"global", "group", NULL});
    bind_option(L, 2, "global");
    read_sizes(L, "global", 0, range.global);
    if (bind_option(L, 2, "group"))
        read_sizes(L, "group", 1, range.group);
    lua_pop(L, 2);
    return range;
}

typedef union {
    float f32;
    double f64;
    int32_t i32;
    int64_t i64;
} scalar;

static halo_arg check_scalar(lua_State *L, int index, const halo_formal *formal, scalar *value) {
    static const struct {
        const char *type;
        lua_Integer least, most;
    } integers[] = {{"int", INT32_MIN, INT32_MAX},
                    {"uint", 0, UINT32_MAX},
                    {"long", INT64_MIN, INT64_MAX},
                    {"ulong", 0, INT64_MAX}};
    double number = bind_number(L, index, formal->name);
    if (strcmp(formal->type, "double") == 0) {
        value->f64 = number;
        return ARG_VALUE(value->f64);
    }
    if (strcmp(formal->type, "float") == 0) {
        value->f32 = (float)number;
        return ARG_VALUE(value->f32);
    }
    for (size_t k = 0; k < COUNT_OF(integers); k++) {
        if (strcmp(formal->type, integers[k].type) != 0)
            continue;
        int whole;
        lua_Integer integer = lua_tointegerx(L, index, &whole);
        if (!whole || integer < integers[k].least || integer > integers[k].most)
            bind_expected(L, index, formal->name,
                          lua_pushfstring(L, "a whole number that fits %s", formal->type));
        if (integers[k].most == INT64_MAX)
            value->i64 = integer;
        else
            value->i32 = (int32_t)integer;
        return (halo_arg){value, integers[k].most == INT64_MAX ? 8 : 4};
    }
    bind_raise(L, "%s has type %s; expected float, double, int, uint, long or ulong", formal->name,
               formal->type);
}

static halo_arg check_buffer(lua_State *L, int index, const halo_formal *formal, halo_device *dev) {
    const halo_buffer *buf = bind_test(L, index, &bind_buffer_class);
    if (!buf)
        bind_expected(L, index, formal->name, "a buffer");
    const char *type = buf->type == HALO_F64 ? "double" : "float";
    if (strncmp(formal->type, type, strlen(type)) != 0) /* vectors of that type too */
        bind_raise(L, "%s is a buffer of %s; the kernel expects %s", formal->name,
                   halo_dtype_names[buf->type], formal->type);
    if (halo_buffer_device(buf) != dev)
        bind_raise(L, "%s is not on %s; move it there with :to(device)", formal->name,
                   halo_device_about(dev)->name);
    if (buf->offset > 0)
        bind_raise(
            L, "%s is a slice that starts within its buffer; expected one from the first element",
            formal->name);
    return ARG_STORAGE(buf->storage);
}

/* kernel:run(range, ...) */
static int kernel_run(lua_State *L) {
    halo_kernel *kernel = check_kernel(L);
    size_t count, given = (size_t)MAX(lua_gettop(L) - 2, 0);
    const halo_formal *formals = halo_kernel_signature(kernel, &count);
    halo_range range = check_range(L, kernel);
    if (given != count)
        bind_raise(L, "kernel %s is given %zu arguments; expected %zu", halo_kernel_name(kernel),
                   given, count);
    halo_arg *args = bind_scratch(L, count, sizeof *args);
    scalar *values = bind_scratch(L, count, sizeof *values);
    for (size_t i = 0; i < count; i++) {
        if (formals[i].passed == HALO_IN_LOCAL)
            bind_raise(L, "%s is in local memory; declare such an array within the kernel",
                       formals[i].name);
        args[i] = formals[i].passed == HALO_BY_VALUE
                      ? check_scalar(L, (int)i + 3, &formals[i], &values[i])
                      : check_buffer(L, (int)i + 3, &formals[i], halo_kernel_device(kernel));
    }
    CHECKED(L, halo_kernel_launch(kernel, &range, args, count, &err));
    return 0;
}

static int describe_program(lua_State *L) {
    lua_pushfstring(L, "program on %s",
                    halo_device_about(halo_program_device(bind_check(L, 1, &program_class)))->name);
    return 1;
}

static int describe_kernel(lua_State *L) {
    lua_pushfstring(L, "kernel %s", halo_kernel_name(check_kernel(L)));
    return 1;
}

static void release_program(void *object) { halo_program_free(object); }

static void release_kernel(void *object) { (void)object; }

static const luaL_Reg program_methods[] = {
    {"kernel", program_kernel}, {"__tostring", describe_program}, {NULL, NULL}};
static const luaL_Reg kernel_methods[] = {
    {"run", kernel_run}, {"__tostring", describe_kernel}, {NULL, NULL}};
static const bind_class program_class = {"halo.Program", release_program, program_methods, NULL};
static const bind_class kernel_class = {"halo.Kernel", release_kernel, kernel_methods, NULL};

void bind_open_programs(lua_State *L) {
    bind_register(L, &program_class);
    bind_register(L, &kernel_class);
}
