/* Collects what may have happened out of the layer's sight. */
#include "driver/unseen_effects.h"

#include "base/allocate.h"
#include "base/macros.h"
#include "base/relaxed.h"
#include "base/text.h"
#include "report/unchecked.h"

static atomic_uint doubted;

/* The checks that each effect turns off. */
static const struct {
    enum unseen_effect effect;
    const char *checks;
} dependents[] = {
    {UNSEEN_OBJECTS, "invalid handles"},
    {UNSEEN_POINTERS, "SVM pointers"},
    {UNSEEN_ARGUMENTS, "unset arguments"},
    {UNSEEN_ORDER, "races"},
    {UNSEEN_CONTENTS, "reads of unwritten memory"},
    {UNSEEN_MAPPINGS, "mappings"},
    {UNSEEN_REFERENCES, "leaks and released handles"},
    {UNSEEN_HOST_MEMORY, "host memory in transfers"},
};

static COLD void turn_off(unsigned effects, const char *reason, const char *subject)
{
    doubted |= effects;
    struct text checks = {0};
    for (size_t i = 0; i < LENGTH(dependents); i++) {
        if (effects & dependents[i].effect)
            text_printf(&checks, "%s%s", checks.length ? ", " : "", dependents[i].checks);
    }
    if (checks.length)
        report_unchecked(checks.bytes, reason, subject);
    text_free(&checks);
}

void unseen_effects_add_because(unsigned effects, const char *reason)
{
    if (UNLIKELY(~LOAD(doubted) & effects))
        turn_off(~LOAD(doubted) & effects, reason, NULL);
}

void unseen_effects_add(unsigned effects)
{
    unseen_effects_add_because(effects, "the program uses an object or argument that Focal has no record of");
}

void unseen_effects_add_function(unsigned effects, const char *name)
{
    turn_off(effects, "the program looks up extension functions that Focal does not know", name);
}

bool may_have_unseen(unsigned effects)
{
    return (LOAD(doubted) & effects) || memory_ran_out();
}
