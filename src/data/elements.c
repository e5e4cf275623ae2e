#include "data/elements.h"

#include <string.h>
#include <strings.h>

#include "core/util.h"

/* Bondi, J. Phys. Chem. 68, 441 (1964), with the commonest first. D is deuterium. */
static const halo_element bondi[] = {
    {"C", 1.70},  {"N", 1.55},  {"O", 1.52},  {"H", 1.20},  {"S", 1.80},  {"P", 1.80},
    {"D", 1.20},  {"He", 1.40}, {"Li", 1.82}, {"F", 1.47},  {"Ne", 1.54}, {"Na", 2.27},
    {"Mg", 1.73}, {"Si", 2.10}, {"Cl", 1.75}, {"Ar", 1.88}, {"K", 2.75},  {"Ni", 1.63},
    {"Cu", 1.40}, {"Zn", 1.39}, {"Ga", 1.87}, {"As", 1.85}, {"Se", 1.90}, {"Br", 1.85},
    {"Kr", 2.02}, {"Pd", 1.63}, {"Ag", 1.72}, {"Cd", 1.58}, {"In", 1.93}, {"Sn", 2.17},
    {"Te", 2.06}, {"I", 1.98},  {"Xe", 2.16}, {"Pt", 1.75}, {"Au", 1.66}, {"Hg", 1.55},
    {"Tl", 1.96}, {"Pb", 2.02}, {"U", 1.86},
};

/* The rest of the main group: Mantina et al., J. Phys. Chem. A 113, 5806 (2009). */
static const halo_element mantina[] = {
    {"Be", 1.53}, {"B", 1.92},  {"Al", 1.84}, {"Ca", 2.31}, {"Ge", 2.11}, {"Rb", 3.03},
    {"Sr", 2.49}, {"Sb", 2.06}, {"Cs", 3.43}, {"Ba", 2.68}, {"Bi", 2.07}, {"Po", 1.97},
    {"At", 2.02}, {"Rn", 2.20}, {"Fr", 3.48}, {"Ra", 2.83},
};

/* The other metals: Alvarez, Dalton Trans. 42, 8617 (2013). */
static const halo_element alvarez[] = {
    {"Sc", 2.58}, {"Ti", 2.46}, {"V", 2.42},  {"Cr", 2.45}, {"Mn", 2.45}, {"Fe", 2.44},
    {"Co", 2.40}, {"Y", 2.75},  {"Zr", 2.52}, {"Nb", 2.56}, {"Mo", 2.45}, {"Tc", 2.44},
    {"Ru", 2.46}, {"Rh", 2.44}, {"La", 2.98}, {"Ce", 2.88}, {"Pr", 2.92}, {"Nd", 2.95},
    {"Sm", 2.90}, {"Eu", 2.87}, {"Gd", 2.83}, {"Tb", 2.79}, {"Dy", 2.87}, {"Ho", 2.81},
    {"Er", 2.83}, {"Tm", 2.79}, {"Yb", 2.80}, {"Lu", 2.74}, {"Hf", 2.63}, {"Ta", 2.53},
    {"W", 2.57},  {"Re", 2.49}, {"Os", 2.48}, {"Ir", 2.41}, {"Ac", 2.80}, {"Th", 2.93},
    {"Pa", 2.88}, {"Np", 2.82}, {"Pu", 2.81}, {"Am", 2.83}, {"Cm", 3.05}, {"Bk", 3.40},
    {"Cf", 3.05}, {"Es", 2.70},
};

static const halo_element *find_in(const halo_element *table, size_t count, const char *symbol,
                                   size_t length) {
    for (size_t i = 0; i < count; i++)
        if (strlen(table[i].symbol) == length && strncasecmp(table[i].symbol, symbol, length) == 0)
            return &table[i];
    return NULL;
}

const halo_element *halo_element_find(const char *symbol, size_t length) {
    const halo_element *found = find_in(bondi, COUNT_OF(bondi), symbol, length);
    if (!found)
        found = find_in(mantina, COUNT_OF(mantina), symbol, length);
    return found ? found : find_in(alvarez, COUNT_OF(alvarez), symbol, length);
}
