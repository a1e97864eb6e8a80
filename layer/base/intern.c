/* The table of interned strings. */
#include "base/intern.h"

#include "base/allocate.h"
#include "base/hash.h"
#include "base/lock.h"

#include <string.h>

struct entry {
    struct entry *next;
    char string[];
};

static struct entry *buckets[4096];
static struct lock lock;

const char *intern(const char *string)
{
    size_t size = strlen(string) + 1;
    struct entry **bucket = &buckets[hash_bytes(string, size, 0) % LENGTH(buckets)];
    lock_acquire(&lock);
    struct entry *entry = *bucket;
    while (entry && strcmp(entry->string, string) != 0)
        entry = entry->next;
    if (!entry && (entry = allocate(1, sizeof *entry + size))) {
        memcpy(entry->string, string, size);
        entry->next = *bucket;
        *bucket = entry;
    }
    lock_release(&lock);
    return entry ? entry->string : "?";
}
