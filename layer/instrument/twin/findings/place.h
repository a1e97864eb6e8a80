/* Turns a place in a twin's description into one in the file that the user would edit. */
#pragma once

#include "instrument/twin/twin.h"

/* Slow the first time for each place. The result lasts as long as the twin. */
struct code_place twin_locate(struct twin *twin, const struct twin_place *place);

void twin_places_free(struct twin *twin);
