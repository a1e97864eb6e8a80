/* Pointers and lists that the application passes. */
#pragma once

#include "base/macros.h"
#include "base/relaxed.h"
#include "call/call.h"

/* No system has smaller pages. */
enum { PAGE_BITS = 12, REMEMBERED_PAGES = 4096 };

extern _Atomic uintptr_t readable_pages[REMEMBERED_PAGES];
bool probe_readable(const void *pointer, size_t size);

/* Safe on garbage, and fast within a page that was readable before. */
static HOT_INLINE bool is_readable(const void *pointer, size_t size)
{
    uintptr_t page = (uintptr_t)pointer >> PAGE_BITS, room = ((page + 1) << PAGE_BITS) - (uintptr_t)pointer;
    return LIKELY(LOAD(readable_pages[page % REMEMBERED_PAGES]) == page && page && size <= room) ||
           probe_readable(pointer, size);
}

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
