/* Whether an array is used in the order in which it lies in its buffer. Only a binding knows shapes and strides. */
#pragma once

#include "call/command.h"

struct array_layout {
    size_t size, item_size;
    size_t rows, columns; /* the lengths of the first and the last axis; 0 unless there are several */
    bool is_column_major;
    bool has_gaps; /* it is a view that skips elements */
};

/* The buffer starts with such an array, until a command other than a kernel writes to it. */
void set_array_layout(struct memory *memory, const struct array_layout *layout, const struct site *site);

/* The host has read the start of the buffer into such an array. */
void check_read_layout(struct memory *memory, const struct array_layout *layout, const struct site *site);

/* For each access of each command. */
void check_array_layout(struct command *command, const struct access *access);
