/* LAPACK for lua/halo/array/matrix.lua. Each operand is a stack of matrices of f64 on the host,
 * with three axes, which LAPACK sees transposed. */
#include "bind/array/buffer.h"
#include "core/util.h"
#include "numeric/linear.h"

enum { MOST_ENTRIES = 1 << 28 }; /* of a matrix: LAPACK counts in int */

typedef struct {
    double *values;
    size_t count, stride; /* a lone matrix serves for every place of the stack */
    int columns, rows;
} stack;

static stack stack_at(lua_State *L, int index, halo_access access) {
    halo_buffer *buf = bind_buffer(L, index, "the matrices");
    luaL_argcheck(L,
                  !halo_buffer_device(buf) && buf->type == HALO_F64 && buf->shape.axes == 3 &&
                      buf->count > 0,
                  index, "not prepared");
    const size_t *size = buf->shape.size;
    if (size[1] * size[2] > MOST_ENTRIES)
        bind_raise(L, "a matrix has %zu entries; expected at most %d", size[1] * size[2],
                   MOST_ENTRIES);
    CHECKED(L, halo_linear_load(&err));
    CHECKED(L, halo_buffer_acquire(buf, access, &err));
    return (stack){halo_buffer_host(buf), size[0], size[0] > 1 ? size[1] * size[2] : 0,
                   (int)size[1], (int)size[2]};
}

static double *matrix(stack s, size_t k) { return s.values + k * s.stride; }

/* core.matmul(a, b, out) */
static int matmul(lua_State *L) {
    stack b = stack_at(L, 1, HALO_READ), a = stack_at(L, 2, HALO_READ),
          out = stack_at(L, 3, HALO_WRITE);
    luaL_argcheck(L,
                  a.columns == b.rows && out.rows == a.rows && out.columns == b.columns &&
                      (!a.stride || a.count == out.count) && (!b.stride || b.count == out.count),
                  3, "of another shape");
    for (size_t k = 0; k < out.count; k++)
        halo_linear_product(matrix(a, k), matrix(b, k), (halo_system){a.rows, a.columns, b.columns},
                            matrix(out, k));
    return 0;
}

/* core.solve(a, b, x), all transposed and new. */
static int solve(lua_State *L) {
    stack a = stack_at(L, 1, HALO_WRITE), b = stack_at(L, 2, HALO_WRITE),
          x = stack_at(L, 3, HALO_WRITE);
    luaL_argcheck(L,
                  a.rows == a.columns && b.rows == a.rows && x.rows == a.rows &&
                      x.columns == b.columns && a.count == x.count && b.count == x.count,
                  3, "of another shape");
    for (size_t k = 0; k < x.count; k++)
        CHECKED(L,
                halo_linear_general(matrix(a, k), matrix(b, k),
                                    (halo_system){a.rows, a.rows, b.columns}, matrix(x, k), &err));
    return 0;
}

/* core.least_squares(a, b), both transposed and new: the rank. */
static int least_squares(lua_State *L) {
    stack a = stack_at(L, 1, HALO_WRITE), b = stack_at(L, 2, HALO_WRITE);
    luaL_argcheck(L, b.rows == MAX(a.rows, a.columns), 2, "of another shape");
    int rank;
    CHECKED(L, halo_linear_least_squares(a.values, b.values,
                                         (halo_system){a.rows, a.columns, b.columns}, &rank, &err));
    lua_pushinteger(L, rank);
    return 1;
}

void bind_open_matrices(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"matmul", matmul}, {"solve", solve}, {"least_squares", least_squares}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
