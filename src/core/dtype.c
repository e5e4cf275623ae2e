#include "core/dtype.h"

#include <math.h>
#include <string.h>

const char *const halo_dtype_names[] = {"f32", "f64", "f16", "c64", "c128", "i32", "u32",
                                        "i64", "u8",  "i8",  "u16", "i16",  NULL};

const halo_dtype_info halo_dtypes[] = {
    [HALO_F16] = {2, HALO_REAL, HALO_F16, "half", "float", 0, 0},
    [HALO_F32] = {4, HALO_REAL, HALO_F32, "float", "float", 0, 0},
    [HALO_F64] = {8, HALO_REAL, HALO_F64, "double", "double", 0, 0},
    [HALO_C64] = {8, HALO_COMPLEX, HALO_F32, "float", "float", 0, 0},
    [HALO_C128] = {16, HALO_COMPLEX, HALO_F64, "double", "double", 0, 0},
    [HALO_U8] = {1, HALO_WHOLE, HALO_U8, "uchar", "uchar", 0, UINT8_MAX},
    [HALO_I8] = {1, HALO_WHOLE, HALO_I8, "char", "char", INT8_MIN, INT8_MAX},
    [HALO_U16] = {2, HALO_WHOLE, HALO_U16, "ushort", "ushort", 0, UINT16_MAX},
    [HALO_I16] = {2, HALO_WHOLE, HALO_I16, "short", "short", INT16_MIN, INT16_MAX},
    [HALO_I32] = {4, HALO_WHOLE, HALO_I32, "int", "int", INT32_MIN, INT32_MAX},
    [HALO_U32] = {4, HALO_WHOLE, HALO_U32, "uint", "uint", 0, UINT32_MAX},
    [HALO_I64] = {8, HALO_WHOLE, HALO_I64, "long", "long", INT64_MIN, INT64_MAX},
};

/* By NumPy's rule, f64 counts as holding any whole type. */
static bool contains(halo_dtype wide, halo_dtype narrow) {
    const halo_dtype_info *a = &halo_dtypes[wide], *b = &halo_dtypes[narrow];
    if (a->kind == HALO_WHOLE)
        return b->kind == HALO_WHOLE && a->least <= b->least && a->most >= b->most;
    if (b->kind == HALO_WHOLE)
        return a->real_type == HALO_F64 || halo_dtype_size(a->real_type) > b->size;
    return a->kind >= b->kind && halo_dtype_size(a->real_type) >= halo_dtype_size(b->real_type);
}

halo_dtype halo_dtype_promote(halo_dtype a, halo_dtype b) {
    static const halo_dtype rising[] = {HALO_U8,  HALO_I8,  HALO_U16, HALO_I16, HALO_I32, HALO_U32,
                                        HALO_I64, HALO_F16, HALO_F32, HALO_F64, HALO_C64};
    for (size_t i = 0; i < sizeof rising / sizeof *rising; i++)
        if (contains(rising[i], a) && contains(rising[i], b))
            return rising[i];
    return HALO_C128;
}

static double from_half(uint16_t bits) {
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                  : exponent > 0 ? ldexp(1024 + fraction, exponent - 25)
                                 : ldexp(fraction, -24);
    return bits >> 15 ? -size : size;
}

/* A fraction that rounds up to 2048 carries into the exponent, as it should. */
static uint16_t to_half(double value) {
    double size = fabs(value);
    int sign = signbit(value) ? 0x8000 : 0;
    if (!(size < 65520))
        return (uint16_t)(sign | (isnan(size) ? 0x7e00 : 0x7c00));
    int exponent = size < 0x1p-14 ? -14 : ilogb(size);
    return (uint16_t)(sign | (((exponent + 14) << 10) + (int)rint(ldexp(size, 10 - exponent))));
}

