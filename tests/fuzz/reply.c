/* Any bytes as the body of a 2xx answer. Only 200 can be a web page, and what is quoted of the body is one
 * line without the token. */
#include "deliver/post/reply.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#define TOKEN "s3cr3t-t0ken"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct http_reply reply = {.status = 200};
    buffer_append(&reply.body, size ? (const char *)data : "", size);
    enum reply_meaning meaning = reply_interpret(&reply);
    reply.status = 207;
    enum reply_meaning of_several = reply_interpret(&reply);
    if (of_several != (meaning == REPLY_ERROR ? REPLY_ERROR : REPLY_DOUBTFUL))
        abort();

    struct http http;
    http_start(&http, &(struct http_options){0}, 0);
    http_hide(&http, "Bearer " TOKEN);
    char *excerpt = http_excerpt(&http, buffer_text(&reply.body));
    if (strstr(excerpt, TOKEN) || strpbrk(excerpt, "\n\r") || !text_is_utf8(excerpt, strlen(excerpt)))
        abort();
    free(excerpt);
    http_free(&http);
    buffer_free(&reply.body);
    return 0;
}
