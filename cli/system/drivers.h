/* The drivers that are registered with the loader. */
#pragma once

#include <stddef.h>

#define DRIVER_LIST_VARIABLE "OCL_ICD_FILENAMES"

struct driver_entry {
    char *source; /* an .icd file, or a variable */
    char *library;
};

struct driver_list {
    struct driver_entry *entries;
    size_t count, capacity;
};

/* In the order of the Khronos loader, and of those made from it. */
struct driver_list drivers_registered(void);
void drivers_free(struct driver_list *list);

/* Keeps the first of the entries that name one file, as the Khronos loader does and ocl-icd does not. */
void drivers_remove_duplicates(struct driver_list *list);

/* Sets this process's environment so that any loader finds just these, through files in the scratch `folder`. */
void drivers_select(const struct driver_entry *entries, size_t count, const char *folder);
