/* Takes CPython's offsets from the table that it has published since 3.13, or from a list of the versions before. */
#include "host/stack/python_layout.h"

#include "base/macros.h"
#include "host/stack/peek.h"

#include <string.h>

static const struct {
    const char *version;
    struct python_layout layout;
} older_versions[] = {
    {"3.8.", {24, PYTHON_ABSENT, 24, 32, 104, 104, 112, PYTHON_ABSENT, 1}},
    {"3.9.", {24, PYTHON_ABSENT, 24, 32, 104, 104, 112, PYTHON_ABSENT, 1}},
    {"3.10.", {24, PYTHON_ABSENT, 24, 32, 96, 104, 112, PYTHON_ABSENT, 2}},
    {"3.11.", {56, 8, 48, 32, 56, 112, 120, 184, 0}},
    {"3.12.", {56, 0, 8, 0, 56, 112, 120, 192, 0}},
};

/* _Py_DebugOffsets, at the start of _PyRuntime. It has a group of words for each structure: its size, then the offsets
 * of some members. Each version adds words at the ends of groups, so a group is recognised by how it starts. */
struct published_offsets {
    char cookie[8];
    uint64_t version, free_threaded;
    uint64_t words[160];
};

enum { THREAD_SIZE, THREAD_PREVIOUS, THREAD_NEXT, THREAD_INTERPRETER, THREAD_FRAME, THREAD_WORDS };
enum { FRAME_SIZE, FRAME_PREVIOUS, FRAME_CODE, FRAME_INSTRUCTION, FRAME_LOCALS, FRAME_WORDS };
enum { CODE_SIZE, CODE_FILE, CODE_NAME, CODE_QUALIFIED_NAME, CODE_LINES, CODE_BYTECODE = 9, CODE_WORDS };
enum { WORD = 8, LARGEST_STRUCTURE = 1 << 16 };

static bool is_pointer_member(const uint64_t *group, size_t member)
{
    return group[0] <= LARGEST_STRUCTURE && group[member] < group[0] && group[member] % WORD == 0;
}

static bool is_thread_group(const uint64_t *group)
{
    return group[THREAD_PREVIOUS] == 0 && group[THREAD_NEXT] == WORD && group[THREAD_INTERPRETER] == WORD + WORD &&
           is_pointer_member(group, THREAD_FRAME);
}

/* Both a frame and a code object end in an array of flexible length. */
static bool is_frame_group(const uint64_t *group)
{
    return is_pointer_member(group, FRAME_PREVIOUS) && is_pointer_member(group, FRAME_CODE) &&
           is_pointer_member(group, FRAME_INSTRUCTION) && group[FRAME_LOCALS] + WORD == group[FRAME_SIZE];
}

static bool is_code_group(const uint64_t *group)
{
    return is_pointer_member(group, CODE_LINES) && group[CODE_FILE] + WORD == group[CODE_NAME] &&
           group[CODE_NAME] + WORD == group[CODE_QUALIFIED_NAME] &&
           group[CODE_QUALIFIED_NAME] + WORD == group[CODE_LINES] && group[CODE_BYTECODE] + WORD == group[CODE_SIZE];
}

/* NULL unless exactly one place fits. */
static const uint64_t *find_group(const uint64_t *from, const uint64_t *end, bool (*fits)(const uint64_t *))
{
    const uint64_t *found = NULL;
    for (; from < end; from++) {
        if (fits(from) && found)
            return NULL;
        found = fits(from) ? from : found;
    }
    return found;
}

static bool read_published_layout(const struct published_offsets *table, struct python_layout *layout)
{
    const uint64_t *end = table->words + LENGTH(table->words) - CODE_WORDS;
    const uint64_t *code = find_group(table->words, end, is_code_group);
    const uint64_t *thread = code ? find_group(table->words, code, is_thread_group) : NULL;
    const uint64_t *frame = thread ? find_group(thread + THREAD_WORDS, code - FRAME_WORDS + 1, is_frame_group) : NULL;
    /* With free threads, each thread runs a copy of the bytecode, and asking for a line takes a lock. */
    if (!frame || table->free_threaded)
        return false;
    *layout = (struct python_layout){.thread_frame = (int)thread[THREAD_FRAME],
                                     .indirect_frame = PYTHON_ABSENT,
                                     .previous = (int)frame[FRAME_PREVIOUS],
                                     .code = (int)frame[FRAME_CODE],
                                     .instruction = (int)frame[FRAME_INSTRUCTION],
                                     .file = (int)code[CODE_FILE],
                                     .name = (int)code[CODE_NAME],
                                     .bytecode = (int)code[CODE_BYTECODE]};
    return true;
}

bool find_python_layout(const char *version, const void *runtime, struct python_layout *layout)
{
    if (sizeof(void *) != WORD)
        return false;
    for (size_t i = 0; i < LENGTH(older_versions); i++) {
        if (strncmp(version, older_versions[i].version, strlen(older_versions[i].version)) == 0) {
            *layout = older_versions[i].layout;
            return true;
        }
    }
    struct published_offsets table;
    return runtime && peek(&table, runtime, sizeof table) &&
           memcmp(table.cookie, "xdebugpy", sizeof table.cookie) == 0 && read_published_layout(&table, layout);
}
