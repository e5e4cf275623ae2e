/* Hydrogens are those of pH 7, whatever the file has: Lys, Arg and a chain's first N are charged,
 * acids and phosphates are bare, and His has one NH in its ring. */
#include "sas/atoms/chemistry.h"

#include <ctype.h>
#include <string.h>

#include "core/text.h"
#include "core/util.h"

/* After each atom's name stand its hydrogens, or "a" for the one of an aromatic carbon. */
#define BACKBONE " N:1 CA:1 C:0 O:0"
#define SUGAR " C5':2 C4':1 O4':0 C3':1 O3':0 C2':1 C1':1"
#define PURINE SUGAR " N9:0 C8:a N7:0 C5:0 C6:0 N3:0 C4:0"
#define PYRIMIDINE SUGAR " N1:0 C2:0 O2:0 C4:0 C6:a"

static const struct {
    const char *names, *atoms;
} residues[] = {
    {" ALA ", BACKBONE " CB:3"},
    {" ARG ", BACKBONE " CB:2 CG:2 CD:2 NE:1 CZ:0 NH1:2 NH2:2"},
    {" ASN ", BACKBONE " CB:2 CG:0 OD1:0 ND2:2"},
    {" ASP ASH ", BACKBONE " CB:2 CG:0 OD1:0 OD2:0"},
    {" CYS CYX CYM ", BACKBONE " CB:2 SG:1"},
    {" GLN ", BACKBONE " CB:2 CG:2 CD:0 OE1:0 NE2:2"},
    {" GLU GLH ", BACKBONE " CB:2 CG:2 CD:0 OE1:0 OE2:0"},
    {" GLY ", " N:1 CA:2 C:0 O:0"},
    {" HIS HID HIE HIP HSD HSE HSP ", BACKBONE " CB:2 CG:0 ND1:0 CD2:a CE1:a NE2:1"},
    {" ILE ", BACKBONE " CB:1 CG1:2 CG2:3 CD1:3"},
    {" LEU ", BACKBONE " CB:2 CG:1 CD1:3 CD2:3"},
    {" LYS LYN ", BACKBONE " CB:2 CG:2 CD:2 CE:2 NZ:3"},
    {" MET ", BACKBONE " CB:2 CG:2 SD:0 CE:3"},
    {" MSE ", BACKBONE " CB:2 CG:2 SE:0 CE:3"},
    {" PHE ", BACKBONE " CB:2 CG:0 CD1:a CD2:a CE1:a CE2:a CZ:a"},
    {" PRO ", " N:0 CA:1 C:0 O:0 CB:2 CG:2 CD:2"},
    {" SER ", BACKBONE " CB:2 OG:1"},
    {" THR ", BACKBONE " CB:1 OG1:1 CG2:3"},
    {" TRP ", BACKBONE " CB:2 CG:0 CD1:a CD2:0 NE1:1 CE2:0 CE3:a CZ2:a CZ3:a CH2:a"},
    {" TYR ", BACKBONE " CB:2 CG:0 CD1:a CD2:a CE1:a CE2:a CZ:0 OH:1"},
    {" VAL ", BACKBONE " CB:1 CG1:3 CG2:3"},
    {" A DA RA ADE A3 A5 DA3 DA5 ", PURINE " N6:2 N1:0 C2:a"},
    {" G DG RG GUA G3 G5 DG3 DG5 ", PURINE " O6:0 N1:1 C2:0 N2:2"},
    {" C DC RC CYT C3 C5 DC3 DC5 ", PYRIMIDINE " N3:0 N4:2 C5:a"},
    {" U DU RU URA U3 U5 ", PYRIMIDINE " N3:1 O4:0 C5:a"},
    {" T DT THY DT3 DT5 ", PYRIMIDINE " N3:1 O4:0 C5:0 C7:3"},
};

/* That a residue may have, or not. */
static const char OPTIONAL[] =
    " O2':1 O5':0 P:0 OP1:0 OP2:0 OP3:0 O1P:0 O2P:0 O3P:0 OXT:0 OT2:0 OC2:0 O2:0";
