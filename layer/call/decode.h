/* Writes the arguments and results of a call as text, by the types in its row. Safe on garbage. */
#pragma once

#include "base/text.h"
#include "call/call.h"
#include "call/entry.h"

/* Findings and the trace name things in different ways. None of these functions is given NULL. */
struct decoder {
    struct text *text;
    const struct call *call;
    const char *equals; /* between a name and its value */
    bool hides_times;
    bool hides_binary_sizes; /* which depend on what is in the driver's cache */
    void (*write_handle)(const struct decoder *decoder, const void *handle);
    void (*write_pointer)(const struct decoder *decoder, const void *pointer);

    /* For the bytes given to clSetKernelArg. Optional. */
    void (*write_kernel_argument)(const struct decoder *decoder, const void *value, size_t size);

    /* For the answer to a query. Only decode_results() needs it. */
    void (*write_answer)(const struct decoder *decoder, cl_uint name, const void *answer, size_t size);
};

/* "clFlush(command_queue = ...)", without the parameters that the driver fills in. */
void decode_call(const struct decoder *decoder);

/* After the call: what it returns, and what the driver has filled in. */
void decode_results(const struct decoder *decoder);

/* These read the program's memory, and cut what is long short. */
void decode_array(const struct decoder *decoder, enum api_type element, const void *array, size_t count);
void decode_bytes(const struct decoder *decoder, const void *bytes, size_t size);
void decode_string(const struct decoder *decoder, const char *string, size_t most);
void decode_properties(const struct decoder *decoder, enum api_type element, const void *list);

/* Returns false if it cannot be read. */
bool decode_element(const struct decoder *decoder, enum api_type type, const void *array, size_t index);

/* Adds up to `most` bytes of a string of the program's, and returns whether it ended within them. */
bool decode_read_string(struct text *copy, const char *string, size_t most);

/* `value` has been read already. */
void decode_value(const struct decoder *decoder, enum api_type type, const void *value);
