/* Which drivers can be expected to take a build's options. */
#pragma once

#include <stddef.h>

/* From the most portable. */
enum option_kind {
    OPTION_UNIVERSAL,
    OPTION_OF_SOME_DRIVERS, /* a vendor's, or one of a later version */
    OPTION_UNKNOWN,
};

struct build_option {
    enum option_kind kind;
    const char *start;
    size_t length;
};

/* Reads the next option, and moves the cursor past it and its value. At the end, the length is 0. */
struct build_option next_build_option(const char **cursor);

/* That of the least portable among them. */
enum option_kind kind_of_build_options(const char *options);
