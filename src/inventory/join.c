/* Joining views into cards: by PCI address, then by UUID, then only where nothing else can be meant.
 * Never by index, name or serial. */
#include "inventory/join.h"

#include "base/text.h"

#include <stdlib.h>

static const struct walker *walker_of(const struct view *view)
{
    return view->answer->job.walker;
}

static void attach(struct card *card, struct view *view)
{
    /* Views lie in order of trust, whenever each is placed. */
    card->views = grow(card->views, card->view_count, sizeof(struct view *));
    size_t at = card->view_count++;
    for (; at && card->views[at - 1] > view; at--)
        card->views[at] = card->views[at - 1];
    card->views[at] = view;
    view->card = card;
}

static void add_card(struct node *node, struct view *view)
{
    struct card *card = allocate(1, sizeof *card);
    card->node = node;
    card->has_address = view->address_count && !view->is_guess;
    card->address = view->addresses[0];
    card->vendor = view->vendor;
    node->cards = grow(node->cards, node->card_count, sizeof(struct card *));
    node->cards[node->card_count++] = card;
    attach(card, view);
}

static bool may_be_at(const struct view *view, struct address address)
{
    for (size_t i = 0; i < view->address_count; i++) {
        struct address own = view->addresses[i];
        if (view->lacks_domain)
            own.domain = address.domain;
        if (address_compare(own, address) == 0)
            return true;
    }
    return false;
}

/* Each test says whether a card can be the view's. */
typedef bool (*test)(const struct card *card, const struct view *view);

static bool has_its_address(const struct card *card, const struct view *view)
{
    return card->has_address && may_be_at(view, card->address);
}

static bool has_it_as_virtual_function(const struct card *card, const struct view *view)
{
    for (size_t i = 0; i < card->view_count && view_role(card->views[i]) == ROLE_BUS; i++)
        if (card->views[i]->is_part && may_be_at(view, card->views[i]->addresses[0]))
            return true;
    return false;
}

static bool has_it_as_partition(const struct card *card, const struct view *view)
{
    struct address address = card->address;
    address.function = view->addresses[0].function;
    return view->may_be_part && card->vendor == view->vendor && view->addresses[0].function &&
           card->views[0]->address_count && card->address.function == 0 && may_be_at(view, address);
}

static bool is_its_parent(const struct card *card, const struct view *view)
{
    return card->has_address && view->parent && text_equal(view->parent, address_text(card->address).text);
}

static const char *uuid_of(const struct card *card)
{
    for (size_t i = 0; i < card->view_count; i++)
        if (card->views[i]->uuid)
            return card->views[i]->uuid;
    return NULL;
}

static bool is_same_group(const struct view *a, const struct view *b)
{
    return a->answer == b->answer && a->record->group == b->record->group;
}

/* One driver or platform lists a card once. */
static bool is_unclaimed(const struct card *card, const struct view *view)
{
    for (size_t i = 0; i < card->view_count; i++)
        if (is_same_group(card->views[i], view))
            return false;
    return true;
}

static bool has_its_uuid(const struct card *card, const struct view *view)
{
    return text_equal(uuid_of(card), view->uuid) && is_unclaimed(card, view);
}

static bool can_be_meant(const struct card *card, const struct view *view)
{
    const struct view *bus = card_bus_view(card);
    if (card->vendor != view->vendor || !is_unclaimed(card, view) || (view->uuid && uuid_of(card)))
        return false;
    return !bus || (bus->binding == BINDING_DRIVER && !view->is_off_bus);
}

static bool can_have_failed(const struct card *card, const struct view *view)
{
    return walker_of(view)->interpreter->may_own(card) && is_unclaimed(card, view);
}

static bool can_have_failed_silently(const struct card *card, const struct view *view)
{
    return can_have_failed(card, view) && !card_answers(card, NULL);
}

/* How many cards pass, and the first that does. */
static size_t search(const struct node *node, const struct view *view, test passes, struct card **first)
{
    size_t count = 0;
    for (size_t i = 0; i < node->card_count; i++)
        if (passes(node->cards[i], view) && count++ == 0)
            *first = node->cards[i];
    return count;
}

static bool attach_to_only(struct node *node, struct view *view, test passes)
{
    struct card *card = NULL;
    if (search(node, view, passes, &card) != 1)
        return false;
    view->is_part |=
        passes == has_it_as_virtual_function || passes == has_it_as_partition || passes == is_its_parent;
    attach(card, view);
    return true;
}

static void place_by_identity(struct node *node, struct view *view)
{
    static const test tests[] = {is_its_parent, has_its_address, has_it_as_virtual_function,
                                 has_it_as_partition, has_its_uuid};
    for (size_t i = 0; i < COUNT(tests); i++)
        if (attach_to_only(node, view, tests[i]))
            return;
    /* An address from a portable API that the PCI list lacks is more likely wrong than a card of its own. */
    bool is_doubtful = view->is_guess || (node->has_pci_list && view_role(view) == ROLE_PORTABLE);
    if (view->address_count && !is_doubtful)
        add_card(node, view);
}

/* The driver counted a device that then failed before it said which it is. */
static bool is_failed_handle(const struct view *view)
{
    return view->record->outcome != OUTCOME_OK && !view->address_count && !view->uuid &&
           walker_of(view)->interpreter->may_own;
}

static size_t count_rivals(const struct node *node, const struct view *view)
{
    size_t count = 0;
    for (const struct view *other = node->views; other < node->views + node->view_count; other++)
        count += other->is_gpu && !other->card && other->vendor == view->vendor &&
                 is_same_group(other, view) && is_failed_handle(other) == is_failed_handle(view);
    return count;
}