static const char WATERS[] = " HOH DOD WAT H2O D2O SOL SPC TIP ";
static const double LONGEST_BOND = 2.5, LONGEST_TO_HYDROGEN = 1.6, COINCIDENT = 0.5; /* Å */

/* Where " WORD" and the mark stand in a list. */
static const char *listed(const char *list, const char *word, size_t most, char mark) {
    char key[16] = " ";
    size_t length = strnlen(word, MIN(most, sizeof key - 3));
    for (size_t k = 0; k < length; k++)
        key[k + 1] = (char)(word[k] == '*' ? '\'' : toupper((unsigned char)word[k]));
    key[length + 1] = mark;
    const char *found = strstr(list, key);
    return found ? found + length + 2 : NULL;
}

static void add_name(halo_names *names, const char *name) {
    size_t used = strlen(names->text), length = strlen(name);
    for (const char *at = names->text; length && (at = strstr(at, name)); at++)
        if ((at == names->text || at[-1] == ' ') && (!at[length] || at[length] == ','))
            return;
    if (names->count++ < 6)
        halo_format(names->text + used, sizeof names->text - used, "%s%s", used ? ", " : "", name);
}

typedef struct {
    size_t first, end;
    const char *atoms; /* of the table; NULL if it is unknown */
} residue;

static const halo_atom *atom_named(const halo_chemistry *c, residue r, const char *name) {
    for (size_t i = r.first; i < r.end; i++)
        if (c->groups[i].element && listed(name, c->atoms[i].name, SIZE_MAX, ' '))
            return &c->atoms[i];
    return NULL;
}

static halo_group *group_of(const halo_chemistry *c, const halo_atom *atom) {
    return &c->groups[atom - c->atoms];
}

static bool same_chain(const halo_atom *a, const halo_atom *b) {
    return a->copy == b->copy && a->model == b->model && strcmp(a->chain, b->chain) == 0;
}

static residue residue_at(const halo_chemistry *c, size_t first) {
    const halo_atom *a = &c->atoms[first];
    residue r = {first, first + 1, NULL};
    while (r.end < c->count && same_chain(a, &c->atoms[r.end]) &&
           strcmp(a->residue, c->atoms[r.end].residue) == 0 &&
           strcmp(a->kind, c->atoms[r.end].kind) == 0)
        r.end++;
    for (size_t k = 0; k < COUNT_OF(residues) && !r.atoms; k++)
        r.atoms = listed(residues[k].names, a->kind, strncmp(a->kind, "HIS", 3) ? SIZE_MAX : 3, ' ')
                      ? residues[k].atoms
                      : NULL;
    return r;
}

static const char *hydrogens_of(const char *atoms, const char *name) {
    static const char *const other[][2] = {
        {" C5M C5A ", "C7"}, {" CD ", "CD1"}, {" OT1 OC1 O1 ", "O"}};
    const char *found = listed(atoms, name, SIZE_MAX, ':');
    for (size_t k = 0; k < COUNT_OF(other) && !found; k++)
        found = listed(other[k][0], name, SIZE_MAX, ' ') ? listed(atoms, other[k][1], SIZE_MAX, ':')
                                                         : NULL;
    return found;
}

static void read_known(halo_chemistry *c, residue r) {
    const halo_atom *first = &c->atoms[r.first];
    size_t lacking = 0;
    for (const char *at = r.atoms; *at; at++)
        lacking += *at == ':';
    for (size_t i = r.first; i < r.end; i++) {
        halo_group *g = &c->groups[i];
        const char *name = c->atoms[i].name, *own = hydrogens_of(r.atoms, name);
        const char *count = own ? own : listed(OPTIONAL, name, SIZE_MAX, ':');
        if (count)
            g->element = halo_element_find(name, strcasecmp(name, "SE") == 0 ? 2 : 1);
        c->found.deuterium += g->element == halo_elements;
        if (halo_is_hydrogen(g->element))
            g->element = NULL;
        g->aromatic = count && *count == 'a';
        g->hydrogens = g->aromatic ? 1 : count ? *count - '0' : 0;
        lacking -= own && lacking > 0;
    }
    const halo_atom *c2 = atom_named(c, r, " C2' "), *o5 = c2 ? atom_named(c, r, " O5' ") : NULL;
    if (c2 && !atom_named(c, r, " O2' "))
        group_of(c, c2)->hydrogens = 2;
    if (o5 && !atom_named(c, r, " P "))
        group_of(c, o5)->hydrogens = 1;
    char name[64];
    halo_format(name, sizeof name, "%s %s%s", first->kind, first->chain, first->residue);
    if (lacking > 0 && first->copy == 0)
        add_name(&c->found.incomplete, name);
}

