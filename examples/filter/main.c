// Blurs a binary PGM image, on Direct3D 11 under Windows and on Vulkan elsewhere.
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "filter.kc.h"

#ifdef _WIN32
#define API KC_D3D11
#else
#define API KC_VULKAN
#endif

enum { LONGEST_SIDE = 16384 };

typedef struct {
    int width, height;
    unsigned char *pixels;
} Image;

static size_t size_of(const Image *image) { return (size_t)image->width * (size_t)image->height; }

// A number of the header, with the comments before it and the one space after it. 0 if there is none.
static int read_number(FILE *file) {
    int next = fgetc(file), number = 0;
    for (int in_comment = 0; next != EOF && (in_comment || next == '#' || isspace(next)); next = fgetc(file))
        in_comment = next == '#' || (in_comment && next != '\n');
    for (; isdigit(next) && number <= LONGEST_SIDE; next = fgetc(file))
        number = 10 * number + next - '0';
    return number <= LONGEST_SIDE ? number : 0;
}

// These three return 0 on success.
static int read_image(const char *path, Image *image) {
    FILE *file = fopen(path, "rb");
    const int succeeded = file && fgetc(file) == 'P' && fgetc(file) == '5' && (image->width = read_number(file)) &&
                          (image->height = read_number(file)) && read_number(file) == 255 &&
                          (image->pixels = malloc(size_of(image))) &&
                          fread(image->pixels, size_of(image), 1, file) == 1;
    if (file)
        fclose(file);
    if (!succeeded)
        fprintf(stderr, "filter: cannot read %s as a binary PGM image of 8 bits\n", path);
    return !succeeded;
}

static int write_image(const char *path, const Image *image) {
    FILE *file = fopen(path, "wb");
    int failed = !file || fprintf(file, "P5\n%d %d\n255\n", image->width, image->height) < 0 ||
                 fwrite(image->pixels, size_of(image), 1, file) != 1;
    if (file && fclose(file) != 0)
        failed = 1;
    if (failed)
        perror(path);
    return failed;
}

static int blur(const Image *image) {
    const size_t size = size_of(image);
    const kc_launch launch = {.grid = {(uint32_t)size, 1, 1}, .block = {3, 3, 1}};
    kc_context *context;
    kc_buffer in, out;
    const int failed = kc_open(API, &context) || kc_alloc(context, size, &in) || kc_alloc(context, size, &out) ||
                       kc_write(context, in, image->pixels, size) ||
                       filter_blur(context, launch, in, out, image->width, image->height) ||
                       kc_read(context, out, image->pixels, size);
    if (failed)
        fprintf(stderr, "filter: %s\n", kc_error(context));
    else
        printf("%u groups on %s\n", (unsigned)size, kc_device_name(context));
    kc_close(context);
    return failed;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: filter IN.pgm OUT.pgm\n", stderr);
        return 2;
    }
    Image image = {0};
    const int failed = read_image(argv[1], &image) || blur(&image) || write_image(argv[2], &image);
    free(image.pixels);
    return failed;
}
