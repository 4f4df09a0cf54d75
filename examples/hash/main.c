// Prints the SHA-256 of each word on the command line, computed on the best device that this machine has.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sha256.kc.h"

enum { BLOCK = 64 };

static kc_status open_best_device(kc_context **context) {
    if (kc_open(KC_CUDA, context) == KC_OK)
        return KC_OK;
    kc_close(*context);
    if (kc_open(KC_VULKAN, context) == KC_OK)
        return KC_OK;
    kc_close(*context);
    return kc_open(KC_CPU, context);
}

// Returns 0, or else kc_error has the cause.
static int hash_all(kc_context *context, const sha256_Message *messages, sha256_Digest *digests, uint32_t count) {
    const kc_launch launch = {.grid = {(count + BLOCK - 1) / BLOCK, 1, 1}, .block = {BLOCK, 1, 1}};
    kc_buffer in, out;
    return kc_alloc(context, count * sizeof *messages, &in) || kc_alloc(context, count * sizeof *digests, &out) ||
           kc_write(context, in, messages, in.bytes) || sha256_hash(context, launch, in, out, count) ||
           kc_read(context, out, digests, out.bytes);
}

static int hash_words(char **words, sha256_Message *messages, sha256_Digest *digests, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (strlen(words[i]) > sizeof messages->bytes) {
            fprintf(stderr, "hash: a word has at most %zu bytes\n", sizeof messages->bytes);
            return 2;
        }
        messages[i].length = (uint8_t)strlen(words[i]);
        memcpy(messages[i].bytes, words[i], messages[i].length);
    }

    kc_context *context;
    const int failed = open_best_device(&context) || hash_all(context, messages, digests, count);
    fprintf(stderr, "hash: %s\n", failed ? kc_error(context) : kc_device_name(context));
    kc_close(context);

    for (uint32_t i = 0; i < count && !failed; i++) {
        for (int word = 0; word < 8; word++)
            printf("%08x", (unsigned)digests[i].words[word]);
        printf("  %s\n", words[i]);
    }
    return failed;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        fputs("usage: hash WORD...\n", stderr);
        return 2;
    }
    const uint32_t count = (uint32_t)argc - 1;
    sha256_Message *messages = calloc(count, sizeof *messages);
    sha256_Digest *digests = calloc(count, sizeof *digests);
    const int status = messages && digests ? hash_words(argv + 1, messages, digests, count) : 1;
    free(messages);
    free(digests);
    return status;
}