static void read_residue(halo_chemistry *c, residue r) {
    const halo_atom *first = &c->atoms[r.first];
    bool water = listed(WATERS, first->kind, 3, ' '),
         kept = water ? c->waters : c->hetero || !first->hetero;
    for (size_t i = r.first; i < r.end && kept; i++) {
        const halo_atom *atom = &c->atoms[i];
        bool is_ion =
            r.end == r.first + 1 && !atom->stated && !c->bare; /* such as NA, in a record ATOM */
        const halo_element *named =
            is_ion && strncasecmp(atom->name, atom->kind, 2) == 0
                ? halo_element_find(atom->name, strcspn(atom->name, "0123456789+-"))
                : NULL;
        c->groups[i] =
            (halo_group){named ? named : atom->element, water ? 2 : 0, .water = water, .weight = 1};
        if (water && strcmp(atom->element->symbol, "O") != 0)
            c->groups[i].element = NULL;
        else if (*atom->unknown)
            add_name(&c->found.elements, atom->unknown);
    }
    if (kept && r.atoms)
        read_known(c, r);
    else if (kept && !water && !c->bare && (r.end > r.first + 1 || !c->atoms[r.first].hetero) &&
             !listed(" NA CL K MG ZN CA ", first->kind, SIZE_MAX, ' '))
        add_name(&c->found.residues, *first->kind ? first->kind : "one with no name");
}

static bool is_linked(const halo_chemistry *c, residue r) {
    const halo_atom *alpha = atom_named(c, r, " CA C1' ");
    return (alpha && strcmp(group_of(c, alpha)->element->symbol, "C") == 0) ||
           listed(" ACE NH2 NME ", c->atoms[r.first].kind, SIZE_MAX, ' ');
}

/* Between two residues of chains, either of which may be empty. */
static void join(halo_chemistry *c, residue before, residue after) {
    const halo_atom *tail = atom_named(c, before, " C O3' "), *head = atom_named(c, after, " N P ");
    const halo_atom *a = &c->atoms[before.first], *b = &c->atoms[MIN(after.first, c->count - 1)];
    bool bonded =
        tail && head && halo_distance_squared(tail->at, head->at) < LONGEST_BOND * LONGEST_BOND;
    long step = strtol(b->residue, NULL, 10) - strtol(a->residue, NULL, 10);
    bool ends =
        before.end == before.first || after.end == after.first || !same_chain(a, b) || step < 0;
    if (!bonded && ends && head && after.atoms && toupper((unsigned char)*head->name) == 'N')
        group_of(c, head)->hydrogens += 2;
    if (!bonded && ends && tail && before.atoms && toupper((unsigned char)*tail->name) == 'O')
        group_of(c, tail)->hydrogens = 1;
    char name[64];
    halo_format(name, sizeof name, "%s%s to %s", a->chain, a->residue, b->residue);
    if (!bonded && !ends && step > 1 && a->copy == 0)
        add_name(&c->found.gaps, name);
}

static void read_residues(halo_chemistry *c) {
    residue last = {0}, r;
    for (size_t first = 0; first < c->count; first = r.end) {
        r = c->bare ? (residue){0, c->count, NULL} : residue_at(c, first);
        read_residue(c, r);
        if (c->bare || !is_linked(c, r))
            continue;
        c->found.linked += c->atoms[first].copy == 0;
        join(c, last, r);
        last = r;
    }
    join(c, last, (residue){c->count, c->count, NULL});
}

static bool is_polar(const halo_element *e) { return !e->symbol[1] && strchr("NOS", *e->symbol); }

