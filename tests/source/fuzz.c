/* Damages real replies of the front end and real entries of the cache, with a fixed seed. And fills the cache. */
#include "report/config/options.h"
#include "source/helper.h"
#include "source/translate.h"

#include <fcntl.h>
#include <glob.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmocka.h>

enum { REPLY_ROUNDS = 20000, CACHE_ROUNDS = 300 };

static const char source[] =
    "typedef struct { float3 v; char name[2][3]; union { int i; long l; } u; } item;\n"
    "kernel void a(global item *items, item one, local float *tile, image2d_t image, int n)\n"
    "{ int unset; for (int i = 0; i < n; i++) tile[i] = items[get_global_id(0)].v.x + unset; }\n"
    "kernel void b(void) {}\n";

static char folder[] = "/tmp/focal-fuzz-XXXXXX";
static unsigned short seed[3] = {4, 5, 6};
static struct text reply;

static size_t below(size_t limit)
{
    return (size_t)nrand48(seed) % limit;
}

/* In a block of its exact size, where a sanitizer sees a read past the end. */
static struct text damaged(const struct text *original)
{
    size_t length = below(8) ? original->length : 1 + below(original->length);
    char *bytes = malloc(length);
    assert_non_null(bytes);
    memcpy(bytes, original->bytes, length);
    for (size_t changes = 1 + below(3); changes; changes--) {
        char *byte = &bytes[below(length)];
        *byte = (char)(below(2) ? *byte + (below(2) ? 1 : -1) : (int)below(256));
    }
    return (struct text){.bytes = bytes, .length = length, .capacity = length};
}

static void check_location(const struct source_location *location)
{
    assert_true(location->file && location->text && location->column >= 1);
    assert_true(!location->length || location->column - 1 + location->length <= strlen(location->line_text));
}

static void check_type(const struct type_facts *type)
{
    assert_true(type->name && type->form <= FORM_UNION);
    for (size_t i = 0; i < (type->form == FORM_ARRAY ? 1 : type->count); i++) {
        assert_true(!type->size || type->members[i].offset + type->members[i].type->size <= type->size);
        check_type(type->members[i].type);
    }
}

static void check_facts(const struct unit_facts *facts)
{
    for (const struct kernel_facts *kernel = facts->kernels; kernel < facts->kernels + facts->kernel_count; kernel++) {
        check_location(&kernel->location);
        for (cl_uint i = 0; i < kernel->parameter_count; i++) {
            assert_true(kernel->parameters[i].kind <= PARAMETER_QUEUE);
            check_type(kernel->parameters[i].type);
        }
    }
    for (size_t i = 0; i < facts->diagnostic_count; i++)
        check_location(&facts->diagnostics[i].location);
}

static void damaged_replies_are_refused_or_safe(void **state)
{
    (void)state;
    size_t accepted = 0;
    for (size_t round = 0; round < REPLY_ROUNDS; round++) {
        struct translation *translation = translation_create("");
        struct text bytes = damaged(&reply);
        translation_read(translation, &bytes, NULL);
        if (!translation->failure)
            check_facts(&translation->facts);
        accepted += translation->facts.kernel_count == 2;
        translation_drop(translation);
    }
    assert_in_range(accepted, REPLY_ROUNDS / 20, REPLY_ROUNDS - REPLY_ROUNDS / 20);
}

static size_t remove_entries(void)
{
    glob_t entries = {0};
    glob("focal/source/*", 0, NULL, &entries);
    size_t count = entries.gl_pathc;
    for (size_t i = 0; i < count; i++)
        assert_int_equal(unlink(entries.gl_pathv[i]), 0);
    globfree(&entries);
    return count;
}

static void damaged_entries_are_missed(void **state)
{
    (void)state;
    struct cache_key key = cache_key_for("test");
    cache_write(key, &reply);
    glob_t entries;
    assert_int_equal(glob("focal/source/*", 0, NULL, &entries), 0);
    int file = open(entries.gl_pathv[0], O_RDWR | O_CLOEXEC);
    struct text entry = {.length = reply.length + sizeof(uint64_t)};
    entry.bytes = malloc(entry.length);
    assert_int_equal(pread(file, entry.bytes, entry.length, 0), entry.length);
    for (size_t round = 0; round < CACHE_ROUNDS; round++) {
        struct text bytes = damaged(&entry), found = {0};
        const struct text *written = round % 10 ? &bytes : &entry;
        assert_int_equal(ftruncate(file, 0), 0);
        assert_int_equal(pwrite(file, written->bytes, written->length, 0), written->length);
        bool is_whole = written->length == entry.length && memcmp(written->bytes, entry.bytes, entry.length) == 0;
        assert_int_equal(cache_read(key, &found), is_whole);
        assert_int_equal(found.length, is_whole ? reply.length : 0);
        text_free(&bytes);
        text_free(&found);
    }
    close(file);
    text_free(&entry);
    globfree(&entries);
    assert_int_equal(remove_entries(), 1);
}

/* Entry `number` was last used that many seconds after the epoch. It takes no room on the disk. */
static void plant_entry(size_t number, off_t size)
{
    char path[64];
    snprintf(path, sizeof path, "focal/source/%032zx", number);
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR);
    const struct timespec times[2] = {{.tv_sec = (time_t)number}, {.tv_sec = (time_t)number}};
    assert_true(file >= 0 && ftruncate(file, size) == 0 && futimens(file, times) == 0 && close(file) == 0);
}

static void a_full_cache_drops_its_oldest(size_t count, off_t size)
{
    cache_write(cache_key_for("makes the folder"), &reply);
    remove_entries();
    for (size_t i = 0; i < count; i++)
        plant_entry(i, size);
    cache_write(cache_key_for("newest"), &reply);
    struct text found = {0};
    assert_true(cache_read(cache_key_for("newest"), &found));
    text_free(&found);
    assert_int_not_equal(access("focal/source/00000000000000000000000000000000", F_OK), 0);
    assert_int_equal(remove_entries(), count);
}

static void the_cache_is_bounded(void **state)
{
    (void)state;
    a_full_cache_drops_its_oldest(CACHE_MOST_MEGABYTES, 1 << 20);
    a_full_cache_drops_its_oldest(CACHE_MOST_ENTRIES, 0);
}

/* A limit on the size of files fails a write as a full disk does. */
static void a_failed_write_leaves_nothing(void **state)
{
    (void)state;
    struct rlimit before;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &before), 0);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){reply.length / 2, before.rlim_max}), 0);
    cache_write(cache_key_for("too large"), &reply);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &before), 0);
    assert_int_equal(remove_entries(), 0);
}

static int get_reply(void **state)
{
    (void)state;
    options_init(&options);
    helper_set_path(FRONTEND);
    options.cache = false;
    struct translation *translation = translate_without_driver(source);
    options.cache = true;
    text_append(&reply, text_string(&translation->reply), translation->reply.length);
    bool has_failed = translation->failure;
    translation_drop(translation);
    return has_failed || !mkdtemp(folder) || chdir(folder) || setenv("XDG_CACHE_HOME", folder, 1);
}

static int remove_folder(void **state)
{
    (void)state;
    return rmdir("focal/source") || rmdir("focal") || rmdir(folder);
}

int main(void)
{
    static const struct CMUnitTest tests[] = {
        cmocka_unit_test(damaged_replies_are_refused_or_safe), cmocka_unit_test(damaged_entries_are_missed),
        cmocka_unit_test(the_cache_is_bounded), cmocka_unit_test(a_failed_write_leaves_nothing)};
    return cmocka_run_group_tests(tests, get_reply, remove_folder);
}
