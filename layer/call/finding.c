/* Decides whether a finding is new, a repeat or hidden, and collects the words of a new one. */
#include "call/finding.h"

#include "base/allocate.h"
#include "base/own_stack.h"
#include "base/text.h"
#include "report/config/options.h"
#include "report/identity.h"
#include "report/output/source_line.h"
#include "report/report.h"
#include "report/wrappers.h"

#include <errno.h>

enum { MAX_CALLERS_SHOWN = 3, MAX_RELATED_DEPTH = 16 };

struct finding {
    enum rule rule;
    struct repeat_counter *counter;
    struct diagnostic diagnostic; /* until it is closed, `id` lacks the message */
    struct location stack[MAX_STACK_DEPTH];
    struct text message, help, source, leftover;
    struct note *notes; /* own their messages and sources */
    size_t note_count, note_capacity;
    struct observed_finding observed;
};

/* A finding that has no counter yet, or whose repeats are printed. */
struct opening {
    struct repeat_key key;
    const char *api;
    const struct code_place *place; /* in a kernel; NULL for the call site */
    struct finding *result;
};

/* Their addresses stand in for the site, in keys that span several sites. */
static const char any_site, any_recursion_depth, any_copy_of_the_line;

static size_t resolve(const struct site *site, struct location *frames, size_t capacity)
{
    int saved_errno = errno;
    size_t depth = site ? site_resolve(site, frames, capacity) : 0;
    errno = saved_errno;
    return depth;
}

static struct finding *create(const struct opening *opening)
{
    struct finding *finding = allocate(1, sizeof *finding);
    if (!finding)
        return NULL;
    const struct repeat_key *key = &opening->key;
    size_t depth = resolve(key->site, finding->stack, MAX_STACK_DEPTH);
    finding->rule = key->rule;
    finding->observed.diagnostic = &finding->diagnostic;
    finding->observed.origin = (struct origin){.api = opening->api, .site = key->site, .kernel = key->kernel};
    finding->diagnostic = (struct diagnostic){
        .rule = rules[key->rule].id,
        .severity = options.errors[key->rule] ? SEVERITY_ERROR : rules[key->rule].severity,
        .api = opening->api,
        .kernel = key->kernel,
        .has_argument = key->argument_number != 0,
        .argument = key->argument_number - 1,
        .location = opening->place ? opening->place->location
                                   : finding->stack[count_wrappers(&options.wrappers, finding->stack, depth)],
        .stack = finding->stack,
        .depth = depth,
    };
    return finding;
}

static void destroy(struct finding *finding)
{
    for (size_t i = 0; i < finding->note_count; i++) {
        free((void *)finding->notes[i].message);
        free((void *)finding->notes[i].source);
    }
    free(finding->notes);
    text_free(&finding->message);
    text_free(&finding->help);
    text_free(&finding->source);
    text_free(&finding->leftover);
    free(finding);
}

static void read_source(struct finding *finding, const struct code_place *place)
{
    if (!finding->source.bytes)
        source_line_of_place(&finding->source,
                             place ? place : &(struct code_place){finding->diagnostic.location, NULL});
    finding->diagnostic.source = finding->source.bytes;
}

/* Sites differ in the depth of a recursion, and in where a kernel is launched, without being different mistakes. They
 * all count in the counter that this returns. */
static struct repeat_counter *counter_of_mistake(struct finding *finding, const struct opening *opening, bool *is_new)
{
    struct diagnostic *diagnostic = &finding->diagnostic;
    struct callers callers;
    callers_find(&callers, diagnostic);
    diagnostic->id = diagnostic_identity(diagnostic, &callers, callers.count);

    /* The address tells apart several calls on one line. */
    uint64_t detail =
        hash_number(opening->place ? diagnostic->location.offset : finding->stack[0].offset, opening->key.variant);
    struct repeat_key whole = {
        .site = &any_site, .variant = hash_number(diagnostic->id, detail), .rule = finding->rule};
    struct repeat_key inner = whole;
    inner.site = &any_recursion_depth;
    inner.variant = hash_number(diagnostic_identity(diagnostic, &callers, callers.before_recursion), detail);

    struct repeat_counter *counter;
    if (callers.is_cut) {
        counter = repeat_counter_add(&inner, false, NULL, is_new);
    } else {
        /* A recursion that reports on its way back starts with stacks that are cut. The first whole one joins them. */
        struct repeat_counter *cut = callers.is_recursive ? repeat_counter_find(&inner) : NULL;
        struct repeat_key adoption = {.site = cut, .rule = finding->rule};
        bool joins = false;
        if (cut && cut->counted_in == cut)
            repeat_counter_add(&adoption, false, NULL, &joins);
        counter = repeat_counter_add(&whole, false, joins ? cut : NULL, is_new);
        *is_new &= !joins;
        if (counter && callers.is_recursive && !cut)
            repeat_counter_add(&inner, false, counter, &(bool){false});
    }
    return counter ? counter->counted_in : NULL;
}

