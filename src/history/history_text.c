/* A history for people. The layout is not an interface. */
#include "base/clock.h"
#include "base/text.h"
#include "history/change_groups.h"
#include "history/history.h"
#include "history/repeats.h"
#include "render/columns.h"

#include <stdlib.h>

static int compare_cards(const void *left, const void *right)
{
    const struct card_place *a = *(const struct card_place *const *)left;
    const struct card_place *b = *(const struct card_place *const *)right;
    int order = text_compare(card_place_identity(a), card_place_identity(b));
    return order ? order : a < b ? -1 : 1;
}

static bool has_changed_nodes(const struct card_place *const *places, size_t count, time_t since)
{
    for (size_t i = 1; i < count; i++)
        if (!text_equal(places[i]->node_id, places[i - 1]->node_id) && places[i]->first >= since)
            return true;
    return false;
}

static void print_card(const struct card_place *const *places, size_t count, struct buffer *out)
{
    const struct card_place *last = places[count - 1];
    const char *serial = identity_serial(last->card);
    const char *uuid = identity_uuid(last->card);
    struct buffer name = {0};
    buffer_add(&name, last->kind->noun);
    if (serial)
        buffer_format(&name, " with serial %s", serial);
    if (uuid)
        buffer_format(&name, "%s %s", serial ? "," : "", uuid);
    buffer_add(out, "\n");
    print_line(out, "%s has been in:", name.data);
    buffer_free(&name);
    struct columns columns = {.width = 4};
    for (size_t i = 0; i < count; i++) {
        char *from = clock_format(places[i]->first);
        char *to = clock_format(places[i]->last);
        columns_add(&columns, " ");
        columns_add(&columns, places[i]->node_id);
        columns_add(&columns, places[i]->device_id);
        columns_take(&columns, format_text("%s to %s", from, to));
        free(from);
        free(to);
    }
    columns_print(&columns, out);
}

/* Each card that a search has found, and without one, each that has moved between nodes. */
static void print_cards(const struct history *history, struct sink *sink)
{
    size_t count = history->card_places.count;
    const struct card_place **places = allocate(count, sizeof(struct card_place *));
    for (size_t i = 0; i < count; i++)
        places[i] = &history->card_places.items[i];
    qsort(places, count, sizeof(struct card_place *), compare_cards);
    for (size_t start = 0, end = 0; start < count && sink_drain(sink); start = end) {
        for (end++;
             end < count && text_equal(card_place_identity(places[start]), card_place_identity(places[end]));)
            end++;
        if (history->archive->search || has_changed_nodes(places + start, end - start, history->since))
            print_card(places + start, end - start, &sink->text);
    }
    free(places);
}

void history_print_changes(const struct history *history, struct sink *sink)
{
    struct change_groups groups = {0};
    struct repeats repeats = {0};
    for (size_t i = 0; i < history->event_count; i++) {
        const struct event *event = &history->events[i];
        cJSON *lines = spool_read_json(&history->archive->spool, event->changes);
        repeats_count(&repeats, event->node_id, event->stamp.collected, lines);
        cJSON_Delete(lines);
    }
    for (size_t i = 0; i < history->event_count; i++) {
        const struct event *event = &history->events[i];
        cJSON *lines = spool_read_json(&history->archive->spool, event->changes);
        repeats_fold(&repeats, event->node_id, lines);
        change_groups_add(&groups, event->node_id, event->stamp.collected, lines);
        cJSON_Delete(lines);
    }
    change_groups_print(&groups, sink);
    repeats_free(&repeats);
}

void history_print(struct sink *sink, void *context)
{
    const struct history *history = context;
    history_print_changes(history, sink);
    if (!history->event_count)
        buffer_add(&sink->text, "No changes.\n");
    print_cards(history, sink);
}
