/* Reads a crash record, and symbolises its call sites from the files that the process had loaded. */
#include "run/last_state.h"

#include "base/allocate.h"
#include "base/intern.h"
#include "base/sizes.h"
#include "call/entry.h"
#include "host/dwarf/libdw_task.h"
#include "host/stack/point.h"
#include "host/stack/site.h"
#include "message.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

struct indexed_description {
    struct description head;
    const void *bytes;
    struct module *module; /* made from it; points keep those for good */
};

bool record_is_in_use(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    bool is_locked = flock(file, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(file);
    return is_locked;
}

static int compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int compare_descriptions(const void *a, const void *b)
{
    return compare_numbers(((const struct description *)a)->address, ((const struct description *)b)->address);
}

static void index_descriptions(struct last_state *state)
{
    const struct crash_record *record = state->record;
    size_t end = size_min(record->description_words, RECORD_DESCRIPTION_WORDS);
    state->index = checked(allocate(end / description_words(0) + 1, sizeof *state->index));
    for (size_t start = 0; start + description_words(0) <= end;) {
        struct indexed_description description = {.bytes = &record->descriptions[start + description_words(0)]};
        memcpy(&description.head, &record->descriptions[start], sizeof description.head);
        start += description_words(description.head.size);
        if (start <= end)
            state->index[state->index_length++] = description;
    }
    qsort(state->index, state->index_length, sizeof *state->index, compare_descriptions);
}

static struct indexed_description *look_up(const struct last_state *state, uint64_t address, enum description_kind kind,
                                           size_t least_size)
{
    struct indexed_description *found = bsearch(&(struct description){.address = address}, state->index,
                                                state->index_length, sizeof *state->index, compare_descriptions);
    return found && found->head.kind == kind && found->head.size >= least_size ? found : NULL;
}

static const char *string_at(const struct last_state *state, uint64_t address)
{
    const struct indexed_description *found = look_up(state, address, DESCRIBES_STRING, 1);
    return found && memchr(found->bytes, '\0', found->head.size) ? intern(found->bytes) : NULL;
}

/* The reverse of api_name_offset(). */
static const char *api_at(uint64_t offset)
{
    return offset && offset <= sizeof api_names ? (const char *)&api_names + offset - 1 : NULL;
}

static struct activity read_call(const struct record_thread *thread, size_t level)
{
    return (struct activity){api_at(thread->calls[level].api), NULL, thread->calls[level].site, thread->id};
}

static void read_thread(struct last_state *state, const struct record_thread *thread)
{
    for (size_t level = size_min(thread->depth, RECORD_CALL_DEPTH); level-- > 0;) {
        state->calls[state->call_count] = read_call(thread, level);
        state->call_count += state->calls[state->call_count].api != NULL;
    }
    if (!state->last_call.api)
        state->last_call = read_call(thread, 0);
}

static void read_calls(struct last_state *state)
{
    const struct crash_record *record = state->record;
    state->calls = checked(allocate(RECORD_THREADS, RECORD_CALL_DEPTH * sizeof *state->calls));
    for (int wants_main_thread = 1; wants_main_thread >= 0; wants_main_thread--) {
        for (size_t i = 0; i < RECORD_THREADS; i++) {
            if ((record->threads[i].id == record->pid) == wants_main_thread)
                read_thread(state, &record->threads[i]);
        }
    }
}

static int compare_commands(const void *a, const void *b)
{
    const struct record_command *first = *(const struct record_command *const *)a;
    const struct record_command *second = *(const struct record_command *const *)b;
    int by_sequence = compare_numbers(first->sequence, second->sequence);
    return by_sequence ? by_sequence : compare_numbers(first->first_tick, second->first_tick);
}

/* One line may have commands on many queues. */
static void add_command(struct last_state *state, struct activity command)
{
    for (const struct activity *known = state->commands; known < state->commands + state->command_count; known++) {
        if (known->site == command.site && known->kernel == command.kernel && known->api == command.api)
            return;
    }
    if (command.api)
        state->commands[state->command_count++] = command;
}

static void read_commands(struct last_state *state)
{
    const struct crash_record *record = state->record;
    const struct record_command *in_flight[LENGTH(record->commands)];
    size_t count = 0;
    for (size_t i = 0; i < LENGTH(record->commands); i++) {
        if (record->commands[i].last_tick > record->completed[record->commands[i].sequence % RECORD_SEQUENCES])
            in_flight[count++] = &record->commands[i];
    }
    qsort(in_flight, count, sizeof(struct record_command *), compare_commands);
    state->commands = checked(allocate(count + 1, sizeof *state->commands));
    for (size_t i = 0; i < count; i++)
        add_command(state, (struct activity){api_at(in_flight[i]->api), string_at(state, in_flight[i]->kernel),
                                             in_flight[i]->site, 0});
}

bool last_state_read(struct last_state *state, const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    bool is_whole = lseek(file, 0, SEEK_END) == sizeof *state->record;
    void *record = is_whole ? mmap(NULL, sizeof *state->record, PROT_READ, MAP_PRIVATE, file, 0) : MAP_FAILED;
    close(file);
    if (record == MAP_FAILED)
        return false;
    state->record = record;
    index_descriptions(state);
    read_calls(state);
    read_commands(state);
    return true;
}

void last_state_free(struct last_state *state)
{
    if (state->record)
        munmap((void *)state->record, sizeof *state->record);
    free(state->calls);
    free(state->commands);
    free(state->index);
}

static void open_binary(void *argument)
{
    struct module *module = argument;
    module->binary = binary_open(module->path, &module->build_id);
}

static struct module *module_of(const struct last_state *state, uint64_t address)
{
    struct indexed_description *found = look_up(state, address, DESCRIBES_MODULE, sizeof(struct described_module));
    if (!found || found->module)
        return found ? found->module : NULL;
    const struct described_module *described = found->bytes;
    const char *name = string_at(state, described->name);
    struct module *module = found->module = checked(allocate_lasting(sizeof *module));
    *module = (struct module){.path = string_at(state, described->path),
                              .name = name ? name : "?",
                              .bias = described->bias,
                              .permanent = true,
                              .build_id.size = size_min(described->build_id_size, sizeof described->build_id)};
    memcpy(module->build_id.bytes, described->build_id, module->build_id.size);
    if (module->path)
        run_libdw_task(open_binary, module);
    return module;
}

static struct point *point_of(const struct last_state *state, uint64_t address)
{
    const struct indexed_description *found = look_up(state, address, DESCRIBES_POINT, sizeof(struct described_point));
    if (!found)
        return NULL;
    const struct described_point *described = found->bytes;
    if (described->return_address)
        return point_in_module(module_of(state, described->module), described->return_address);
    struct location line = {.file = string_at(state, described->file),
                            .line = (unsigned)described->line,
                            .function = string_at(state, described->function)};
    return line.file ? point_in_script(&(struct source_frame){.location = line}) : NULL;
}

size_t last_state_resolve(const struct last_state *state, const struct activity *activity, struct location *frames,
                          size_t capacity)
{
    const struct indexed_description *found = look_up(state, activity->site, DESCRIBES_SITE, 0);
    struct point *points[RECORD_SITE_DEPTH];
    size_t depth = 0;
    for (size_t i = 0; found && i < size_min(found->head.size / sizeof(uint64_t), RECORD_SITE_DEPTH); i++) {
        points[depth] = point_of(state, ((const uint64_t *)found->bytes)[i]);
        depth += points[depth] != NULL;
    }
    return depth ? site_resolve(site_of_points(points, depth), frames, capacity) : 0;
}
