#include "call/finding.h"

#include "base/allocate.h"
#include "base/hash.h"
#include "base/text.h"
#include "report/config/options.h"
#include "report/report.h"

#include <errno.h>
#include <string.h>

enum { MAX_FRAMES = 32 };

struct finding {
    enum rule rule;
    struct tally *tally;
    struct diagnostic diagnostic;
    struct location stack[MAX_FRAMES];
    struct text message, help;
    struct note *notes; /* own their messages */
    size_t note_count, note_capacity;
};

static size_t resolve(const struct site *site, struct location *frames, size_t capacity)
{
    int saved_errno = errno;
    size_t depth = site ? site_resolve(site, frames, capacity) : 0;
    errno = saved_errno;
    return depth;
}

static struct finding *create(const struct origin *origin, enum rule rule)
{
    struct finding *finding = allocate(1, sizeof *finding);
    if (!finding)
        return NULL;
    size_t depth = resolve(origin->site, finding->stack, MAX_FRAMES);
    finding->rule = rule;
    finding->diagnostic = (struct diagnostic){
        .rule = rules[rule].id,
        .severity = rules[rule].severity,
        .api = origin->api,
        .kernel = origin->kernel,
        .location = finding->stack[0],
        .stack = finding->stack,
        .depth = depth,
    };
    return finding;
}

static void destroy(struct finding *finding)
{
    for (size_t i = 0; i < finding->note_count; i++)
        free((void *)finding->notes[i].message);
    free(finding->notes);
    text_free(&finding->message);
    text_free(&finding->help);
    free(finding);
}

/* Each kernel at a site is judged apart, since a suppression may name it; those that pass share the site's tally. */
static struct tally *add_tally(const struct tally_key *key, bool suppressed, bool *is_first)
{
    bool is_new;
    *is_first = false;
    if (suppressed)
        return tally_add(key, true, NULL, &is_new);
    struct tally_key any_kernel = *key;
    any_kernel.kernel = NULL;
    struct tally *tally = tally_add(&any_kernel, false, NULL, is_first);
    if (tally && key->kernel)
        tally_add(key, false, tally, &is_new);
    return tally;
}

static COLD struct finding *open_unless_hidden(const struct origin *origin, const struct tally_key *key)
{
    struct finding *finding = create(origin, key->rule);
    if (!finding)
        return NULL;
    bool is_first;
    bool suppressed = report_is_suppressed(&finding->diagnostic);
    finding->tally = add_tally(key, suppressed, &is_first);
    if (finding->tally && !suppressed && (is_first || options.print_repeats))
        return finding;
    if (finding->tally)
        tally_count(finding->tally);
    destroy(finding);
    return NULL;
}

static HOT_INLINE struct tally *tally_of_repeats(const struct tally_key *key)
{
    struct tally *tally = tally_find(key);
    return LIKELY(tally && (tally->suppressed || !options.print_repeats)) ? tally : NULL;
}

struct tally *finding_tally(struct call *call, enum rule rule, const char *kernel)
{
    return tally_of_repeats(&(struct tally_key){call_site(call), kernel, 0, rule});
}

/* Inlined, so that on the hot path the origin stays in registers. */
static HOT_INLINE struct finding *open_unless_repeated(struct origin origin, enum rule rule, uint64_t variant)
{
    struct tally_key key = {origin.site, origin.kernel, variant, rule};
    struct tally *tally = tally_of_repeats(&key);
    if (UNLIKELY(!tally))
        return open_unless_hidden(&origin, &key);
    tally_count(tally);
    return NULL;
}

struct finding *finding_open_at(const struct origin *origin, enum rule rule, uint64_t variant)
{
    return options.disable[rule] ? NULL : open_unless_repeated(*origin, rule, variant);
}

/* Rules about what a call does, such as racing, and not about its arguments. Drivers accept such calls. */
static bool is_about_effects[RULE_COUNT];

__attribute__((constructor)) static void classify_rules(void)
{
    static const char *const families[] = {"host", "sync", "map", "memory", "kernel"};
    for (size_t rule = 0; rule < RULE_COUNT; rule++) {
        for (size_t i = 0; i < LENGTH(families); i++)
            is_about_effects[rule] |= rule_matches(families[i], rules[rule].id);
    }
    is_about_effects[RULE_MAP_NOT_MAPPED] = false;
}

