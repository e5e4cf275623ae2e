/* Follows a program's text, and gives each of its kernels the one signature of src/cl/native.h.
 * The build defines PROGRAM, which opens their names, and HAS_NAME for each kernel. */
#define ENTRY(name)                                                                                \
    __attribute__((visibility("hidden"))) void JOIN(PROGRAM, _##name)(const ulong *args,           \
                                                                      const uint *work_item)
#define AT(k) ((global void *)args[k])
#define VALUE(k, type) (*(global const type *)args[k])

#pragma clang attribute pop
#undef prepare_sets
#undef average
#undef find_cuts
#undef compose
#undef smear
#undef spread
#undef gather
#undef interpolate
#undef random_numbers

#ifdef HAS_average
ENTRY(prepare_sets) { prepare_sets(work_item, AT(0), AT(1), AT(2), VALUE(3, Launch)); }

ENTRY(average) {
    average(work_item, AT(0), AT(1), AT(2), AT(3), AT(4), AT(5), AT(6), VALUE(7, Launch));
}
#endif

#ifdef HAS_find_cuts
ENTRY(find_cuts) {
    find_cuts(work_item, AT(0), VALUE(1, uint), VALUE(2, uint), VALUE(3, uint), VALUE(4, uint));
}
#endif

#ifdef HAS_compose
ENTRY(compose) {
    compose(work_item, AT(0), AT(1), AT(2), AT(3), VALUE(4, Outputs), VALUE(5, Launch));
}

ENTRY(smear) {
    smear(work_item, AT(0), AT(1), AT(2), AT(3), AT(4), VALUE(5, Output), VALUE(6, Launch));
}

ENTRY(spread) { spread(work_item, AT(0), AT(1), AT(2), AT(3), AT(4), VALUE(5, Launch)); }

ENTRY(interpolate) { interpolate(work_item, AT(0), AT(1), AT(2), AT(3), AT(4), VALUE(5, Launch)); }

ENTRY(gather) {
    gather(work_item, AT(0), AT(1), AT(2), AT(3), AT(4), VALUE(5, Output), VALUE(6, Launch));
}
#endif

#ifdef HAS_random_numbers
ENTRY(random_numbers) { random_numbers(work_item, AT(0), VALUE(1, ulong), VALUE(2, ulong)); }
#endif

/* One operation of src/array/small.c over work_item[0] elements, of which ELEMENT(k) is operand
 * k's. */
#define ELEMENT(k) ((global const operand *)args[k])[i]
#define LOOP(name, from, to, ...)                                                                  \
    ENTRY(name) {                                                                                  \
        typedef from operand;                                                                      \
        for (uint i = 0, count = work_item[0]; i < count; i++)                                     \
            ((global to *)args[0])[i] = __VA_ARGS__                                                \
    }
