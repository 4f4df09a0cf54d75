#include "support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// False with errno set. The file is open only while nothing is allocated, since an allocation may not return.
static bool read_bytes(const char *path, char *bytes, size_t *length) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return false;
    size_t done = 0;
    ssize_t got = 1;
    while (done < *length && (got > 0 || (got < 0 && errno == EINTR))) {
        got = read(descriptor, bytes + done, *length - done);
        done += got > 0 ? (size_t)got : 0;
    }
    const int cause = errno;
    close(descriptor);
    errno = cause;
    *length = done;
    return got >= 0;
}

static const char *describe_errno(Arena *arena) {
    char cause[128] = "";
    strerror_r(errno, cause, sizeof cause);
    return arena_copy(arena, cause, strlen(cause));
}

const char *file_read(Arena *arena, const char *path, size_t limit, Bytes *contents) {
    struct stat status;
    if (stat(path, &status) != 0)
        return describe_errno(arena);
    if (S_ISDIR(status.st_mode))
        return "it is a directory";
    if (!S_ISREG(status.st_mode))
        return "it is not a regular file, so its size has no limit";
    if ((uint64_t)status.st_size > limit)
        return arena_format(arena, "it is larger than the limit of %zu MiB", limit >> 20);
    char *bytes = ARENA_ARRAY(arena, char, (size_t)status.st_size + 1);
    *contents = (Bytes){bytes, (size_t)status.st_size};
    return read_bytes(path, bytes, &contents->length) ? NULL : describe_errno(arena);
}

static bool begins_with(Bytes text, const char *prefix, size_t length) {
    return text.length >= length && memcmp(text.bytes, prefix, length) == 0;
}

// NULL for UTF-8 and the 8-bit encodings. Without a mark, UTF-16 shows in the zero halves of its first characters.
static const char *wide_encoding(Bytes text) {
    if (begins_with(text, "\xff\xfe\0\0", 4))
        return "UTF-32LE";
    if (begins_with(text, "\0\0\xfe\xff", 4))
        return "UTF-32BE";
    const char *bytes = text.bytes;
    if (begins_with(text, "\xff\xfe", 2) || (text.length >= 4 && bytes[0] && !bytes[1] && bytes[2] && !bytes[3]))
        return "UTF-16LE";
    if (begins_with(text, "\xfe\xff", 2) || (text.length >= 4 && !bytes[0] && bytes[1] && !bytes[2] && bytes[3]))
        return "UTF-16BE";
    return NULL;
}

static bool convert_to_utf8(Arena *arena, const char *encoding, Bytes *text) {
    const size_t capacity = 2 * text->length;
    char *const converted = ARENA_ARRAY(arena, char, capacity);
    const iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return false;
    char *in = (char *)text->bytes, *out = converted;
    size_t in_left = text->length, out_left = capacity;
    const bool is_valid = iconv(converter, &in, &in_left, &out, &out_left) != (size_t)-1;
    iconv_close(converter);
    *text = (Bytes){converted, capacity - out_left};
    return is_valid;
}

static Bytes with_plain_line_ends(Arena *arena, Bytes text) {
    char *const plain = ARENA_ARRAY(arena, char, text.length + 2);
    size_t length = 0;
    for (size_t at = 0; at < text.length; at++) {
        if (text.bytes[at] != '\r') {
            plain[length++] = text.bytes[at];
            continue;
        }
        // A file that was converted to CRLF twice has several returns before each line feed.
        size_t end = at;
        while (end < text.length && text.bytes[end] == '\r')
            end++;
        if (end == text.length || text.bytes[end] != '\n') {
            memset(plain + length, '\n', end - at);
            length += end - at;
        }
        at = end - 1;
    }
    if (!length || plain[length - 1] != '\n')
        plain[length++] = '\n';
    return (Bytes){plain, length};
}

const char *file_decode_text(Arena *arena, Bytes *text) {
    const char *encoding = wide_encoding(*text);
    if (encoding && !convert_to_utf8(arena, encoding, text))
        return arena_format(arena, "it starts as %s text but does not go on as that", encoding);
    if (begins_with(*text, "\xef\xbb\xbf", 3))
        *text = (Bytes){text->bytes + 3, text->length - 3};
    if (text->length && text->bytes[text->length - 1] == '\x1a') // the end-of-file mark of DOS editors
        text->length--;
    *text = with_plain_line_ends(arena, *text);
    return NULL;
}
