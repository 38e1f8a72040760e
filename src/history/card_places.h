/* Where a card was, and from when to when. */
#ifndef GPUINV_HISTORY_CARD_PLACES_H
#define GPUINV_HISTORY_CARD_PLACES_H

#include "document/document.h"

#include <time.h>

struct card_place {
    const char *node_id;
    const struct device_kind *kind;
    char *device_id;
    cJSON *card; /* what tells it from others */
    time_t first;
    time_t last;
    size_t last_entry; /* of its server's documents, the last that has it, also without its identity */
    size_t server;
    bool is_open; /* nothing has shown since that the card is gone */
};

struct card_places {
    struct card_place *items;
    size_t count;
};

/* Goes on to a node's next document. With a search, only the cards that it finds count; without, all GPUs do.
 * A card that stops telling who it is, as a lost one does, is taken to be still there. */
void card_places_advance(struct card_places *places, const char *node_id, const cJSON *document,
                         time_t collected, const char *search);
/* Moves all of them to the end of others. */
void card_places_move(struct card_places *from, struct card_places *to);
/* What tells a card from all others. */
const char *card_place_identity(const struct card_place *place);
void card_places_free(struct card_places *places);

#endif
