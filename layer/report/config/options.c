/* What each option means. */
#include "report/config/options.h"

#include "base/allocate.h"
#include "base/ascii.h"
#include "base/sizes.h"
#include "report/config/log_path.h"

#include <ctype.h>
#include <string.h>

enum { MAX_GUARD_SIZE = 16 << 20, MAX_SECONDS = 3600, MAX_RULE_PATTERN = 128 };

struct options options;

/* One `key=value` on its way into `field`. */
struct setting {
    const struct option_info *option;
    const char *value;
    struct options *target;
    void *field; /* in `target` */
    problem_printer *print_problem;
};

static bool reject(const struct setting *setting, const char *expected)
{
    setting->print_problem("bad value '%s' for option '%s': expected %s", setting->value, setting->option->key,
                           expected);
    return false;
}

/* The index of `word` in a list that ends with NULL, or -1. */
static int find_word(const char *word, const char *const *words)
{
    for (int i = 0; words[i]; i++) {
        if (equal_ignoring_case(word, words[i]))
            return i;
    }
    return -1;
}

/* 0, 1, or -1 for neither. */
static int parse_truth(const char *word)
{
    int index = find_word(word, (const char *[]){"0", "1", "false", "true", "no", "yes", "off", "on", NULL});
    return index < 0 ? -1 : index % 2;
}

static bool set_flag(const struct setting *setting)
{
    int truth = parse_truth(setting->value);
    if (truth < 0)
        return reject(setting, "0 or 1");
    *(bool *)setting->field = truth;
    return true;
}

static bool set_level(const struct setting *setting)
{
    int level = find_word(setting->value, (const char *[]){"default", "full", "kernel", NULL});
    if (level < 0)
        return reject(setting, "default, full or kernel");
    *(enum level *)setting->field = (enum level)level;
    setting->target->features = features_of_level((enum level)level);
    return true;
}

static bool set_color(const struct setting *setting)
{
    int color = find_word(setting->value, (const char *[]){"auto", "always", "never", NULL});
    int truth = parse_truth(setting->value);
    if (color < 0 && truth < 0)
        return reject(setting, "auto, always or never");
    *(enum color *)setting->field = color >= 0 ? (enum color)color : truth ? COLOR_ALWAYS : COLOR_NEVER;
    return true;
}

static bool set_size(const struct setting *setting)
{
    const char *cursor = setting->value;
    size_t size = 0;
    while (isdigit((unsigned char)*cursor))
        size = size_add(size_multiply(size, 10), (size_t)(*cursor++ - '0'));
    int unit = find_word(cursor, (const char *[]){"", "k", "m", NULL});
    size = unit < 0 ? 0 : size_multiply(size, (size_t)1 << (10 * unit));
    if (size == 0 || size > MAX_GUARD_SIZE)
        return reject(setting, "a number of bytes from 1 to 16M");
    *(size_t *)setting->field = size;
    return true;
}

static bool set_seconds(const struct setting *setting)
{
    char *end;
    unsigned long seconds = strtoul(setting->value, &end, 10);
    if (*end || seconds == 0 || seconds > MAX_SECONDS)
        return reject(setting, "a number of seconds from 1 to 3600");
    *(unsigned *)setting->field = (unsigned)seconds;
    return true;
}

static bool set_log_path(const struct setting *setting)
{
    const char *value = setting->value;
    char expanded[PATH_MAX];
    const char *problem = log_path_expand(value, expanded);
    if (strcmp(value, "stdout") == 0)
        problem = "stdout belongs to the program";
    if (problem) {
        setting->print_problem("bad value '%s' for option '%s': %s", value, setting->option->key, problem);
        return false;
    }
    char **path = setting->field;
    free(*path);
    *path = *value ? duplicate(value, strlen(value) + 1) : NULL;
    return true;
}

static bool set_trace_path(const struct setting *setting)
{
    struct setting path = *setting;
    int truth = parse_truth(setting->value);
    if (truth >= 0)
        path.value = truth ? "stderr" : "";
    return set_log_path(&path);
}

static bool set_timeline_path(const struct setting *setting)
{
    if (strcmp(setting->value, "stderr") == 0 || parse_truth(setting->value) >= 0)
        return reject(setting, "the name of a file");
    return set_log_path(setting);
}

static bool set_trace_details(const struct setting *setting)
{
    static const char separators[] = ", \t";
    unsigned details = 0;
    for (const char *name = setting->value; *(name += strspn(name, separators)); name += strcspn(name, separators)) {
        char word[sizeof "addresses" + 1] = "";
        memcpy(word, name, size_min(strcspn(name, separators), sizeof word - 1));
        int index = find_word(word, (const char *[]){"addresses", "pids", "times", NULL});
        if (index < 0)
            return reject(setting, "addresses, pids or times");
        details |= 1U << index;
    }
    *(unsigned *)setting->field |= details;
    return true;
}

