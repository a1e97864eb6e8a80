/* A map from 64-bit hashes to numbers. An object of jansson takes five times the memory, which 100,000 findings feel.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Start from {0}. */
struct hash_map {
    struct hash_map_slot *slots;
    size_t count, capacity;
};

/* 0 for a key that has no value. */
uint64_t hash_map_get(const struct hash_map *map, uint64_t key);

/* Where the key's value is kept, until the next key is added. A new one starts at 0. */
uint64_t *hash_map_at(struct hash_map *map, uint64_t key);

void hash_map_free(struct hash_map *map);
