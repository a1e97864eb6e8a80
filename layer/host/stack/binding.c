/* Tells a binding's calls from the program's own. */
#include "host/stack/binding.h"

#include "host/dwarf/symbolize.h"

bool site_may_be_in_binding(const struct site *site)
{
    if (!site || !site->depth)
        return true;
    struct point *point = site->points[0];
    symbolize(point);
    return !point->frame_count || !point->frames[0].location.file || point->frames[0].is_library_code;
}
