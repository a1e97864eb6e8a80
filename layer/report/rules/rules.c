#include "report/rules/rules.h"

#include "base/macros.h"

#include <fnmatch.h>
#include <strings.h>

const struct rule_info rules[RULE_COUNT] = {
#define RULE(name, id, severity, ...) {id, SEVERITY_##severity, __VA_ARGS__},
#include "report/rules/all.def"
#undef RULE
};

static const char *const severity_names[] = {
    [SEVERITY_NOTE] = "note",
    [SEVERITY_WARNING] = "warning",
    [SEVERITY_ERROR] = "error",
};

const char *severity_name(enum severity severity)
{
    return severity_names[severity];
}

bool severity_find(const char *name, enum severity *severity)
{
    for (size_t i = 0; i < LENGTH(severity_names); i++) {
        if (strcasecmp(name, severity_names[i]) == 0) {
            *severity = (enum severity)i;
            return true;
        }
    }
    return false;
}

const struct rule_info *rule_find(const char *id)
{
    for (size_t i = 0; i < RULE_COUNT; i++) {
        if (strcasecmp(id, rules[i].id) == 0)
            return &rules[i];
    }
    return NULL;
}

bool rule_matches(const char *pattern, const char *id)
{
    return fnmatch(pattern, id, FNM_CASEFOLD | FNM_LEADING_DIR) == 0;
}

bool any_rule_matches(const char *pattern)
{
    for (size_t i = 0; i < RULE_COUNT; i++) {
        if (rule_matches(pattern, rules[i].id))
            return true;
    }
    return false;
}