static bool set_folder(const struct setting *setting)
{
    char **folder = setting->field;
    free(*folder);
    *folder = *setting->value ? duplicate(setting->value, strlen(setting->value) + 1) : NULL;
    return true;
}

static bool add_string(const struct setting *setting, const char *start, size_t length)
{
    struct strings *strings = setting->field;
    char *string = length ? allocate(length + 1, 1) : NULL;
    char **items =
        string ? reserve((void *)strings->items, &strings->capacity, strings->count + 1, sizeof string) : NULL;
    if (items) {
        strings->items = items;
        items[strings->count++] = memcpy(string, start, length);
    } else {
        free(string);
    }
    return true;
}

static void free_strings(struct strings *strings)
{
    for (size_t i = 0; i < strings->count; i++)
        free(strings->items[i]);
    free((void *)strings->items);
}

static bool set_paths(const struct setting *setting)
{
    return add_string(setting, setting->value, strlen(setting->value));
}

static bool add_rules(const struct setting *setting, const char *name, size_t length)
{
    char pattern[MAX_RULE_PATTERN] = "";
    memcpy(pattern, name, size_min(length, sizeof pattern - 1));
    if (!any_rule_matches(pattern)) {
        setting->print_problem("option '%s': no rule matches '%s'; `focal rules` lists them", setting->option->key,
                               pattern);
        return false;
    }
    for (size_t i = 0; i < RULE_COUNT; i++)
        ((bool *)setting->field)[i] |= rule_matches(pattern, rules[i].id);
    return true;
}

static bool add_each(const struct setting *setting, bool (*add)(const struct setting *, const char *, size_t))
{
    static const char separators[] = ", \t";
    bool valid = true;
    for (const char *name = setting->value; *(name += strspn(name, separators));) {
        size_t length = strcspn(name, separators);
        valid &= add(setting, name, length);
        name += length;
    }
    return valid;
}

static bool set_rule_set(const struct setting *setting)
{
    return add_each(setting, add_rules);
}

static bool set_names(const struct setting *setting)
{
    return add_each(setting, add_string);
}

const struct option_info option_table[] = {
#define OPTION(key, kind, ...) {#key, set_##kind, offsetof(struct options, key), __VA_ARGS__},
#include "report/config/options.def"
#undef OPTION
    {0},
};

const struct option_info *option_find(const char *key)
{
    for (const struct option_info *option = option_table; option->key; option++) {
        if (equal_ignoring_case(key, option->key))
            return option;
    }
    return NULL;
}

bool option_is_flag(const struct option_info *option)
{
    return option->set == set_flag;
}

bool option_needs_value(const struct option_info *option)
{
    return option->set != set_flag && option->set != set_trace_path;
}

bool option_is_switched(const struct option_info *option, const char *value)
{
    return (option->set == set_trace_path || option->set == set_timeline_path) && parse_truth(value) >= 0;
}

bool option_names_log(const struct option_info *option)
{
    return option->set == set_log_path || option->set == set_trace_path || option->set == set_timeline_path;
}

bool option_names_file(const struct option_info *option)
{
    return option_names_log(option) || option->set == set_paths || option->set == set_folder;
}

bool names_profile(const char *value)
{
    return equal_ignoring_case(value, FULL_PROFILE_NAME) || equal_ignoring_case(value, EMBEDDED_PROFILE_NAME);
}

bool options_set(struct options *target, const char *key, const char *value, problem_printer *print_problem)
{
    const struct option_info *option = option_find(key);
    if (!option)
        print_problem("unknown option '%s'; help=1 lists the options", key);
    else if (target->distrusts_paths && option_names_file(option))
        print_problem("option '%s' is ignored in a setuid process", option->key);
    else if (!value && option_needs_value(option))
        print_problem("option '%s' needs a value: %s=%s", option->key, option->key, option->syntax);
    else
        return option->set(
            &(struct setting){option, value ? value : "1", target, (char *)target + option->offset, print_problem});
    return false;
}

bool trace_goes_with_findings(const struct options *chosen)
{
    return chosen->trace && (strcmp(chosen->trace, "stderr") == 0 || strcmp(chosen->trace, "/dev/stderr") == 0);
}

void options_init(struct options *target)
{
    *target = (struct options){0};
    for (const struct option_info *option = option_table; option->key; option++)
        option->set(&(struct setting){option, option->initial, target, (char *)target + option->offset, NULL});
}

void options_free(struct options *target)
{
    free_strings(&target->suppressions);
    free_strings(&target->wrappers);
    free_strings(&target->target);
    free_strings(&target->kernels);
    free_strings(&target->skip_kernels);
    free(target->twin_folder);
    free_strings(&target->trace_functions);
    free_strings(&target->trace_kernels);
    free(target->trace);
    free(target->timeline);
    free(target->log_path);
    free(target->json_path);
    *target = (struct options){0};
}
