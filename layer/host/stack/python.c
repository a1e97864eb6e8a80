/* PyOpenCL gives up the interpreter's lock around many calls, and Python's functions for frames need it, allocate and
 * may start the garbage collector. But a thread's own frames cannot change while it is in a call, so they are read
 * directly, as the faulthandler module reads them. */
#include "host/stack/python.h"

#include "base/allocate.h"
#include "base/hash.h"
#include "base/intern.h"
#include "base/text.h"
#include "host/stack/peek.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

enum { ABSENT = -1, LINE_CACHE_BITS = 8, MAX_SCRIPT_DEPTH = 16, MAX_FRAMES_READ = 64, TAG_BITS = 3 };

/* Offsets into the structures of 64-bit CPython. */
struct layout {
    const char *version;
    int thread_frame, indirect_frame; /* in PyThreadState, and in the _PyCFrame that it may lead to */
    int previous, code, instruction;  /* in a frame */
    int file, name, bytecode;         /* in a code object */
    int index_scale;                  /* without `bytecode`, the instruction is an int in units of this size */
};

static const struct layout layouts[] = {
    {"3.8.", 24, ABSENT, 24, 32, 104, 104, 112, ABSENT, 1}, {"3.9.", 24, ABSENT, 24, 32, 104, 104, 112, ABSENT, 1},
    {"3.10.", 24, ABSENT, 24, 32, 96, 104, 112, ABSENT, 2}, {"3.11.", 56, 8, 48, 32, 56, 112, 120, 184, 0},
    {"3.12.", 56, 0, 8, 0, 56, 112, 120, 192, 0},           {"3.13.", 72, ABSENT, 8, 0, 56, 112, 120, 200, 0},
    {"3.14.", 72, ABSENT, 8, 0, 56, 112, 120, 208, 0},
};

/* None of these functions needs the interpreter's lock. */
static struct {
    const struct layout *layout;
    const void *code_type;
    int (*is_running)(void);
    const void *(*this_thread)(void);
    int (*line_of)(const void *code, int offset);
    ssize_t (*length)(const void *string);
    uint32_t (*character)(const void *string, ssize_t index);
} python;

struct cached_line {
    uintptr_t code, file, name;
    struct point *point;
};

static void find_python(void)
{
    const char *(*version)(void) = (const char *(*)(void))dlsym(RTLD_DEFAULT, "Py_GetVersion");
    python.code_type = dlsym(RTLD_DEFAULT, "PyCode_Type");
    python.is_running = (int (*)(void))dlsym(RTLD_DEFAULT, "Py_IsInitialized");
    python.this_thread = (const void *(*)(void))dlsym(RTLD_DEFAULT, "PyGILState_GetThisThreadState");
    python.line_of = (int (*)(const void *, int))dlsym(RTLD_DEFAULT, "PyCode_Addr2Line");
    python.length = (ssize_t(*)(const void *))dlsym(RTLD_DEFAULT, "PyUnicode_GetLength");
    python.character = (uint32_t(*)(const void *, ssize_t))dlsym(RTLD_DEFAULT, "PyUnicode_ReadChar");
    bool has_other_layout = sizeof(void *) != 8 ||
                            dlsym(RTLD_DEFAULT, "_Py_MergeZeroLocalRefcount") /* free threads */ ||
                            dlsym(RTLD_DEFAULT, "PyModule_Create2TraceRefs") /* traced references */;
    dlerror();
    if (has_other_layout || !version || !python.code_type || !python.is_running || !python.this_thread ||
        !python.line_of || !python.length || !python.character)
        return;
    for (size_t i = 0; i < LENGTH(layouts); i++) {
        if (strncmp(version(), layouts[i].version, strlen(layouts[i].version)) == 0)
            python.layout = &layouts[i];
    }
}

static uintptr_t field(uintptr_t object, int offset)
{
    return object ? word_at(object + (uintptr_t)offset) : 0;
}

