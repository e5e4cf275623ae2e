#include "sas/model/definition.h"

#include <string.h>

#include "core/text.h"
#include "core/util.h"
#include "sas/model/signature.h"

const char *const halo_parameter_kind_names[] = {"plain", "sld", "volume", "orientation", NULL};
const char *const halo_function_names[] = {
    "valid", "prepare",      "volume",    "shell_volume", "effective_radius", "extent",
    "width", "inner_extent", "sharpness", "feature_q",    "feature_width",    "which_formula"};
const char *const halo_input_names[] = {"q",   "qx",    "qy",        "qa",   "qb",  "qc",
                                        "qab", "rules", "constants", "term", "mode"};

/* False if no function may take it. A vector is taken whole, by its name without the number. */
static bool argument_name(const halo_definition *def, size_t which, unsigned allowed,
                          char name[HALO_NAME_SIZE]) {
    if (which < IN_COUNT) {
        halo_format(name, HALO_NAME_SIZE, "%s", halo_input_names[which]);
        return allowed >> which & 1;
    }
    const halo_parameter *p = &def->parameters[which - IN_COUNT];
    halo_format(name, HALO_NAME_SIZE, "%.*s", (int)strlen(p->name) - (p->entry > 0), p->name);
    return p->kind != KIND_ORIENTATION && p->entry <= 1;
}

/* In a plug-in, a name that OpenCL C has taken gains an underscore
 * (lua/halo/model/plugin/physics.lua).
 */
static halo_status find_argument(const halo_definition *def, const halo_function *fn,
                                 unsigned allowed, halo_token word, size_t *which,
                                 halo_error *err) {
    const char *names[HALO_MOST_PARAMETERS + IN_COUNT];
    char texts[COUNT_OF(names)][HALO_NAME_SIZE];
    size_t count = 0;
    halo_token bare = {word.start, word.length - (word.start[word.length - 1] == '_'), word.kind};
    for (*which = 0; *which < IN_COUNT + def->parameter_count; ++*which) {
        bool may = argument_name(def, *which, allowed, texts[count]);
        if (halo_token_spells(bare, texts[count]))
            return may ? HALO_OK
                       : halo_fail(err, HALO_EINVAL, "%s() of %s cannot take %s; expected %s",
                                   fn->name, def->name, texts[count],
                                   *which < IN_COUNT ? "parameters"
                                                     : "qab and qc, or qa, qb and qc");
        names[count] = texts[count];
        count += may;
    }
    char what[160], name[100];
    halo_format(what, sizeof what, "argument of %s() in %s:", fn->name, def->name);
    halo_format(name, sizeof name, "%.*s", (int)bare.length, bare.start);
    return halo_fail_unknown(err, what, name, names, count);
}

/* C would convert these without a word, or complain of the call, which the user did not write. */
static const char *what_type_is_expected(const halo_definition *def, size_t which, bool by_lane,
                                         const halo_declared *arg) {
    const halo_parameter *p = which < IN_COUNT ? NULL : &def->parameters[which - IN_COUNT];
    if (arg->array != (p ? p->length > 0 : which == IN_CONSTANTS || which == IN_TERM))
        return arg->array ? "one number, not a pointer" : "a pointer";
    if (arg->whole && (p ? !p->whole : which != IN_MODE))
        return "a double or real, as it is not whole";
    if (arg->by_lane && !by_lane)
        return "a real, as only what varies with q is a realv";
    return NULL;
}

static halo_status add_argument(halo_definition *def, halo_function *fn, unsigned allowed,
                                const halo_declared *arg, halo_error *err) {
    size_t which;
    TRY(find_argument(def, fn, allowed, arg->name, &which, err));
    const halo_parameter *p = which < IN_COUNT ? NULL : &def->parameters[which - IN_COUNT];
    bool by_lane = fn >= def->functions + FN_FACTOR &&
                   (p ? p->kind == KIND_SLD : which <= IN_QAB || which == IN_TERM);
    const char *expected = memchr(fn->arguments, (int)which, fn->count)
                               ? "it once"
                               : what_type_is_expected(def, which, by_lane, arg);
    if (expected)
        return halo_fail(err, HALO_EINVAL, "%s() of %s declares %.*s wrongly; expected %s",
                         fn->name, def->name, (int)arg->name.length, arg->name.start, expected);
    def->scalar |= by_lane && !arg->by_lane;
    fn->arguments[fn->count++] = (uint8_t)which;
    fn->inputs |= p ? 0 : 1U << which;
    for (size_t k = 0; p && k < MAX(p->length, 1); k++)
        fn->parameters |= BIT(which - IN_COUNT + k);
    return HALO_OK;
}

