/* Images and samplers. An image has the shape of its buffer: [depth,] height, width[, channels]. */
#include "cl/image.h"

#include <string.h>

#include "bind/array/buffer.h"
#include "bind/array/program.h"

static halo_shape shape_of(const halo_image_format *format) {
    halo_shape shape = {.axes = format->axes + (format->channels > 1)};
    for (size_t d = 0; d < format->axes; d++)
        shape.size[d] = format->size[format->axes - 1 - d];
    if (format->channels > 1)
        shape.size[format->axes] = format->channels;
    return shape;
}

static halo_image_format format_of(lua_State *L, const halo_buffer *buf, size_t channels) {
    const halo_shape *shape = &buf->shape;
    halo_image_format format = {
        buf->type, false, channels, shape->axes - (channels > 1), {1, 1, 1}};
    if (format.axes != 2 && format.axes != 3)
        bind_raise(L, "the buffer for an image has %zu axes; expected %s", shape->axes,
                   channels > 1 ? "3 or 4, the last for the channels" : "2 or 3");
    if (channels > 1 && shape->size[format.axes] != channels)
        bind_raise(L, "the buffer's last axis has length %zu; expected the %zu channels",
                   shape->size[format.axes], channels);
    for (size_t d = 0; d < format.axes; d++)
        format.size[d] = shape->size[format.axes - 1 - d];
    return format;
}

static void write_pixels(lua_State *L, halo_image *image, halo_buffer *buf) {
    halo_buffer **near = bind_new_buffer(L);
    CHECKED(L, halo_buffer_to(buf, image->dev, image->format.type, near, &err));
    CHECKED(L, halo_buffer_acquire(*near, HALO_READ, &err));
    CHECKED(L, halo_image_write(image, (*near)->storage, halo_buffer_byte(*near, 0), &err));
    halo_buffer_free(*near);
    *near = NULL;
    lua_pop(L, 1);
}

/* device:image(buffer, options) */
static int new_image(lua_State *L) {
    lua_settop(L, 3);
    halo_device *dev = bind_check(L, 1, &bind_device_class);
    halo_buffer *buf = bind_buffer(L, 2, "the argument for the pixels");
    bind_options(L, 3, (const char *const[]){"channels", "normalized", NULL});
    size_t channels = bind_option(L, 3, "channels") ? bind_count(L, -1, "channels") : 1;
    halo_image_format format = format_of(L, buf, channels);
    format.normalized = bind_flag(L, 3, "normalized");
    halo_image **image = (halo_image **)bind_new(L, &bind_image_class);
    CHECKED(L, halo_image_new(dev, &format, image, &err));
    write_pixels(L, *image, buf);
    bind_charge(L, (*image)->bytes);
    return 1;
}

static int copy_from(lua_State *L) {
    halo_image *image = bind_check(L, 1, &bind_image_class);
    halo_buffer *buf = bind_buffer(L, 2, "the argument for the pixels");
    halo_shape shape = shape_of(&image->format);
    if (!halo_shape_equal(&buf->shape, &shape))
        bind_raise(L, "the buffer is %s; expected the image's %s", halo_shape_say(&buf->shape).text,
                   halo_shape_say(&shape).text);
    write_pixels(L, image, buf);
    lua_settop(L, 1);
    return 1;
}

static int to_buffer(lua_State *L) {
    halo_image *image = bind_check(L, 1, &bind_image_class);
    halo_shape shape = shape_of(&image->format);
    halo_buffer **buf = bind_new_buffer(L);
    CHECKED(L, halo_buffer_new(image->dev, image->format.type, &shape, buf, &err));
    CHECKED(L, halo_image_read(image, (*buf)->storage, 0, &err));
    return 1;
}

static bool image_property(lua_State *L, void *object, const char *key) {
    const halo_image *image = object;
    if (strcmp(key, "shape") == 0)
        bind_push_shape(L, shape_of(&image->format));
    else if (strcmp(key, "dtype") == 0)
        lua_pushstring(L, halo_dtype_names[image->format.type]);
    else if (strcmp(key, "channels") == 0)
        lua_pushinteger(L, (lua_Integer)image->format.channels);
    else if (strcmp(key, "device") == 0)
        bind_push_place(L, image->dev);
    else
        return false;
    return true;
}

static int describe_image(lua_State *L) {
    const halo_image *image = bind_check(L, 1, &bind_image_class);
    halo_shape shape = shape_of(&image->format);
    lua_pushfstring(L, "%dD image of %s %s on %s", (int)image->format.axes,
                    halo_shape_say(&shape).text, halo_dtype_names[image->format.type],
                    halo_device_about(image->dev)->name);
    return 1;
}

/* device:sampler(options) */
static int new_sampler(lua_State *L) {
    lua_settop(L, 2);
    halo_sampler wanted = {.dev = bind_check(L, 1, &bind_device_class)};
    bind_options(L, 2, (const char *const[]){"filter", "address", "normalized", NULL});
    if (bind_option(L, 2, "filter"))
        wanted.filter = bind_choice(L, -1, "filter", halo_filter_names);
    if (bind_option(L, 2, "address"))
        wanted.address = bind_choice(L, -1, "address", halo_address_names);
    wanted.normalized = bind_flag(L, 2, "normalized");
    halo_sampler **box = (halo_sampler **)bind_new(L, &bind_sampler_class);
    CHECKED(L, halo_sampler_new(&wanted, box, &err));
    return 1;
}

static int describe_sampler(lua_State *L) {
    const halo_sampler *sampler = bind_check(L, 1, &bind_sampler_class);
    lua_pushfstring(L, "sampler (%s, %s%s)", halo_filter_names[sampler->filter],
                    halo_address_names[sampler->address],
                    sampler->normalized ? ", normalized" : "");
    return 1;
}

static void release_image(void *object) { halo_image_free(object); }

static void release_sampler(void *object) { halo_sampler_free(object); }

static const luaL_Reg image_methods[] = {{"copy_from", copy_from},
                                         {"tobuffer", to_buffer},
                                         {"__tostring", describe_image},
                                         {NULL, NULL}};
static const luaL_Reg sampler_methods[] = {{"__tostring", describe_sampler}, {NULL, NULL}};

const bind_class bind_image_class = {.name = "halo.Image",
                                     .release = release_image,
                                     .methods = image_methods,
                                     .property = image_property};
const bind_class bind_sampler_class = {
    .name = "halo.Sampler", .release = release_sampler, .methods = sampler_methods};

void bind_open_images(lua_State *L) {
    static const luaL_Reg of_device[] = {
        {"image", new_image}, {"sampler", new_sampler}, {NULL, NULL}};
    bind_register(L, &bind_image_class);
    bind_register(L, &bind_sampler_class);
    bind_push_methods(L, &bind_device_class);
    luaL_setfuncs(L, of_device, 0);
    lua_pop(L, 1);
}