static bool has_note_at(const struct finding *finding, const struct location *place)
{
    for (size_t i = 0; i < finding->note_count; i++) {
        if (finding->notes[i].location.file == place->file && finding->notes[i].location.line == place->line)
            return true;
    }
    return false;
}

/* `frames` starts at a place that has been shown. Follows helpers outwards, until one is called from another file. */
static void note_callers(struct finding *finding, const struct location *frames, size_t depth)
{
    const struct location *helper = frames;
    for (size_t i = 1, shown = 0; i < depth && shown < MAX_CALLERS_SHOWN && helper->is_in_helper; i++) {
        if (is_wrapper(&options.wrappers, &frames[i]))
            continue;
        if (!helper->function || !frames[i].file || has_note_at(finding, &frames[i]))
            return;
        finding_related_at(finding, &frames[i], "'%s' was called here", plain_function_name(helper->function).text);
        shown++;
        if (frames[i].file != helper->file)
            return;
        helper = &frames[i];
    }
}

static void open_unless_hidden(void *argument)
{
    struct opening *opening = argument;
    struct finding *finding = create(opening);
    if (!finding)
        return;
    if (report_suppresses_by_source())
        read_source(finding, opening->place);
    bool suppressed = report_is_suppressed(&finding->diagnostic), is_new = false;
    struct repeat_counter *mistake = suppressed ? NULL : counter_of_mistake(finding, opening, &is_new);
    struct repeat_counter *site =
        suppressed || mistake ? repeat_counter_add(&opening->key, suppressed, mistake, &(bool){false}) : NULL;
    if (mistake && (is_new || options.print_repeats)) {
        read_source(finding, opening->place);
        size_t position = position_in_stack(&finding->diagnostic);
        if (position < finding->diagnostic.depth)
            note_callers(finding, finding->stack + position, finding->diagnostic.depth - position);
        finding->counter = mistake;
        opening->result = finding;
        return;
    }
    if (site)
        repeat_counter_increment(site);
    destroy(finding);
}

static COLD struct finding *open_slowly(const struct repeat_key *key, const char *api, const struct code_place *place)
{
    struct opening opening = {*key, api, place, NULL};
    run_on_own_stack(open_unless_hidden, &opening);
    return opening.result;
}

static HOT_INLINE struct repeat_counter *counter_of_repeats(const struct repeat_key *key)
{
    struct repeat_counter *counter = repeat_counter_find(key);
    return LIKELY(counter && (counter->suppressed || !options.print_repeats)) ? counter : NULL;
}

static HOT_INLINE struct finding *open_unless_repeated(struct repeat_key key, const char *api,
                                                       const struct code_place *place)
{
    if (options.disable[key.rule])
        return NULL;
    struct repeat_counter *counter = counter_of_repeats(&key);
    if (UNLIKELY(!counter))
        return open_slowly(&key, api, place);
    repeat_counter_increment(counter);
    return NULL;
}

struct finding *finding_open_at(const struct origin *origin, enum rule rule, uint64_t variant)
{
    return open_unless_repeated((struct repeat_key){origin->site, origin->kernel, variant, rule, 0}, origin->api, NULL);
}

bool finding_is_shown(const struct origin *origin, enum rule rule, uint64_t variant)
{
    const struct repeat_counter *counter =
        repeat_counter_find(&(struct repeat_key){origin->site, origin->kernel, variant, rule, 0});
    return counter && !counter->suppressed;
}

struct finding *finding_open_at_argument(const struct origin *origin, enum rule rule, unsigned index, uint64_t variant)
{
    struct repeat_key key = {origin->site, origin->kernel, variant, rule, index + 1};
    return open_unless_repeated(key, origin->api, NULL);
}

