/* A table from the addresses of call sites and names to their text. */
#include "trace/words.h"

#include "base/allocate.h"
#include "base/hash.h"
#include "base/own_stack.h"
#include "report/output/escape.h"
#include "report/output/output.h"

#include <stdatomic.h>
#include <string.h>

enum { BUCKET_BITS = 12 };

struct known_words {
    struct known_words *next;
    const void *key;
    struct words words;
    char bytes[];
};

static const struct words unknown = {"?", "\"?\"", 3};

/* Chains only grow, at the front. Two threads may add the same key, which does no harm. */
static _Atomic(struct known_words *) buckets[1 << BUCKET_BITS];

static _Atomic(struct known_words *) *bucket_of(const void *key)
{
    return &buckets[hash_word((uintptr_t)key) >> (64 - BUCKET_BITS)];
}

static const struct words *find(const void *key)
{
    const struct known_words *known = *bucket_of(key);
    while (known && known->key != key)
        known = known->next;
    return known ? &known->words : NULL;
}

static const struct words *add(const void *key, const char *text)
{
    struct text both = {0};
    append_plain(&both, text);
    size_t json_start = both.length + 1;
    text_append(&both, "", 1);
    append_json_string(&both, text);
    struct known_words *known = both.truncated ? NULL : allocate(1, sizeof *known + both.length + 1);
    if (known) {
        memcpy(known->bytes, both.bytes, both.length);
        known->key = key;
        known->words = (struct words){known->bytes, known->bytes + json_start, both.length - json_start};
        while (!atomic_compare_exchange_weak(bucket_of(key), &known->next, known))
            continue;
    }
    text_free(&both);
    return known ? &known->words : &unknown;
}

static void add_site(void *site)
{
    struct location location = {0};
    struct text place = {0};
    site_resolve(site, &location, 1);
    add(site, format_place(&place, &location, output_style().folder) ? text_string(&place) : unknown.plain);
    text_free(&place);
}

const struct words *words_of_site(const struct site *site)
{
    const struct words *words = site ? find(site) : &unknown;
    if (!words && run_on_own_stack(add_site, (void *)site))
        words = find(site);
    return words ? words : &unknown;
}

const struct words *words_of_name(const char *name)
{
    const struct words *words = find(name);
    return words ? words : add(name, name);
}