static void mark_call(struct call *call, enum rule rule)
{
    if (rules[rule].severity != SEVERITY_ERROR)
        return;
    call->error_count++;
    if (!is_about_effects[rule])
        call_mark_invalid(call);
}

void finding_repeat(struct call *call, struct tally *tally)
{
    mark_call(call, tally->key.rule);
    tally_count(tally);
}

struct finding *finding_open_for_kernel(struct call *call, enum rule rule, const char *kernel)
{
    mark_call(call, rule);
    if (options.disable[rule])
        return NULL;
    return open_unless_repeated((struct origin){call->api, call_site(call), kernel}, rule, 0);
}

struct finding *finding_open(struct call *call, enum rule rule)
{
    return finding_open_for_kernel(call, rule, NULL);
}

/* Formats the arguments that follow `format`, in the function that has them. */
#define APPEND_ARGUMENTS(text, format)         \
    do {                                       \
        va_list arguments;                     \
        va_start(arguments, format);           \
        text_vprintf(text, format, arguments); \
        va_end(arguments);                     \
    } while (0)

void finding_message(struct finding *finding, const char *format, ...)
{
    if (finding)
        APPEND_ARGUMENTS(&finding->message, format);
}

void finding_help(struct finding *finding, const char *format, ...)
{
    if (!finding)
        return;
    text_free(&finding->help);
    APPEND_ARGUMENTS(&finding->help, format);
}

void finding_detail(struct finding *finding, enum detail detail)
{
    if (finding)
        finding->diagnostic.detail = detail;
}

/* Takes over `message`. */
static void add_note(struct finding *finding, const struct location *place, struct text *message)
{
    struct note *notes = NULL;
    if (message->length)
        notes = reserve(finding->notes, &finding->note_capacity, finding->note_count + 1, sizeof *notes);
    if (!notes) {
        text_free(message);
        return;
    }
    finding->notes = notes;
    notes[finding->note_count++] = (struct note){message->bytes, place != NULL, place ? *place : (struct location){0}};
}

void finding_related(struct finding *finding, const struct site *site, const char *format, ...)
{
    struct location place = {0};
    struct text message = {0};
    if (!finding || !resolve(site, &place, 1))
        return;
    APPEND_ARGUMENTS(&message, format);
    add_note(finding, &place, &message);
}

void finding_related_at(struct finding *finding, const struct location *place, const char *format, ...)
{
    struct text message = {0};
    if (!finding || !place || (!place->file && !place->module))
        return;
    APPEND_ARGUMENTS(&message, format);
    add_note(finding, place, &message);
}

void finding_note(struct finding *finding, const char *format, ...)
{
    struct text message = {0};
    if (!finding)
        return;
    APPEND_ARGUMENTS(&message, format);
    add_note(finding, NULL, &message);
}

static uint64_t hash_string(const char *string, uint64_t seed)
{
    return string ? hash_bytes(string, strlen(string), seed) : seed;
}

static uint64_t identify(const struct diagnostic *diagnostic)
{
    const struct location *location = &diagnostic->location;
    uint64_t place =
        location->file ? hash_string(location->file, location->line) : hash_string(location->module, location->offset);
    return hash_string(diagnostic->message, hash_string(diagnostic->rule, place));
}

/* Different stacks through one line would otherwise print the same words again. */
static bool has_been_said(enum rule rule, uint64_t id)
{
    static const char by_words; /* stands in for a site */
    bool is_new;
    return tally_add(&(struct tally_key){.site = &by_words, .variant = id, .rule = rule}, false, NULL, &is_new) &&
           !is_new;
}

void finding_close(struct finding *finding)
{
    if (!finding)
        return;
    const struct rule_info *rule = &rules[finding->rule];
    struct diagnostic *diagnostic = &finding->diagnostic;
    diagnostic->message = finding->message.length ? finding->message.bytes : rule->summary;
    diagnostic->help = finding->help.bytes ? finding->help.bytes : rule->fix;
    diagnostic->notes = finding->notes;
    diagnostic->note_count = finding->note_count;
    diagnostic->id = identify(diagnostic);
    finding->tally->id = diagnostic->id;

    if (!options.print_repeats && has_been_said(finding->rule, diagnostic->id))
        tally_count(finding->tally);
    else
        report_diagnostic(diagnostic);
    destroy(finding);
}
