/* Structures that are made from others: an assembly, and the text of a PDB file. */
#include <string.h>

#include "core/text.h"
#include "core/util.h"
#include "io/structure/structure.h"

static void move(const double transform[3][4], const double from[3], double to[3]) {
    for (int a = 0; a < 3; a++)
        to[a] = transform[a][0] * from[0] + transform[a][1] * from[1] + transform[a][2] * from[2] +
                transform[a][3];
}

static bool is_among(const halo_atom *atom, const char *chains) {
    char key[sizeof atom->label + 2] = ",";
    stpcpy(stpcpy(key + 1, atom->label), ",");
    return strstr(chains, key);
}

halo_status halo_structure_assemble(halo_structure *structure, const char *name,
                                    const halo_copy *copies, size_t count, halo_error *err) {
    halo_atom *atoms = NULL;
    size_t used = 0, capacity = 0;
    halo_status status = HALO_OK;
    for (size_t k = 0; k < count; k++)
        for (const halo_atom *atom = structure->atoms;
             atom < structure->atoms + structure->count && status == HALO_OK; atom++) {
            if (!is_among(atom, copies[k].chains) ||
                (status = GROW(atoms, capacity, used + 1, err)) != HALO_OK)
                continue;
            atoms[used] = *atom;
            atoms[used].copy = (unsigned)k;
            move(copies[k].transform, atom->at, atoms[used].at);
            if (!(fabs(atoms[used].at[0]) + fabs(atoms[used].at[1]) + fabs(atoms[used].at[2]) <=
                  1e6) ||
                ++used > HALO_MOST_ATOMS)
                status = halo_fail(err, HALO_ERANGE,
                                   "%s: the assembly is too large; expected at most %d atoms, "
                                   "within a million angstroms of 0",
                                   name, HALO_MOST_ATOMS);
        }
    if (status == HALO_OK && used == 0)
        status =
            halo_fail(err, HALO_EINVAL, "%s: the assembly names no chain that the file has", name);
    free(status == HALO_OK ? structure->atoms : atoms);
    if (status == HALO_OK)
        structure->atoms = atoms, structure->count = used, structure->capacity = capacity;
    return status;
}

/* Its own, if that is one letter that no other chain has; or else the next that is free. */
static char letter_of(const halo_atom *atom, const halo_structure *s, const char *theirs,
                      char *taken) {
    static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
    char own = (char)(*atom->chain ? *atom->chain : ' ');
    if (strlen(atom->chain) > 1 || strchr(theirs, own)) {
        const char *next = letters;
        for (bool is_free = false; *next && !is_free; next += !is_free) {
            is_free = !strchr(taken, *next);
            for (size_t i = 0; i < s->count && is_free; i++)
                is_free = s->atoms[i].chain[0] != *next || s->atoms[i].chain[1];
        }
        own = (char)(*next ? *next : letters[(size_t)(atom - s->atoms) % 61]);
    }
    if (!strchr(taken, own))
        taken[strlen(taken)] = own;
    return own;
}

/* Past 9999, in hybrid-36. */
static void spell_residue(const char *residue, char out[6]) {
    char *code;
    long number = strtol(residue, &code, 10), value = number - 10000 + 10L * 36 * 36 * 36;
    halo_format(out, 6, "%4ld%.1s ", MIN(MAX(number, -999), 9999), code);
    for (int k = 3; k >= 0 && number > 9999; k--, value /= 36)
        out[k] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[value % 36];
}

halo_status halo_pdb_write(const halo_structure *s, const double transform[3][4], size_t serial,
                           char taken[128], char *out, halo_error *err) {
    char theirs[128], letter = 0, residue[6], element[3];
    memcpy(theirs, taken, sizeof theirs);
    for (const halo_atom *atom = s->atoms; atom < s->atoms + s->count;
         atom++, out += HALO_PDB_LINE) {
        double at[3];
        move(transform, atom->at, at);
        if (MIN(MIN(at[0], at[1]), at[2]) < -999.999 || MAX(MAX(at[0], at[1]), at[2]) > 9999.999)
            return halo_fail(
                err, HALO_ERANGE,
                "an atom lies at %g, %g, %g, which a PDB file cannot hold; expected -999 to 9999",
                at[0], at[1], at[2]);
        if (atom == s->atoms || strcmp(atom->chain, atom[-1].chain) != 0)
            letter = letter_of(atom, s, theirs, taken);
        spell_residue(atom->residue, residue);
        bool is_short = strlen(atom->name) < 4 && !atom->element->symbol[1];
        element[0] = atom->element->symbol[0],
        element[1] = (char)(atom->element->symbol[1] & ~0x20), element[2] = '\0';
        halo_format(out, HALO_PDB_LINE + 1,
                    "%s%5zu %s%-*.4s %3.3s %c%s   %8.3f%8.3f%8.3f  1.00  0.00          %2s\n",
                    atom->hetero ? "HETATM" : "ATOM  ", ++serial % 100000, is_short ? " " : "",
                    4 - is_short, atom->name, atom->kind, letter, residue, at[0], at[1], at[2],
                    atom->stated ? element : "");
    }
    return HALO_OK;
}
