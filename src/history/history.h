/* What changed, when and where: the differences between each server's documents, one after the other. */
#ifndef GPUINV_HISTORY_HISTORY_H
#define GPUINV_HISTORY_HISTORY_H

#include "archive/archive.h"
#include "base/sink.h"
#include "history/card_places.h"

struct event {
    const char *node_id;
    struct stamp stamp;
    time_t previous;
    struct spooled changes; /* as diff_make or, for people, diff_list_lines gives them */
};

/* Start with the settings and zeros. */
struct history {
    struct archive *archive;
    time_t since; /* earlier events are left out; 0 for none */
    bool is_for_people;
    cJSON *
        summary; /* NULL, or an object that gets the nodes and devices of the summary in place of any event */

    struct event *events; /* oldest first */
    size_t event_count;
    struct card_places card_places; /* by the time they began */
    bool has_lost_documents;
    size_t next_event; /* for history_next_event */
};

void history_make(struct history *history);
void history_free(struct history *history);

/* The next event as JSON, which the caller owns; NULL after the last. The context is the history. */
cJSON *history_next_event(void *context);
/* The places of the cards as JSON, which the caller owns. */
cJSON *history_describe_card_places(const struct history *history);
/* All of it for people, with one line for nodes that changed alike. The context is the history. */
sink_producer history_print;
/* Only its events. */
void history_print_changes(const struct history *history, struct sink *sink);

#endif