struct finding *finding_open_in_kernel(const struct origin *launch, enum rule rule, const struct code_place *place,
                                       uint64_t variant)
{
    const struct location *location = &place->location;
    variant = hash_number((uint64_t)location->line << 32 | location->column, hash_string(location->file, variant));
    return open_unless_repeated((struct repeat_key){launch->site, launch->kernel, variant, rule, 0}, launch->api,
                                place);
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

static HOT_INLINE struct finding *open_for_call(struct call *call, struct repeat_key key)
{
    mark_call(call, key.rule);
    key.site = options.disable[key.rule] ? NULL : call_site(call);
    return open_unless_repeated(key, call->api, NULL);
}

struct finding *finding_open(struct call *call, enum rule rule)
{
    return open_for_call(call, (struct repeat_key){.rule = rule});
}

struct finding *finding_open_for_kernel(struct call *call, enum rule rule, const char *kernel)
{
    return open_for_call(call, (struct repeat_key){.kernel = kernel, .rule = rule});
}

struct finding *finding_open_for_argument(struct call *call, enum rule rule, const char *kernel, unsigned index)
{
    return open_for_call(call, (struct repeat_key){.kernel = kernel, .rule = rule, .argument_number = index + 1});
}

struct finding *finding_open_for_parameter(struct call *call, enum rule rule, const char *name)
{
    return open_for_call(call, (struct repeat_key){.variant = (uintptr_t)name, .rule = rule});
}

struct repeat_counter *finding_counter(struct call *call, enum rule rule, const char *kernel, unsigned index)
{
    return counter_of_repeats(&(struct repeat_key){call_site(call), kernel, 0, rule, index + 1});
}

void finding_repeat(struct call *call, struct repeat_counter *counter)
{
    mark_call(call, counter->key.rule);
    repeat_counter_increment(counter);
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

void finding_leftover(struct finding *finding, const char *format, ...)
{
    if (finding)
        APPEND_ARGUMENTS(&finding->leftover, format);
}

void finding_work_item(struct finding *finding, const uint64_t id[3])
{
    if (!finding)
        return;
    finding->diagnostic.has_work_item = true;
    for (size_t i = 0; i < LENGTH(finding->diagnostic.work_item); i++)
        finding->diagnostic.work_item[i] = id[i];
}

/* Takes over `message`. Returns the note, or NULL. */
static struct note *add_note(struct finding *finding, const struct location *place, struct text *message)
{
    struct note *notes = NULL;
    if (message->length)
        notes = reserve(finding->notes, &finding->note_capacity, finding->note_count + 1, sizeof *notes);
    if (!notes) {
        text_free(message);
        return NULL;
    }
    finding->notes = notes;
    notes[finding->note_count] =
        (struct note){message->bytes, place != NULL, place ? *place : (struct location){0}, NULL};
    return &notes[finding->note_count++];
}

void finding_related(struct finding *finding, const struct site *site, const char *format, ...)
{
    struct location frames[MAX_RELATED_DEPTH];
    struct text message = {0};
    size_t depth = finding ? resolve(site, frames, LENGTH(frames)) : 0;
    if (!depth)
        return;
    APPEND_ARGUMENTS(&message, format);
    size_t skipped = count_wrappers(&options.wrappers, frames, depth);
    add_note(finding, &frames[skipped], &message);
    note_callers(finding, frames + skipped, depth - skipped);
}

void finding_related_at(struct finding *finding, const struct location *place, const char *format, ...)
{
    struct text message = {0};
    if (!finding || !place || (!place->file && !place->line && !place->module))
        return;
    APPEND_ARGUMENTS(&message, format);
    add_note(finding, place, &message);
}

void finding_related_code(struct finding *finding, const struct code_place *place, const char *format, ...)
{
    struct text message = {0}, source = {0};
    if (!finding || !place || !place->location.line)
        return;
    APPEND_ARGUMENTS(&message, format);
    struct note *note = add_note(finding, &place->location, &message);
    if (!note)
        return;
    int saved_errno = errno;
    source_line_of_place(&source, place);
    errno = saved_errno;
    note->source = source.bytes;
}

void finding_note(struct finding *finding, const char *format, ...)
{
    struct text message = {0};
    if (!finding)
        return;
    APPEND_ARGUMENTS(&message, format);
    add_note(finding, NULL, &message);
}

/* An optimiser that unrolls or inlines makes several sites of one line, which would each print the same words. */
static bool has_been_printed(enum rule rule, uint64_t id)
{
    struct repeat_key key = {.site = &any_copy_of_the_line, .variant = id, .rule = rule};
    bool is_new;
    return repeat_counter_add(&key, false, NULL, &is_new) && !is_new;
}

void finding_about_command(struct finding *finding, struct stamp command)
{
    if (finding && command.sequence && finding->observed.command_count < LENGTH(finding->observed.commands))
        finding->observed.commands[finding->observed.command_count++] = command;
}

static void (*finding_observer)(const struct observed_finding *);

void finding_set_observer(void (*observer)(const struct observed_finding *finding))
{
    finding_observer = observer;
}

static void publish(const struct finding *finding)
{
    if (finding_observer)
        finding_observer(&finding->observed);
    report_diagnostic(&finding->diagnostic);
}

void finding_close(struct finding *finding)
{
    if (!finding)
        return;
    const struct rule_info *rule = &rules[finding->rule];
    struct diagnostic *diagnostic = &finding->diagnostic;
    diagnostic->message = finding->message.length ? finding->message.bytes : rule->summary;
    diagnostic->help = finding->help.bytes ? finding->help.bytes : rule->fix;
    diagnostic->leftover = finding->leftover.bytes;
    diagnostic->notes = finding->notes;
    diagnostic->note_count = finding->note_count;
    diagnostic->id = hash_string(diagnostic->message, diagnostic->id);
    finding->counter->id = diagnostic->id;

    if (!options.print_repeats && has_been_printed(finding->rule, diagnostic->id))
        repeat_counter_increment(finding->counter);
    else
        publish(finding);
    destroy(finding);
}
