/* A probe takes as long as a small build, so its answers are kept in the process and on disk. */
#include "source/compiler.h"

#include "base/allocate.h"
#include "driver/driver.h"
#include "source/macro_probe.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

/* Every request carries all the answers, so the oldest are dropped. */
enum { MOST_MACROS = 4096, LONGEST_NAME = 256 };

struct answers {
    struct answers *next;
    struct cache_key key;
    struct text records;
};

static struct answers *all_answers;
SLEEPING_LOCK_THAT_DELAYS_FORK(answers_lock)

static void pick_options(struct compiler *compiler, const char *options)
{
    static const char *const prefixes[] = {"-cl-std=", "-cl-ext=", "-cl-fast-relaxed-math", "-cl-finite-math-only",
                                           "-cl-opt-disable"};
    size_t used = (size_t)snprintf(compiler->options, sizeof compiler->options, "-w");
    for (size_t length; *options; options += length + (options[length] != '\0')) {
        length = strcspn(options, " \t\r\n");
        for (size_t i = 0; i < LENGTH(prefixes); i++) {
            if (strncmp(options, prefixes[i], strlen(prefixes[i])) == 0 && used + 1 + length < sizeof compiler->options)
                used += (size_t)sprintf(compiler->options + used, " %.*s", (int)length, options);
        }
    }
}

struct compiler compiler_of(const struct context *context, const struct device *device, const char *build_options)
{
    static const cl_device_info identity[] = {CL_DEVICE_NAME, CL_DEVICE_VERSION, CL_DRIVER_VERSION,
                                              CL_DEVICE_EXTENSIONS};
    struct compiler compiler = {.context = context, .device = device, .key = cache_key_for("compiler")};
    pick_options(&compiler, build_options);
    cache_key_add_string(&compiler.key, compiler.options);
    for (size_t i = 0; i < LENGTH(identity); i++) {
        char *text;
        QUERY_STRING(text, driver.clGetDeviceInfo, LOAD(device->object.handle), identity[i]);
        cache_key_add_string(&compiler.key, text);
        free(text);
    }
    return compiler;
}

/* Under the lock. NULL if memory has run out. */
static struct answers *answers_of(const struct compiler *compiler)
{
    struct answers *answers = all_answers;
    while (answers && !cache_keys_equal(answers->key, compiler->key))
        answers = answers->next;
    if (!answers && (answers = allocate(1, sizeof *answers))) {
        *answers = (struct answers){.next = all_answers, .key = compiler->key};
        cache_read(compiler->key, &answers->records);
        all_answers = answers;
    }
    return answers;
}

void compiler_known_macros(const struct compiler *compiler, struct text *records)
{
    sleeping_lock_acquire(&answers_lock, LOCK_RANK_OUTERMOST);
    const struct answers *answers = answers_of(compiler);
    if (answers)
        text_append(records, text_string(&answers->records), answers->records.length);
    sleeping_lock_release(&answers_lock);
}

static bool is_among(const char *name, const struct macro_question *questions, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (strcmp(questions[i].name, name) == 0)
            return true;
    }
    return false;
}

/* Puts the new answers first. */
static void merge(struct text *records, const struct macro_question *questions, size_t count)
{
    struct text merged = {0};
    for (size_t i = 0; i < count; i++) {
        size_t record = wire_open(&merged, "macro");
        wire_put_string(&merged, questions[i].name);
        wire_put_number(&merged, questions[i].state);
        wire_put_number(&merged, questions[i].value);
        wire_close(&merged, record);
    }
    bool failed = false;
    struct wire older = wire_of(records->bytes, records->length, &failed), record;
    for (size_t total = count; total < MOST_MACROS && wire_next(&older, "macro", &record); total++) {
        struct wire fields = record;
        if (!is_among(wire_string(&fields), questions, count))
            wire_put_record(&merged, "macro", record);
    }
    text_free(records);
    if (merged.truncated)
        text_free(&merged);
    *records = merged;
}

static void remember(const struct compiler *compiler, const struct macro_question *questions, size_t count)
{
    sleeping_lock_acquire(&answers_lock, LOCK_RANK_OUTERMOST);
    struct answers *answers = answers_of(compiler);
    if (answers) {
        merge(&answers->records, questions, count);
        cache_write(compiler->key, &answers->records);
    }
    sleeping_lock_release(&answers_lock);
}

static bool is_identifier(const char *name)
{
    size_t length = 0;
    while (is_word_character(name[length]))
        length++;
    return length && length <= LONGEST_NAME && !name[length] && !isdigit((unsigned char)*name) &&
           strcmp(name, "defined") != 0;
}

enum probe_outcome compiler_ask(const struct compiler *compiler, struct wire reply, struct text *records)
{
    size_t count = wire_count(reply, "question");
    struct macro_question *questions = count <= MOST_MACROS ? allocate(count, sizeof *questions) : NULL;
    struct wire record;
    for (size_t i = 0; questions && wire_next(&reply, "question", &record); i++) {
        questions[i].name = wire_string(&record);
        questions[i].needs_value = wire_number(&record, true);
        if (!is_identifier(questions[i].name))
            wire_fail(&reply);
    }
    enum probe_outcome outcome = PROBE_FAILED;
    if (questions && !*reply.failed &&
        probe_macros(compiler->context, compiler->device, compiler->options, questions, count)) {
        merge(records, questions, count);
        remember(compiler, questions, count);
        outcome = PROBE_ALL_UNDEFINED;
        for (size_t i = 0; i < count; i++)
            outcome = questions[i].state == MACRO_UNDEFINED ? outcome : PROBE_SOME_DEFINED;
    }
    free(questions);
    return outcome;
}