static halo_status bind_function(halo_definition *def, const char *physics, size_t which,
                                 const char *name, unsigned allowed, halo_error *err) {
    halo_function *fn = &def->functions[which];
    halo_declared result, arg;
    const char *text = halo_physics_function(physics, name, &result);
    halo_format(fn->name, sizeof fn->name, "%s", name);
    if (!(fn->present = text != NULL))
        return HALO_OK;
    while (halo_physics_argument(&text, &arg))
        if (add_argument(def, fn, allowed, &arg, err) != HALO_OK)
            return halo_physics_blame(physics, arg.name.start, err);
    bool is_test = which == FN_VALID || which == FN_PREPARE, fills = fn->inputs >> IN_TERM & 1;
    def->scalar |= which >= FN_FACTOR && !fills && !result.by_lane;
    if (fills || !(result.nothing || result.array ||
                   (result.whole && !is_test && which != FN_WHICH_FORMULA)))
        return HALO_OK;
    halo_error_set(err, HALO_EINVAL, "%s() of %s returns the wrong type; expected %s", name,
                   def->name, is_test ? "bool" : "double or real");
    return halo_physics_blame(physics, result.name.start, err);
}

halo_status halo_definition_blame(const halo_definition *def, const char *physics,
                                  halo_status status, halo_error *err) {
    halo_declared factor;
    const char *spot = halo_physics_function(physics, def->factors[0], &factor);
    const char *first = physics + strcspn(physics, "\n");
    halo_physics_blame(physics, spot ? factor.name.start : first + (*first != '\0'), err);
    return status;
}

static halo_status fail_lacking(const halo_definition *def, const char *physics,
                                const char *lacking, halo_error *err) {
    halo_error_set(err, HALO_EINVAL, "model %s needs %s", def->name, lacking);
    return halo_definition_blame(def, physics, HALO_EINVAL, err);
}

static halo_status bind_functions(halo_definition *def, const char *physics, halo_error *err) {
    for (size_t i = 0; i < FN_FACTOR; i++) {
        bool has_modes = i == FN_EFFECTIVE_RADIUS || i == FN_FEATURE_Q || i == FN_FEATURE_WIDTH ||
                         i == FN_WHICH_FORMULA;
        unsigned allowed = i == FN_PREPARE ? 1U << IN_CONSTANTS : has_modes ? 1U << IN_MODE : 0;
        TRY(bind_function(def, physics, i, halo_function_names[i], allowed, err));
    }
    def->separable = def->factor_count > 0;
    halo_declared unused;
    def->has_amplitude = def->separable
                             ? !def->intensity_factors
                             : halo_physics_function(physics, "amplitude", &unused) != NULL;
    if (!def->separable)
        halo_format(def->factors[def->factor_count++], HALO_NAME_SIZE, "%s",
                    def->has_amplitude ? "amplitude" : "intensity");
    for (size_t f = 0; f < def->factor_count; f++) {
        TRY(bind_function(def, physics, FN_FACTOR + f, def->factors[f], (1U << IN_MODE) - 1, err));
        char lacking[2 * HALO_NAME_SIZE];
        halo_format(lacking, sizeof lacking, "a function %s%s", def->factors[f],
                    def->separable ? ", which is one of its factors" : " or amplitude");
        if (!def->functions[FN_FACTOR + f].present)
            return fail_lacking(def, physics, lacking, err);
    }
    return HALO_OK;
}

/* The engine tests the range of counts and choices along with valid(). */
static void require_ranges(halo_definition *def) {
    for (size_t i = 0; i < def->parameter_count; i++) {
        const halo_parameter *p = &def->parameters[i];
        size_t used = strlen(def->requires);
        char name[HALO_NAME_SIZE];
        def->functions[FN_VALID].parameters |= p->most ? BIT(i) : 0;
        if (p->most && argument_name(def, IN_COUNT + i, 0, name))
            halo_format(def->requires + used, sizeof def->requires - used, "%s%s from 0 to %u",
                        used ? ", and " : "", name, p->most);
    }
}

/* A size belongs to a factor if no other takes it. valid() joins the loop of a factor that takes
 * all its sizes; failing that, they are no factor's own, and it is tested outside the loops. */
static void share_out_sizes(halo_definition *def) {
    const halo_function *factors = def->functions + FN_FACTOR;
    uint64_t tested = def->functions[FN_VALID].parameters & def->sizes;
    def->valid_factor = -1;
    for (unsigned f = 0; f < def->factor_count && def->separable; f++) {
        def->own[f] = factors[f].parameters & def->sizes;
        for (unsigned other = 0; other < def->factor_count; other++)
            def->own[f] &= other == f ? ~(uint64_t)0 : ~factors[other].parameters;
        if (tested && !(tested & ~factors[f].parameters))
            def->valid_factor = (int)f;
    }
    for (unsigned f = 0; f < def->factor_count && def->valid_factor < 0; f++)
        def->own[f] &= ~tested;
}