/* When it could be one of several cards it stays unplaced: it is not one more GPU, and not a known one. */
static void place_by_elimination(struct node *node, struct view *view)
{
    struct card *card = NULL;
    if (attach_to_only(node, view, has_it_as_partition) || search(node, view, has_it_as_partition, &card))
        return;
    size_t candidates = search(node, view, can_be_meant, &card);
    if (candidates == 0)
        add_card(node, view);
    else if (candidates == 1 && count_rivals(node, view) == 1)
        attach(card, view);
}

/* Handles that failed are the cards that their driver lists nowhere else, if the numbers agree. */
static void place_failed_handle(struct node *node, struct view *view)
{
    if (!record_has_failed(view->record))
        return;
    size_t failed = 0;
    for (const struct view *other = node->views; other < node->views + node->view_count; other++)
        failed += other->answer == view->answer && !other->card && record_has_failed(other->record);
    struct card *card = NULL;
    size_t candidates = search(node, view, can_have_failed, &card);
    if (candidates == 0 && !node->has_pci_list)
        add_card(node, view);
    else if (card && (candidates == failed || search(node, view, can_have_failed_silently, &card) == failed))
        attach(card, view);
}

static void add_views(struct node *node, const struct answer *answer)
{
    for (size_t i = 0; i < answer->device_count; i++) {
        node->views = grow(node->views, node->view_count, sizeof *node->views);
        struct view *view = &node->views[node->view_count++];
        *view = (struct view){.answer = answer, .record = &answer->devices[i], .facts = cJSON_CreateObject()};
        answer->job.walker->interpreter->view(view);
    }
}

static void list_answers(struct node *node)
{
    const struct collection *collection = node->collection;
    node->answers = allocate(collection->count + 1, sizeof(struct answer *));
    size_t count = 0;
    for (enum role role = 0; role < ROLE_COUNT; role++)
        for (int is_own = true; is_own >= false; is_own--)
            for (const struct answer *answer = collection->answers;
                 answer < collection->answers + collection->count; answer++)
                if (answer->job.walker->role == role && answer->job.is_vendors_own == is_own)
                    node->answers[count++] = answer;
}

/* A GPU in a processor keeps its name, such as cuda-0, whether or not its release has a management library.
 */
static const struct source *naming_source(const struct card *card)
{
    for (size_t i = 0; i < card->view_count; i++)
        if (view_role(card->views[i]) == ROLE_COMPUTE && !card->views[i]->is_part)
            return card->views[i]->answer->job.source;
    return card->views[0]->answer->job.source;
}

/* Cards without an address are numbered by what they are, not by the order in which a driver lists them. */
static int compare_cards(const void *left, const void *right)
{
    const struct card *a = *(struct card *const *)left;
    const struct card *b = *(struct card *const *)right;
    if (a->has_address || b->has_address)
        return a->has_address && b->has_address ? address_compare(a->address, b->address)
                                                : b->has_address - a->has_address;
    int order = text_compare(naming_source(a)->name, naming_source(b)->name);
    if (!order)
        order = text_compare(uuid_of(a), uuid_of(b));
    if (!order)
        order = text_compare(a->views[0]->name, b->views[0]->name);
    return order ? order : a->views[0] < b->views[0] ? -1 : 1;
}

static void name_cards(struct node *node)
{
    if (node->card_count)
        qsort(node->cards, node->card_count, sizeof(struct card *), compare_cards);
    const struct source *source = NULL;
    size_t number = 0;
    for (size_t i = 0; i < node->card_count; i++) {
        struct card *card = node->cards[i];
        if (card->has_address) {
            card->id = copy_text(address_text(card->address).text);
            continue;
        }
        number = naming_source(card) == source ? number + 1 : 0;
        source = naming_source(card);
        card->id = format_text("%s-%zu", source->name, number);
    }
}

void join(const struct collection *collection, struct node *node)
{
    *node = (struct node){.collection = collection};
    list_answers(node);
    for (const struct answer **answer = node->answers; *answer; answer++) {
        node->has_pci_list |=
            (*answer)->job.walker->role == ROLE_BUS && (*answer)->walk.outcome == OUTCOME_OK;
        add_views(node, *answer);
    }
    /* Within a role, a driver that says where its card is goes before one that does not. */
    for (size_t first = 0, end = 0; first < node->view_count; first = end) {
        while (end < node->view_count && view_role(&node->views[end]) == view_role(&node->views[first]))
            end++;
        for (size_t i = first; i < end; i++)
            if (node->views[i].is_gpu)
                place_by_identity(node, &node->views[i]);
        for (size_t i = first; i < end; i++)
            if (node->views[i].is_gpu && !node->views[i].card && !is_failed_handle(&node->views[i]) &&
                node->views[i].record->attributes->child)
                place_by_elimination(node, &node->views[i]);
    }
    for (size_t i = 0; i < node->view_count; i++)
        if (!node->views[i].card && is_failed_handle(&node->views[i]))
            place_failed_handle(node, &node->views[i]);
    name_cards(node);
}

void node_free(struct node *node)
{
    for (size_t i = 0; i < node->view_count; i++) {
        cJSON_Delete(node->views[i].facts);
        free(node->views[i].uuid);
    }
    for (size_t i = 0; i < node->card_count; i++) {
        free(node->cards[i]->id);
        free(node->cards[i]->views);
        free(node->cards[i]);
    }
    free(node->views);
    free(node->answers);
    free(node->cards);
}
