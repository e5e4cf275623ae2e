#include "sas/definition.h"

#include <ctype.h>
#include <string.h>

#include "core/text.h"
#include "core/util.h"

const char *const halo_parameter_kind_names[] = {"plain", "sld", "volume", "orientation", NULL};
const char *const halo_function_names[] = {"valid",        "prepare",          "volume",
                                           "shell_volume", "effective_radius", "extent",
                                           "width",        "inner_extent"};
const char *const halo_input_names[] = {"q",   "qx",    "qy",        "qa",   "qb",  "qc",
                                        "qab", "rules", "constants", "term", "mode"};

typedef struct {
    const char *start;
    size_t length;
} token;

static bool in_word(char c) { return isalnum((unsigned char)c) || c == '_'; }

/* The next word or other character, past comments and directives. At the end its length is 0. */
static token next_token(const char **text) {
    const char *at = *text;
    for (;;) {
        at += strspn(at, " \t\r\n");
        if (*at == '#' || strncmp(at, "//", 2) == 0) {
            at += strcspn(at, "\n");
        } else if (strncmp(at, "/*", 2) == 0) {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else {
            break;
        }
    }
    token t = {at, *at != '\0'};
    while (in_word(*at) && in_word(at[t.length]))
        t.length++;
    *text = at + t.length;
    return t;
}

static bool spells(token t, const char *word) {
    return strlen(word) == t.length && strncmp(t.start, word, t.length) == 0;
}

/* The text behind the opening bracket of the function's signature, or NULL. */
static const char *find_signature(const char *physics, const char *name) {
    int depth = 0;
    token last = {"", 0};
    for (token t; (t = next_token(&physics)).length > 0; last = t) {
        if (depth == 0 && *t.start == '(' && spells(last, name))
            return physics;
        depth += (*t.start == '{') - (*t.start == '}');
    }
    return NULL;
}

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

static halo_status add_argument(const halo_definition *def, halo_function *fn, unsigned allowed,
                                token word, halo_error *err) {
    const char *names[HALO_MOST_PARAMETERS + IN_COUNT];
    char texts[COUNT_OF(names)][HALO_NAME_SIZE];
    size_t count = 0;
    for (size_t i = 0; i < IN_COUNT + def->parameter_count; i++) {
        if (!argument_name(def, i, allowed, texts[i]))
            continue;
        names[count++] = texts[i];
        if (!spells(word, texts[i]) || fn->count == COUNT_OF(fn->arguments))
            continue;
        fn->arguments[fn->count++] = (uint8_t)i;
        if (i < IN_COUNT)
            fn->inputs |= 1U << i;
        else
            for (size_t k = 0; k < MAX(def->parameters[i - IN_COUNT].length, 1); k++)
                fn->parameters |= BIT(i - IN_COUNT + k);
        return HALO_OK;
    }
    char what[160], name[100];
    halo_format(what, sizeof what, "argument of %s() in %s:", fn->name, def->name);
    halo_format(name, sizeof name, "%.*s", (int)word.length, word.start);
    return halo_fail_unknown(err, what, name, names, count);
}

static halo_status bind_function(halo_definition *def, const char *physics, size_t which,
                                 const char *name, unsigned allowed, halo_error *err) {
    halo_function *fn = &def->functions[which];
    const char *text = find_signature(physics, name);
    halo_format(fn->name, sizeof fn->name, "%s", name);
    fn->present = text != NULL;
    token word = {"void", 4};
    for (token t; text && (t = next_token(&text)).length > 0;) {
        if (isalpha((unsigned char)*t.start))
            word = t;
        if ((*t.start == ',' || *t.start == ')') && !spells(word, "void"))
            TRY(add_argument(def, fn, allowed, word, err));
        if (*t.start == ')')
            break;
    }
    return HALO_OK;
}

static halo_status bind_functions(halo_definition *def, const char *physics, halo_error *err) {
    for (size_t i = 0; i < FN_FACTOR; i++) {
        unsigned allowed = i == FN_PREPARE            ? 1U << IN_CONSTANTS
                           : i == FN_EFFECTIVE_RADIUS ? 1U << IN_MODE
                                                      : 0;
        TRY(bind_function(def, physics, i, halo_function_names[i], allowed, err));
    }
    def->separable = def->factor_count > 0;
    def->has_amplitude =
        def->separable ? !def->intensity_factors : find_signature(physics, "amplitude") != NULL;
    if (!def->separable)
        halo_format(def->factors[def->factor_count++], HALO_NAME_SIZE, "%s",
                    def->has_amplitude ? "amplitude" : "intensity");
    for (size_t f = 0; f < def->factor_count; f++) {
        TRY(bind_function(def, physics, FN_FACTOR + f, def->factors[f], (1U << IN_MODE) - 1, err));
        if (!def->functions[FN_FACTOR + f].present)
            return halo_fail(err, HALO_EINVAL, "the physics of %s has no function %s%s", def->name,
                             def->factors[f], def->separable ? "" : " or amplitude");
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
    def->band_limited = def->functions[FN_EXTENT].present && !def->structure_factor;
    def->angles[0] = def->angles[1] = def->angles[2] = -1;
    for (size_t i = 0; i < def->parameter_count; i++) {
        const halo_parameter *p = &def->parameters[i];
        def->sizes |= p->kind == KIND_VOLUME ? BIT(i) : 0;
        for (int a = 0; a < 3; a++)
            if (p->kind == KIND_ORIENTATION && strcmp(p->name, angle_names[a]) == 0)
                def->angles[a] = (int)i;
    }
}

bool halo_definition_is_averaged(const halo_definition *def, bool planar) {
    return def->oriented && !def->own_average && (!planar || def->angles[0] < 0);
}

static const char *what_is_lacking(const halo_definition *def) {
    const halo_function *fn = def->functions;
    bool integrates = false;
    for (unsigned f = 0; f < def->factor_count; f++)
        integrates |= fn[FN_FACTOR + f].inputs >> IN_RULES & 1;
    if (halo_definition_is_averaged(def, false) && !fn[FN_EXTENT].present)
        return "a function extent, to average over orientation";
    if (integrates && !fn[FN_INNER_EXTENT].present)
        return "a function inner_extent, to use rules";
    if (def->has_amplitude && !fn[FN_VOLUME].present)
        return "a function volume, to go with its amplitude";
    if (def->radius_modes > 0 && !fn[FN_EFFECTIVE_RADIUS].present)
        return "a function effective_radius, to go with its radius modes";
    if (def->separable && def->constants > 0)
        return "either factors or constants, not both";
    if (def->terms < 1 || def->terms > (def->separable ? HALO_MOST_TERMS : 1))
        return "1 to 6 terms, and factors to have more than 1";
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
    return lacking ? halo_fail(err, HALO_EINVAL, "model %s needs %s", def->name, lacking) : HALO_OK;
}
