/* Stores an expression's values. out may be a leaf that is read just where it is written. */
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
NAME(global RESULT_STORED *out, Range range, Words words LEAF_PARAMETERS) {
#if GROUP == 1
    ulong i = get_global_id(0) * LONG_RUN, end = min(i + LONG_RUN, range.count);
    for (uint run; i < end; i += run) {
        run = run_from(i, end - i, words);
        JOIN(RESULT, _store)(value(i, run, words LEAVES), out, range.out + i, run);
    }
#else
    /* All of a work-item's loads come before its stores, and so are in flight together. */
    ulong first = get_group_id(0) * (GROUP * SHORT_RUN) + get_local_id(0);
    if (first >= range.count)
        return;
    RESULT result[SHORT_RUN];
#pragma unroll
    for (int k = 0; k < SHORT_RUN; k++) {
        ulong i = first + k * GROUP;
        result[k] = value(i < range.count ? i : first, 1, words LEAVES);
    }
#pragma unroll
    for (int k = 0; k < SHORT_RUN; k++)
        if (first + k * GROUP < range.count)
            JOIN(RESULT, _store)(result[k], out, range.out + first + k * GROUP, 1);
#endif
}
