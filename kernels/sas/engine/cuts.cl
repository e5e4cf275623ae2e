/* Where, along a line through the sizes, the physics changes its formula or stops being valid.
 * An integral over a size ends a panel at each such cut (src/sas/engine/table/cuts.c). */

/* A number that is the same wherever the physics has one formula. With a radius mode it also tells
 * which sizes the effective radius depends on, since that changes where it takes a min or a max. */
INLINE long region_of(real *p, uint mode) {
    if (!call_valid(p))
        return LONG_MIN;
    long region = FORMULA_OF_RADIUS && mode == 0 ? 0 : (long)call_which_formula(p, mode);
    real radius = mode > 0 ? call_effective_radius(p, mode) : 0;
    for (int i = 0; i < PARAMETERS && mode > 0; i++) {
        real was = p[i];
        p[i] *= 1 + sqrt(REAL_EPSILON) / 4;
        region = (ulong)region * 2 + (call_effective_radius(p, mode) != radius);
        p[i] = was;
    }
    return region;
}

/* table has the parameters, and then the lines. A line is an outer row, with the end of the size
 * that runs in place of the weight, and then room for its cuts. NaN follows the last of those. */
GROUP_KERNEL void find_cuts(global real *table, uint count, uint size, uint geometric, uint mode) {
    enum { STEPS = 96 };
    if (get_global_id(0) >= count)
        return;
    global real *line = table + PARAMETERS + get_global_id(0) * (OUTER_SIZE + MOST_CUTS);
    real p[PARAMETERS];
    load_parameters(p, table);
    load_outer(p, line);
    real from = p[size], to = line[0], inside = from, beyond = from, growth = 0;
    if (geometric)
        growth = (log(to) - log(from)) / STEPS;
    long region = 0;
    uint cuts = 0, step = 0;
    /* One loop steps along the line and bisects, so that the physics is compiled once. */
    for (bool bisects = false, starts = true; cuts < MOST_CUTS && step <= STEPS;) {
        real x = geometric ? from * exp(growth * step) : from + (to - from) * step / STEPS;
        x = bisects ? inside + (beyond - inside) / 2 : starts ? inside : x;
        if (bisects && !(x > inside && x < beyond && beyond - inside > (to - from) * R(1e-18))) {
            line[OUTER_SIZE + cuts++] = inside = beyond;
            bisects = false;
            starts = true;
            continue;
        }
        p[size] = x;
        long here = region_of(p, mode);
        if (starts || here == region) {
            step += !starts && !bisects;
            region = here;
            inside = x;
        } else {
            beyond = x;
            bisects = true;
        }
        starts = false;
    }
    for (; cuts < MOST_CUTS; cuts++)
        line[OUTER_SIZE + cuts] = NAN;
}
