/* FOCAL_OPTIONS. The table in options.def feeds the parser, the help and the manual. */
#pragma once

#include "base/text.h"
#include "report/config/features.h"
#include "report/config/problem_printer.h"
#include "report/rules/rules.h"

#include <stdbool.h>
#include <stddef.h>

enum color { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER };

enum trace_detail { SHOW_ADDRESSES = 1, SHOW_PIDS = 2, SHOW_TIMES = 4 };

struct strings {
    char **items;
    size_t count, capacity;
};

struct options {
    enum level level;
    struct features features; /* no option: they follow from the level */
    bool sync;
    bool poison;               /* fill new allocations with NaNs */
    size_t guard_size;         /* bytes on each side of an allocation */
    bool cache;                /* keep the results of the front end between runs */
    unsigned frontend_timeout; /* in seconds */

    struct strings target;
    struct strings kernels, skip_kernels; /* globs */
    bool nan;
    bool always_twins;
    char *twin_folder; /* NULL for none */

    bool halt_on_error, debug_break, print_repeats, help;
    enum color color;
    char *log_path, *json_path; /* not yet expanded; NULL for none */
    struct strings suppressions, wrappers;
    bool disable[RULE_COUNT], errors[RULE_COUNT];

    char *trace, *timeline; /* like log_path */
    struct strings trace_functions, trace_kernels;
    unsigned trace_show; /* enum trace_detail */

    bool distrusts_paths; /* no option: set in a setuid process */
};

struct setting;

/* A row of options.def. */
struct option_info {
    const char *key;
    bool (*set)(const struct setting *);
    size_t offset;
    const char *syntax, *initial, *description;
};

/* Ends with a row of zeros. */
extern const struct option_info option_table[];

/* In any letter case. NULL if there is none. */
const struct option_info *option_find(const char *key);

bool option_is_flag(const struct option_info *option);
bool option_needs_value(const struct option_info *option);                    /* if not, the key alone stands for 1 */
bool option_is_switched(const struct option_info *option, const char *value); /* on or off, with no file named */
bool option_names_file(const struct option_info *option);
bool option_names_log(const struct option_info *option); /* a file in whose name % expands */

/* Constant once report_start() has returned. */
extern struct options options;

bool trace_goes_with_findings(const struct options *chosen);

void options_init(struct options *target);
void options_free(struct options *target);

/* Each fault gets one message and leaves that option as it was. They return whether there was none. */
bool options_parse(struct options *target, const char *text, problem_printer *print_problem);
bool options_set(struct options *target, const char *key, const char *value, problem_printer *print_problem);

/* Adds `key=value` to a list, quoted so that it parses back whatever it holds. */
void options_append(struct text *list, const char *key, const char *value);

enum option_format { OPTIONS_AS_HELP, OPTIONS_AS_MARKDOWN, OPTIONS_AS_MAN };

void options_describe(struct text *text, enum option_format format);

/* The values of the option `target` that name no file. */
#define FULL_PROFILE_NAME "full-profile"
#define EMBEDDED_PROFILE_NAME "embedded-profile"
bool names_profile(const char *value);
