/* Pointers and lists that the application passes. */
#pragma once

#include "validate/call.h"

/* Safe on garbage, and fast for a page that was readable before. */
bool is_readable(const void *pointer, size_t size);

/* Reports a null pointer. */
bool check_not_null(struct call *call, const char *name, const void *pointer);

/* An array that must be there. False if the layer cannot read it. */
bool check_array(struct call *call, const char *name, const void *array, size_t count, size_t element_size);

enum list_need { LIST_OPTIONAL, LIST_REQUIRED };

/* An array with a count that must agree on whether there is one. True if it has elements that the layer can read. */
bool check_list(struct call *call, const char *name, const void *list, size_t count, size_t element_size,
                enum list_need need);

/* An array for results, and a place for their number, of which the call needs at least one. */
void check_result_list(struct call *call, const char *name, const void *list, size_t capacity, const void *count_ret);

/* A string that must be there. False if the layer cannot read it. */
bool check_string(struct call *call, const char *name, const char *string);

void check_user_data(struct call *call, bool has_callback, const void *user_data);
