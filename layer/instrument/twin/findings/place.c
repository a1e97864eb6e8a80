/* Remembers the places that have been looked for, since every repeat of a finding needs its place again. */
#include "instrument/twin/findings/place.h"

#include "base/allocate.h"
#include "base/intern.h"
#include "source/origin/text_origin.h"

struct located_place {
    struct located_place *next;
    const struct twin_place *in_twin;
    struct code_place place;
};

static struct code_place locate(const struct twin *twin, const struct twin_place *place)
{
    const struct translation *translation = twin->translation;
    if (!place->file && translation->text) {
        struct text_origin origin = {translation->text, translation->options, twin->program_created};
        return text_origin_locate(&origin, place->line, place->column, place->length);
    }
    return (struct code_place){
        .location = {.file = place->file ? intern(twin_string_at(twin, place->file)) : NULL,
                     .line = place->line,
                     .column = place->column,
                     .length = place->length},
        .source = place->line_text ? twin_string_at(twin, place->line_text) : NULL,
    };
}

struct code_place twin_locate(struct twin *twin, const struct twin_place *place)
{
    for (const struct located_place *known = twin->places; known; known = known->next) {
        if (known->in_twin == place)
            return known->place;
    }
    struct located_place found = {twin->places, place, locate(twin, place)};
    struct located_place *copy = duplicate(&found, sizeof found);
    while (copy && !atomic_compare_exchange_weak(&twin->places, &copy->next, copy))
        continue;
    return found.place;
}

void twin_places_free(struct twin *twin)
{
    for (struct located_place *place = twin->places, *next; place; place = next) {
        next = place->next;
        free(place);
    }
}