static void append_utf8(struct text *text, uint32_t character)
{
    static const unsigned char leads[] = {0x00, 0xc0, 0xe0, 0xf0};
    unsigned trailing = character < 0x80 ? 0 : character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
    text_append(text, &(char){(char)(leads[trailing] | character >> 6 * trailing)}, 1);
    while (trailing--)
        text_append(text, &(char){(char)(0x80 | (character >> 6 * trailing & 0x3f))}, 1);
}

static const char *intern_string(uintptr_t string)
{
    struct text text = {0};
    ssize_t length = python.length(as_pointer(string));
    for (ssize_t i = 0; i < length; i++)
        append_utf8(&text, python.character(as_pointer(string), i));
    const char *interned = intern(text_string(&text));
    text_free(&text);
    return interned;
}

/* The binding's own package, the code that it generates, and the libraries that it calls through. */
static bool is_library_code(const char *file, const struct module *binding)
{
    static const char *const marks[] = {"<pyopencl", "<generated", "<frozen ", "<decorator", "/pytools/"};
    for (size_t i = 0; i < LENGTH(marks); i++) {
        if (strstr(file, marks[i]))
            return true;
    }
    const char *library = strstr(binding->path, "/pyopencl/_cl.");
    return library && strncmp(file, binding->path, (size_t)(library - binding->path) + strlen("/pyopencl/")) == 0;
}

static int line_of_frame(uintptr_t frame, uintptr_t code)
{
    const struct layout *layout = python.layout;
    if (layout->bytecode != ABSENT)
        return python.line_of(as_pointer(code), (int)(field(frame, layout->instruction) - code) - layout->bytecode);
    const int *index = as_pointer(frame + (uintptr_t)layout->instruction);
    return python.line_of(as_pointer(code), *index * layout->index_scale);
}

/* NULL for the frames that the interpreter adds for itself. */
static struct point *point_of_frame(struct cached_line *cache, uintptr_t frame, const struct module *binding)
{
    uintptr_t code = field(frame, python.layout->code) & ~(uintptr_t)TAG_BITS;
    if (as_pointer(field(code, sizeof(void *))) != python.code_type)
        return NULL;
    int line = line_of_frame(frame, code);
    if (line <= 0)
        return NULL;
    uintptr_t file = field(code, python.layout->file), name = field(code, python.layout->name);
    struct cached_line *cached = &cache[hash_word(code + (unsigned)line) >> (64 - LINE_CACHE_BITS)];
    if (cached->code != code || cached->file != file || cached->name != name || !cached->point ||
        cached->point->frames->location.line != (unsigned)line) {
        struct source_frame source = {
            {.file = intern_string(file), .line = (unsigned)line, .function = intern_string(name)}, false};
        source.is_library_code = is_library_code(source.location.file, binding);
        *cached = (struct cached_line){code, file, name, point_in_script(&source)};
    }
    return strcmp(cached->point ? cached->point->frames->location.file : "<shim>", "<shim>") != 0 ? cached->point
                                                                                                  : NULL;
}

static uintptr_t innermost_frame(void)
{
    uintptr_t frame = field((uintptr_t)python.this_thread(), python.layout->thread_frame);
    return python.layout->indirect_frame == ABSENT ? frame : field(frame, python.layout->indirect_frame);
}

const struct site *python_site(struct host_thread *thread, const struct module *binding)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_python);
    if (python.layout && !thread->script_lines)
        thread->script_lines = allocate(1 << LINE_CACHE_BITS, sizeof(struct cached_line));
    /* On its way out, Python frees the state of threads that are still in a call. */
    if (!thread->script_lines || !python.is_running())
        return NULL;

    /* The binding's frames are left out, so that a line of the script is one site whichever way it gets to OpenCL. */
    struct point *points[MAX_SCRIPT_DEPTH];
    size_t depth = 0;
    uintptr_t frame = innermost_frame();
    for (int read = 0; frame && read < MAX_FRAMES_READ && depth < MAX_SCRIPT_DEPTH; read++) {
        struct point *point = point_of_frame(thread->script_lines, frame, binding);
        if (point && !point->frames->is_library_code)
            points[depth++] = point;
        frame = field(frame, python.layout->previous);
    }
    return depth ? site_of_points(points, depth) : NULL;
}
