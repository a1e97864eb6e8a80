/* Puts a twin together. */
#include "rewrite/twin.h"

const char *write_twin(struct text *out, const struct unit *unit)
{
    (void)out;
    (void)unit;
    return "this front end makes no twins";
}
