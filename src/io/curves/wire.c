#include "io/curves/wire.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>

#include "core/util.h"

typedef struct {
    int socket;
    bool sending;
    FILE *stream;
} wire;

/* A plain stream would raise SIGPIPE, and give up at any signal. */
static ssize_t receive(void *state, char *bytes, size_t size) {
    return TEMP_FAILURE_RETRY(recv(((wire *)state)->socket, bytes, size, 0));
}

static ssize_t send_all(void *state, const char *bytes, size_t size) {
    ssize_t step = 0;
    for (size_t sent = 0; sent < size && step >= 0; sent += (size_t)step)
        step = TEMP_FAILURE_RETRY(
            send(((wire *)state)->socket, bytes + sent, size - sent, MSG_NOSIGNAL));
    return step < 0 ? 0 : (ssize_t)size;
}

static halo_status begin(wire *w, int socket, halo_direction direction) {
    *w = (wire){.socket = socket, .sending = direction == HALO_SEND};
    w->stream = fopencookie(w, w->sending ? "w" : "r",
                            (cookie_io_functions_t){.read = receive, .write = send_all});
    return w->stream ? HALO_OK : HALO_ENOMEM;
}

static halo_status end(wire *w, halo_status status) {
    return fclose(w->stream) == 0 || status != HALO_OK ? status : HALO_EIO;
}

static halo_status carry(wire *w, void *bytes, size_t size) {
    size_t done = w->sending ? fwrite(bytes, 1, size, w->stream) : fread(bytes, 1, size, w->stream);
    return done == size ? HALO_OK : HALO_EIO;
}

#define CARRY(w, value) carry(w, &(value), sizeof(value))

/* A block that may be NULL. It arrives with a NUL after it. */
static halo_status carry_block(wire *w, void **block, size_t size) {
    uint8_t present = *block != NULL;
    TRY(CARRY(w, present));
    if (present && !w->sending && !(*block = calloc(size + 1, 1)))
        return HALO_ENOMEM;
    return present ? carry(w, *block, size) : HALO_OK;
}

static halo_status carry_text(wire *w, char **text) {
    uint32_t length = *text ? (uint32_t)strlen(*text) : 0;
    TRY(CARRY(w, length));
    return carry_block(w, (void **)text, length);
}

static halo_status carry_source(wire *w, halo_input *source) {
    TRY(carry_text(w, (char **)&source->name));
    TRY(CARRY(w, source->options));
    TRY(CARRY(w, source->size));
    return carry_block(w, (void **)&source->bytes, source->size);
}

halo_status halo_wire_source(int socket, halo_direction direction, halo_input *source) {
    wire w;
    TRY(begin(&w, socket, direction));
    return end(&w, carry_source(&w, source));
}

static halo_status carry_note(wire *w, halo_dataset *set, size_t k) {
    halo_note note = w->sending ? set->notes[k] : (halo_note){0};
    halo_status status = carry_text(w, &note.key);
    if (status == HALO_OK)
        status = carry_text(w, &note.value);
    if (w->sending)
        return status;
    if (status == HALO_OK && note.key && note.value)
        status = halo_dataset_note(set, note.key, note.value, NULL, NULL);
    free(note.key);
    free(note.value);
    return status;
}

/* All that the reader of NXcanSAS fills in. */
static halo_status carry_set(wire *w, halo_dataset *set) {
    size_t note_count = set->note_count;
    TRY(CARRY(w, set->count));
    TRY(CARRY(w, set->unit));
    TRY(CARRY(w, set->shape));
    TRY(CARRY(w, set->warnings_lost));
    TRY(CARRY(w, note_count));
    for (int k = 0; k < DATA_COLUMNS; k++) {
        TRY(carry_block(w, (void **)&set->column[k], set->count * sizeof(double)));
        if (w->sending)
            halo_dataset_remove(set, k);
    }
    for (size_t k = 0; k < note_count; k++)
        TRY(carry_note(w, set, k));
    for (size_t k = 0; k < HALO_MOST_WARNINGS; k++) {
        halo_status status = carry_text(w, &set->warnings[k]);
        set->warning_count += !w->sending && set->warnings[k];
        TRY(status);
    }
    return carry_text(w, &set->fault);
}

static halo_status carry_outcome(wire *w, halo_error *outcome, halo_datasets *list) {
    size_t count = list->count;
    TRY(CARRY(w, *outcome));
    TRY(CARRY(w, count));
    for (size_t i = 0; i < count && outcome->status == HALO_OK; i++) {
        halo_dataset *set = w->sending ? list->set[i] : NULL;
        if (!w->sending)
            TRY(halo_datasets_add(list, &set, NULL));
        TRY(carry_set(w, set));
    }
    return HALO_OK;
}

halo_status halo_wire_outcome(int socket, halo_direction direction, halo_error *outcome,
                              halo_datasets *list) {
    wire w;
    TRY(begin(&w, socket, direction));
    return end(&w, carry_outcome(&w, outcome, list));
}
