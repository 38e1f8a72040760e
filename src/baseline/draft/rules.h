/* The rules of a drafted profile, as YAML. */
#ifndef GPUINV_BASELINE_DRAFT_RULES_H
#define GPUINV_BASELINE_DRAFT_RULES_H

#include "baseline/draft/vote.h"

/* Appends the lines below "expect:", and marks the nodes that break them. */
void draft_write_rules(struct node_kind kind, struct buffer *out);
/* Appends text so that every YAML reader takes it for that text. */
void draft_write_text(const char *text, struct buffer *out);

#endif
