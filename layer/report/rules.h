/* The rule table. It feeds the reports, `focal explain`, SARIF and docs/rules.md. */
#pragma once

enum severity { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR };

enum rule {
#define RULE(name, ...) RULE_##name,
#include "report/rules/all.def"
#undef RULE
    RULE_COUNT
};

struct rule_info {
    const char *id; /* family/name, stable for ever */
    enum severity severity;
    const char *summary;     /* one line, without a full stop */
    const char *explanation; /* whole sentences */
    const char *fix;         /* the "help:" line of a finding that gives none of its own */
    const char *faulty, *fixed;
};

extern const struct rule_info rules[RULE_COUNT];
