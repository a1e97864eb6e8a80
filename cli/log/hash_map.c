/* The map, with open addressing. */
#include "log/hash_map.h"

#include "base/allocate.h"
#include "message.h"

struct hash_map_slot {
    uint64_t key, value; /* a key of 0 is a free slot */
};

static struct hash_map_slot *slot_for(const struct hash_map *map, uint64_t key)
{
    size_t index = (key >> 1) % map->capacity;
    while (map->slots[index].key && map->slots[index].key != (key | 1))
        index = (index + 1) % map->capacity;
    return &map->slots[index];
}

static void grow(struct hash_map *map)
{
    struct hash_map larger = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : 16};
    larger.slots = checked(allocate(larger.capacity, sizeof *larger.slots));
    for (size_t i = 0; i < map->capacity; i++) {
        if (map->slots[i].key)
            *slot_for(&larger, map->slots[i].key) = map->slots[i];
    }
    free(map->slots);
    *map = larger;
}

uint64_t hash_map_get(const struct hash_map *map, uint64_t key)
{
    return map->count ? slot_for(map, key)->value : 0;
}

uint64_t *hash_map_at(struct hash_map *map, uint64_t key)
{
    if (4 * map->count >= 3 * map->capacity)
        grow(map);
    struct hash_map_slot *slot = slot_for(map, key);
    map->count += !slot->key;
    slot->key = key | 1;
    return &slot->value;
}

void hash_map_free(struct hash_map *map)
{
    free(map->slots);
    *map = (struct hash_map){0};
}