halo_number halo_dtype_load(halo_dtype type, const void *array, size_t i) {
    const float *floats = array;
    const double *doubles = array;
    switch (type) {
    case HALO_F16:
        return halo_real(from_half(((const uint16_t *)array)[i]));
    case HALO_F32:
        return halo_real(floats[i]);
    case HALO_F64:
        return halo_real(doubles[i]);
    case HALO_C64:
        return (halo_number){HALO_COMPLEX, 0, floats[2 * i], floats[2 * i + 1]};
    case HALO_C128:
        return (halo_number){HALO_COMPLEX, 0, doubles[2 * i], doubles[2 * i + 1]};
    case HALO_U8:
        return halo_whole(((const uint8_t *)array)[i]);
    case HALO_I8:
        return halo_whole(((const int8_t *)array)[i]);
    case HALO_U16:
        return halo_whole(((const uint16_t *)array)[i]);
    case HALO_I16:
        return halo_whole(((const int16_t *)array)[i]);
    case HALO_I32:
        return halo_whole(((const int32_t *)array)[i]);
    case HALO_U32:
        return halo_whole(((const uint32_t *)array)[i]);
    default:
        return halo_whole(((const int64_t *)array)[i]);
    }
}

static int64_t whole_of(halo_dtype type, halo_number value) {
    const halo_dtype_info *info = &halo_dtypes[type];
    if (value.kind == HALO_WHOLE)
        return value.whole;
    return isnan(value.re)                   ? 0
           : value.re <= (double)info->least ? info->least
           : value.re >= (double)info->most  ? info->most
                                             : (int64_t)value.re;
}

void halo_dtype_store(halo_dtype type, void *array, size_t i, halo_number value) {
    switch (type) {
    case HALO_F16:
        ((uint16_t *)array)[i] = to_half(value.re);
        break;
    case HALO_F32:
        ((float *)array)[i] = value.kind == HALO_WHOLE ? (float)value.whole : (float)value.re;
        break;
    case HALO_F64:
        ((double *)array)[i] = value.re;
        break;
    case HALO_C64:
    case HALO_C128:
        halo_dtype_store(halo_dtypes[type].real_type, array, 2 * i, value);
        halo_dtype_store(halo_dtypes[type].real_type, array, 2 * i + 1, halo_real(value.im));
        break;
    case HALO_U8:
    case HALO_I8:
        ((uint8_t *)array)[i] = (uint8_t)whole_of(type, value);
        break;
    case HALO_U16:
    case HALO_I16:
        ((uint16_t *)array)[i] = (uint16_t)whole_of(type, value);
        break;
    case HALO_I32:
    case HALO_U32:
        ((uint32_t *)array)[i] = (uint32_t)whole_of(type, value);
        break;
    default:
        ((int64_t *)array)[i] = whole_of(type, value);
    }
}

bool halo_dtype_holds(halo_dtype type, halo_number value) {
    const halo_dtype_info *info = &halo_dtypes[type];
    if (value.kind == HALO_COMPLEX || info->kind != HALO_WHOLE)
        return info->kind >= value.kind;
    if (value.kind == HALO_WHOLE)
        return value.whole >= info->least && value.whole <= info->most;
    return value.re == floor(value.re) && value.re >= (double)info->least &&
           value.re < (double)info->most + 1;
}

void halo_dtype_convert(halo_dtype to, void *out, halo_dtype from, const void *in, size_t count) {
    if (to == from && count > 0) {
        memcpy(out, in, count * halo_dtype_size(to));
    } else if (to == HALO_F32 && from == HALO_F64) { /* every evaluation in f32 takes these two */
        for (size_t i = 0; i < count; i++)
            ((float *)out)[i] = (float)((const double *)in)[i];
    } else if (to == HALO_F64 && from == HALO_F32) {
        for (size_t i = 0; i < count; i++)
            ((double *)out)[i] = ((const float *)in)[i];
    } else {
        for (size_t i = 0; i < count; i++)
            halo_dtype_store(to, out, i, halo_dtype_load(from, in, i));
    }
}
