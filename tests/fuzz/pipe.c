/* Whatever workers send, the document is valid. The input has one part for each walker. */
#include "fuzz/support/answers.h"

struct input {
    const uint8_t *data;
    size_t size;
};

static void speak(const struct job *job, struct buffer *lines, void *context)
{
    (void)job;
    struct input *input = context;
    const char *part;
    size_t length = take_part(&input->data, &input->size, &part);
    buffer_append(lines, part, length);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    describe_and_check(speak, &(struct input){data, size});
    return 0;
}
