/* Getting a command its document. */
#include "cli/document.h"

cJSON *document_obtain(const struct options *options, unsigned sources)
{
    struct inventory_options inventory = options->inventory;
    inventory.collect.sources &= sources;
    return inventory_take(&inventory);
}
