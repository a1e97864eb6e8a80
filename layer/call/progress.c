/* Fills the crash record with threads, commands, and descriptions of their call sites. */
#include "call/progress.h"

#include "base/sizes.h"
#include "host/stack/point.h"
#include "report/output/supervisor.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

enum { COMMAND_PROBES = 16 };

bool progress_is_wanted;
_Thread_local struct record_thread *own_record_thread;

static pthread_key_t exit_key;
static struct lock commands_lock;

static void remove_thread(void *unused)
{
    (void)unused;
    struct record_thread *thread = own_record_thread;
    own_record_thread = NULL;
    if (thread) {
        thread->depth = 0;
        thread->id = 0;
    }
}

/* A child that never calls OpenCL gets no record. */
static void enter_child(void)
{
    own_record_thread = NULL;
    progress_is_wanted = true;
}

void progress_start(void)
{
    progress_is_wanted = supervisor_log() && pthread_key_create(&exit_key, remove_thread) == 0 &&
                         pthread_atfork(NULL, NULL, enter_child) == 0;
    record_open();
}

struct record_thread *progress_add_thread(void)
{
    static struct record_thread unrecorded;
    struct crash_record *record = record_open();
    own_record_thread = &unrecorded;
    for (size_t i = 0; record && i < RECORD_THREADS && own_record_thread == &unrecorded; i++) {
        int free_id = 0;
        if (!LOAD(record->threads[i].id) && atomic_compare_exchange_strong(&record->threads[i].id, &free_id, gettid()))
            own_record_thread = &record->threads[i];
    }
    pthread_setspecific(exit_key, own_record_thread);
    return own_record_thread;
}

static void describe_name(const char *name)
{
    if (record_wants(name, DESCRIBES_STRING))
        record_describe(name, DESCRIBES_STRING, name, strlen(name) + 1);
}

static void describe_module(const struct module *module)
{
    if (!record_wants(module, DESCRIBES_MODULE))
        return;
    const char *path = module->binary ? module->binary->path : NULL;
    struct described_module described = {(uintptr_t)path, (uintptr_t)module->name, module->bias, module->build_id.size,
                                         ""};
    memcpy(described.build_id, module->build_id.bytes, sizeof described.build_id);
    describe_name(path);
    describe_name(module->name);
    record_describe(module, DESCRIBES_MODULE, &described, sizeof described);
}

static void describe_point(const struct point *point)
{
    if (!record_wants(point, DESCRIBES_POINT))
        return;
    struct described_point described = {.module = (uintptr_t)point->module, .return_address = point->return_address};
    if (point->return_address) {
        describe_module(point->module);
    } else if (!point->frames->is_library_code) {
        const struct location *line = &point->frames->location;
        described.file = (uintptr_t)line->file;
        described.line = line->line;
        described.function = (uintptr_t)line->function;
        describe_name(line->file);
        describe_name(line->function);
    }
    record_describe(point, DESCRIBES_POINT, &described, sizeof described);
}

void progress_describe_site(const struct site *site)
{
    if (!record_wants(site, DESCRIBES_SITE))
        return;
    uint64_t points[RECORD_SITE_DEPTH];
    size_t depth = size_min(site->depth, RECORD_SITE_DEPTH);
    for (size_t i = 0; i < depth; i++) {
        describe_point(site->points[i]);
        points[i] = (uintptr_t)site->points[i];
    }
    record_describe(site, DESCRIBES_SITE, points, depth * sizeof *points);
}

static struct record_command *probe(struct crash_record *record, const struct origin *origin, size_t sequence, size_t i)
{
    uint64_t hash = hash_word((uintptr_t)origin->site + ((uintptr_t)origin->kernel << 13) + (sequence << 40));
    return &record->commands[((hash >> (64 - RECORD_COMMAND_BITS)) + i) % LENGTH(record->commands)];
}

static HOT_INLINE struct record_command *find_command(struct crash_record *record, const struct origin *origin,
                                                      size_t sequence)
{
    for (size_t i = 0; i < COMMAND_PROBES; i++) {
        struct record_command *command = probe(record, origin, sequence, i);
        if (LOAD(command->site) == (uintptr_t)origin->site && LOAD(command->kernel) == (uintptr_t)origin->kernel &&
            LOAD(command->sequence) == sequence && LOAD(command->api) == api_name_offset(origin->api))
            return command;
    }
    return NULL;
}

static bool is_in_flight(const struct crash_record *record, const struct record_command *command)
{
    return LOAD(command->last_tick) > LOAD(record->completed[LOAD(command->sequence) % RECORD_SEQUENCES]);
}

/* Takes the place of a command that has ended. */
static COLD void insert_command(struct crash_record *record, const struct origin *origin, struct stamp stamp)
{
    describe_name(origin->kernel);
    progress_describe_site(origin->site);
    size_t sequence = stamp.sequence->number;
    struct record_command *command = NULL;
    lock_acquire(&commands_lock);
    for (size_t i = 0; !command && sequence < RECORD_SEQUENCES && i < COMMAND_PROBES; i++) {
        if (!is_in_flight(record, probe(record, origin, sequence, i)))
            command = probe(record, origin, sequence, i);
    }
    if (command) {
        STORE(command->last_tick, 0);
        STORE(command->api, api_name_offset(origin->api));
        STORE(command->site, (uintptr_t)origin->site);
        STORE(command->kernel, (uintptr_t)origin->kernel);
        STORE(command->sequence, sequence);
        STORE(command->first_tick, stamp.tick);
        STORE(command->tick_before_last, 0);
        command->last_tick = stamp.tick;
    } else {
        STORE(record->lacks_commands, true);
    }
    lock_release(&commands_lock);
}

void progress_add_command(struct origin origin, struct stamp stamp)
{
    struct crash_record *record = LOAD(crash_record);
    if (!record || !stamp.sequence)
        return;
    struct record_command *command = find_command(record, &origin, stamp.sequence->number);
    if (UNLIKELY(!command)) {
        insert_command(record, &origin, stamp);
        return;
    }
    if (!is_in_flight(record, command))
        STORE(command->first_tick, stamp.tick);
    STORE(command->tick_before_last, LOAD(command->last_tick));
    STORE(command->last_tick, stamp.tick);
}

void progress_retract_command(struct origin origin, struct stamp stamp)
{
    struct crash_record *record = LOAD(crash_record);
    struct record_command *command =
        record && stamp.sequence ? find_command(record, &origin, stamp.sequence->number) : NULL;
    if (command && LOAD(command->last_tick) == stamp.tick)
        STORE(command->last_tick, LOAD(command->tick_before_last));
}