/* A hydrogen of the file goes to the nearest atom, if there is one. */
static void attach(halo_chemistry *c, size_t i, const halo_neighbour **near) {
    const halo_neighbour *nearest = NULL;
    for (size_t k = halo_neighbours_find(&c->near, c->atoms[i].at, LONGEST_TO_HYDROGEN, near);
         k-- > 0;)
        if (!nearest || halo_distance_squared(near[k]->at, c->atoms[i].at) <
                            halo_distance_squared(nearest->at, c->atoms[i].at))
            nearest = near[k];
    halo_group *own = &c->groups[i], *host = nearest ? &c->groups[nearest->index] : NULL;
    if (!host)
        return;
    own->labile = is_polar(host->element);
    host->hydrogens++;
    host->aromatic = halo_neighbours_find(&c->near, nearest->at, 1.75, near) == 3; /* with itself */
    c->found.deuterium += !c->bare && own->element == halo_elements;
    own->element = c->bare ? own->element : NULL;
}

/* halo's own, after the packing volumes of Tsai et al., J. Mol. Biol. 290, 253 (1999). */
static double volume_of(const halo_group *g) {
    static const struct {
        const char *symbol;
        double by_hydrogens[4];
    } volumes[] = {{"C", {9.7, 13.2, 23.5, 36.7}},   {"N", {8.7, 14.5, 22.7, 21.4}},
                   {"O", {15.9, 18, 30, 30}},        {"S", {29.2, 36.7, 36.7, 36.7}},
                   {"Se", {29.2, 36.7, 36.7, 36.7}}, {"P", {11.8, 11.8, 11.8, 11.8}}};
    for (size_t k = 0; k < COUNT_OF(volumes); k++)
        if (strcmp(g->element->symbol, volumes[k].symbol) == 0)
            return k == 0 && g->aromatic && g->hydrogens == 1
                       ? 20.9
                       : volumes[k].by_hydrogens[MIN(g->hydrogens, 3)];
    return halo_is_hydrogen(g->element) ? 0 : 15;
}

static void complete(halo_chemistry *c, size_t i, bool has_copies, const halo_neighbour **near) {
    halo_group *g = &c->groups[i];
    const halo_atom *atom = &c->atoms[i];
    for (size_t k = strcasecmp(atom->name, "SG") == 0
                        ? halo_neighbours_find(&c->near, atom->at, LONGEST_BOND, near)
                        : 0;
         k-- > 0;)
        if (near[k]->index != i && strcasecmp(c->atoms[near[k]->index].name, "SG") == 0)
            g->hydrogens = 0;
    size_t others = 0;
    for (size_t k = has_copies ? halo_neighbours_find(&c->near, atom->at, COINCIDENT, near) : 0;
         k-- > 0;)
        others += c->atoms[near[k]->index].copy != atom->copy;
    g->weight = 1 / (1 + (double)others);
    c->found.coincident += others > 0;
    g->labile |= g->hydrogens > 0 && is_polar(g->element);
    g->volume = volume_of(g);
    g->hydrogens = c->bare ? 0 : g->hydrogens;
}

halo_status halo_chemistry_find(halo_chemistry *c, halo_error *err) {
    halo_neighbour *heavy = calloc(c->count, sizeof *heavy);
    if (!heavy || !(c->groups = calloc(c->count, sizeof *c->groups))) {
        free(heavy);
        return halo_fail_memory(err);
    }
    read_residues(c);
    size_t count = 0;
    double largest = 0;
    for (size_t i = 0; i < c->count; i++) {
        if (!c->groups[i].element || halo_is_hydrogen(c->groups[i].element))
            continue;
        largest = MAX(largest, c->groups[i].element->radius);
        heavy[count++] =
            (halo_neighbour){{c->atoms[i].at[0], c->atoms[i].at[1], c->atoms[i].at[2]}, 0, i};
    }
    halo_status status =
        halo_neighbours_init(&c->near, heavy, count, 2 * (largest + HALO_PROBE), err);
    free(heavy);
    TRY(status);
    const halo_neighbour *near[HALO_MOST_NEIGHBOURS];
    for (size_t i = 0; i < c->count; i++)
        if (halo_is_hydrogen(c->groups[i].element))
            attach(c, i, near);
    for (size_t i = 0; i < c->count; i++)
        if (c->groups[i].element)
            complete(c, i, c->atoms[c->count - 1].copy > 0, near);
    return HALO_OK;
}
