/* Reads the frames of a Python script.
 *
 * PyOpenCL gives up the interpreter's lock around many calls, and Python's functions for frames need it, allocate and
 * may start the garbage collector. But a thread's own frames cannot change while it is in a call, so they are read
 * directly, as the faulthandler module reads them. */
#include "host/stack/python.h"

#include "base/allocate.h"
#include "base/hash.h"
#include "base/intern.h"
#include "base/own_stack.h"
#include "base/text.h"
#include "host/stack/peek.h"
#include "host/stack/python_layout.h"
#include "report/unchecked.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum { LINE_CACHE_BITS = 8, MAX_SCRIPT_DEPTH = 16, MAX_FRAMES_READ = 64, TAG_BITS = 3 };

/* None of these functions needs the interpreter's lock. */
static struct {
    struct python_layout layout;
    bool is_known;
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

/* Published offsets may come from a version that is newer than this code, so they are first tried where it is safe. */
static bool leads_to_code(const struct python_layout *layout)
{
    uintptr_t thread = python.is_running() ? (uintptr_t)python.this_thread() : 0, frame = 0, code, type = 0;
    if (thread && layout->indirect_frame == PYTHON_ABSENT &&
        !peek(&frame, as_pointer(thread + (uintptr_t)layout->thread_frame), sizeof frame))
        return false;
    for (int depth = 0; frame && depth < MAX_FRAMES_READ && as_pointer(type) != python.code_type; depth++) {
        if (!peek(&code, as_pointer(frame + (uintptr_t)layout->code), sizeof code) ||
            !peek(&frame, as_pointer(frame + (uintptr_t)layout->previous), sizeof frame))
            return false;
        code &= ~(uintptr_t)TAG_BITS;
        if (code && !peek(&type, as_pointer(code + sizeof(void *)), sizeof type))
            return false;
    }
    return !frame || as_pointer(type) == python.code_type;
}

static void report_unknown_python(const char *name, const char *version)
{
    char python_name[64];
    snprintf(python_name, sizeof python_name, "%s %.*s", name, (int)strcspn(version, " "), version);
    report_unchecked("which line of the script made a call", "this Python is not known", python_name);
}

static void find_python(void *unused)
{
    (void)unused;
    const char *(*version)(void) = (const char *(*)(void))dlsym(RTLD_DEFAULT, "Py_GetVersion");
    python.code_type = dlsym(RTLD_DEFAULT, "PyCode_Type");
    python.is_running = (int (*)(void))dlsym(RTLD_DEFAULT, "Py_IsInitialized");
    python.this_thread = (const void *(*)(void))dlsym(RTLD_DEFAULT, "PyGILState_GetThisThreadState");
    python.line_of = (int (*)(const void *, int))dlsym(RTLD_DEFAULT, "PyCode_Addr2Line");
    python.length = (ssize_t(*)(const void *))dlsym(RTLD_DEFAULT, "PyUnicode_GetLength");
    python.character = (uint32_t(*)(const void *, ssize_t))dlsym(RTLD_DEFAULT, "PyUnicode_ReadChar");
    const void *runtime = dlsym(RTLD_DEFAULT, "_PyRuntime");
    bool is_free_threaded = dlsym(RTLD_DEFAULT, "_Py_MergeZeroLocalRefcount");
    bool traces_references = dlsym(RTLD_DEFAULT, "PyModule_Create2TraceRefs");
    bool is_pypy = dlsym(RTLD_DEFAULT, "PyPy_GetVersion");
    dlerror();
    python.is_known = version && !is_free_threaded && !traces_references && python.code_type && python.is_running &&
                      python.this_thread && python.line_of && python.length && python.character &&
                      find_python_layout(version(), runtime, &python.layout) && leads_to_code(&python.layout);
    /* Other languages call through libffi too. */
    if (version && !python.is_known)
        report_unknown_python(is_free_threaded ? "free-threaded Python" : "Python", version());
    else if (is_pypy)
        report_unknown_python("PyPy", "3");
}

static void find_python_once(void)
{
    run_on_own_stack(find_python, NULL);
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

/* The binding's own package, the code that it generates, the libraries that it calls through, Focal's module, and what
 * imports modules or runs tests. */
static bool is_library_code(const char *file, const struct module *binding)
{
    static const char *const marks[] = {
        "<pyopencl", "<generated",  "<decorator", "/pytools/", "-packages/pyopencl/", "/focal/_",
        "<frozen ",  "/importlib/", "/runpy.py",  "/pluggy/",  "/_pytest/",
    };
    for (size_t i = 0; i < LENGTH(marks); i++) {
        if (strstr(file, marks[i]))
            return true;
    }
    const char *library = strstr(binding->path, "/pyopencl/_cl.");
    return library && strncmp(file, binding->path, (size_t)(library - binding->path) + strlen("/pyopencl/")) == 0;
}

static int line_of_frame(uintptr_t frame, uintptr_t code)
{
    const struct python_layout *layout = &python.layout;
    if (layout->bytecode != PYTHON_ABSENT)
        return python.line_of(as_pointer(code), (int)(field(frame, layout->instruction) - code) - layout->bytecode);
    const int *index = as_pointer(frame + (uintptr_t)layout->instruction);
    return python.line_of(as_pointer(code), *index * layout->index_scale);
}

/* NULL for the frames that the interpreter adds for itself. */
static struct point *point_of_frame(struct cached_line *cache, uintptr_t frame, const struct module *binding)
{
    uintptr_t code = field(frame, python.layout.code) & ~(uintptr_t)TAG_BITS;
    if (as_pointer(field(code, sizeof(void *))) != python.code_type)
        return NULL;
    int line = line_of_frame(frame, code);
    if (line <= 0)
        return NULL;
    uintptr_t file = field(code, python.layout.file), name = field(code, python.layout.name);
    struct cached_line *cached = &cache[hash_word(code + (unsigned)line) >> (64 - LINE_CACHE_BITS)];
    if (cached->code != code || cached->file != file || cached->name != name || !cached->point ||
        cached->point->frames->location.line != (unsigned)line) {
        struct source_frame source = {{.file = intern_string(file),
                                       .line = (unsigned)line,
                                       .function = intern_string(name),
                                       .is_in_helper = true},
                                      false};
        source.is_library_code = is_library_code(source.location.file, binding);
        *cached = (struct cached_line){code, file, name, point_in_script(&source)};
    }
    return strcmp(cached->point ? cached->point->frames->location.file : "<shim>", "<shim>") != 0 ? cached->point
                                                                                                  : NULL;
}

static uintptr_t innermost_frame(void)
{
    uintptr_t frame = field((uintptr_t)python.this_thread(), python.layout.thread_frame);
    return python.layout.indirect_frame == PYTHON_ABSENT ? frame : field(frame, python.layout.indirect_frame);
}

const struct site *python_site(struct host_thread *thread, const struct module *binding)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_python_once);
    if (python.is_known && !thread->script_lines)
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
        /* Further out is only what has started pytest. */
        else if (point && strstr(point->frames->location.file, "/_pytest/runner.py"))
            break;
        frame = field(frame, python.layout.previous);
    }
    return depth ? site_of_points(points, depth) : NULL;
}
