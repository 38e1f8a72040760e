/* SHA-256, from libmd. */
#include "base/hash.h"

#include "base/text.h"

#include <sha2.h>

char *hash_hex(const void *bytes, size_t length)
{
    SHA2_CTX state;
    uint8_t digest[SHA256_DIGEST_LENGTH];
    SHA256Init(&state);
    SHA256Update(&state, bytes, length);
    SHA256Final(digest, &state);
    return text_hex(digest, sizeof digest);
}
