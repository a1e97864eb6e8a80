/* What host variables and kernel parameters have in common, so that the two can be compared. */
#pragma once

#include <stdint.h>

enum number_class { NUMBER_UNKNOWN, NUMBER_INTEGER, NUMBER_FLOAT };

/* A scalar, or one lane of a vector. */
struct number_type {
    uint8_t class; /* enum number_class */
    uint8_t size;  /* in bytes */
};