static void find_shape(halo_definition *def) {
    static const char *const angle_names[] = {"theta", "phi", "psi"};
    const unsigned in_plane = 1U << IN_QA | 1U << IN_QB;
    unsigned inputs = 0;
    for (unsigned f = 0; f < def->factor_count; f++) {
        inputs |= def->functions[FN_FACTOR + f].inputs;
        def->axial_factors |= def->functions[FN_FACTOR + f].inputs & in_plane ? 0 : 1U << f;
    }
    def->triaxial = inputs & in_plane;
    def->oriented = inputs & (in_plane | 1U << IN_QC | 1U << IN_QAB);
    def->on_detector = inputs & (1U << IN_QX | 1U << IN_QY);
    def->band_limited =
        def->functions[FN_EXTENT].present && !def->structure_factor && !def->own_physics;
    def->angles[0] = def->angles[1] = def->angles[2] = -1;
    for (size_t i = 0; i < def->parameter_count; i++) {
        const halo_parameter *p = &def->parameters[i];
        def->sizes |= p->kind == KIND_VOLUME ? BIT(i) : 0;
        for (int a = 0; a < 3; a++)
            if (p->kind == KIND_ORIENTATION && strcmp(p->name, angle_names[a]) == 0)
                def->angles[a] = (int)i;
    }
}

uint64_t halo_definition_slds(const halo_definition *def) {
    uint64_t slds = 0;
    for (size_t i = 0; i < def->parameter_count && !def->hosted.curve; i++)
        slds |= def->parameters[i].kind == KIND_SLD ? BIT(i) : 0;
    return slds;
}

unsigned halo_definition_sld_factors(const halo_definition *def) {
    unsigned factors = 0;
    for (unsigned f = 0; f < def->factor_count; f++)
        if (def->functions[FN_FACTOR + f].parameters & halo_definition_slds(def))
            factors |= 1U << f;
    return factors;
}

bool halo_definition_is_averaged(const halo_definition *def, bool planar) {
    return def->oriented && !def->own_average && (!planar || def->angles[0] < 0);
}

uint64_t halo_definition_cut_sizes(const halo_definition *def, unsigned radius_mode) {
    const halo_function *fn = def->functions;
    if (def->hosted.curve)
        return 0;
    bool branches = radius_mode > 0 || !(fn[FN_WHICH_FORMULA].inputs >> IN_MODE & 1);
    return def->sizes &
           (fn[FN_VALID].parameters | (branches ? fn[FN_WHICH_FORMULA].parameters : 0) |
            (radius_mode > 0 ? fn[FN_EFFECTIVE_RADIUS].parameters : 0));
}

bool halo_definition_is_in_pieces(const halo_definition *def, bool planar) {
    return def->functions[FN_INNER_EXTENT].present &&
           (halo_definition_is_averaged(def, planar) ? def->triaxial : def->own_average && !planar);
}

static const char *what_is_lacking(const halo_definition *def) {
    const halo_function *fn = def->functions;
    bool integrates = false;
    for (unsigned f = 0; f < def->factor_count; f++)
        integrates |= fn[FN_FACTOR + f].inputs >> IN_RULES & 1;
    if (halo_definition_is_averaged(def, false) && !fn[FN_EXTENT].present)
        return "a function extent, to average over orientation; it returns the largest distance "
               "within the particle, as in double extent(double radius) { return 2 * radius; }";
    if (integrates && !fn[FN_INNER_EXTENT].present)
        return "a function inner_extent, to use rules";
    if (fn[FN_FEATURE_WIDTH].present && !fn[FN_FEATURE_Q].present)
        return "a function feature_q, to go with its feature_width";
    if (def->has_amplitude && !fn[FN_VOLUME].present)
        return "a function volume, to go with its amplitude";
    if (def->radius_modes > 0 && !fn[FN_EFFECTIVE_RADIUS].present)
        return "a function effective_radius, to go with its radius modes";
    if (def->radius_modes == 0 && fn[FN_EFFECTIVE_RADIUS].present)
        return "radius_modes in its table, to name the radii that effective_radius gives";
    if ((def->constants > 0) != fn[FN_PREPARE].present)
        return "both or neither of constants in its table and a function prepare";
    if (def->separable && def->constants > 0)
        return "either factors or constants, not both";
    if (def->terms > 1 && !def->separable && !def->with_mean)
        return "factors, to have more terms than 1";
    if (def->structure_factor &&
        (def->sizes || def->oriented || def->has_amplitude || def->parameter_count < 2 ||
         strcmp(def->parameters[0].name, "radius_effective") != 0 ||
         strcmp(def->parameters[1].name, "volfraction") != 0))
        return "intensity(q), no sizes, and radius_effective and volfraction as first parameters";
    return NULL;
}

halo_status halo_definition_bind(halo_definition *def, const char *physics, halo_error *err) {
    TRY(bind_functions(def, physics, err));
    find_shape(def);
    require_ranges(def);
    share_out_sizes(def);
    const char *lacking = what_is_lacking(def);
    return lacking ? fail_lacking(def, physics, lacking, err) : HALO_OK;
}
