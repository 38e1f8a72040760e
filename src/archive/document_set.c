/* Reading one file to a task, and telling of bad ones in order. */
#include "archive/document_set.h"

#include "base/clock.h"
#include "base/parallel.h"
#include "base/text.h"
#include "document/keys.h"
#include "document/read/check.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define PROGRESS_MILLISECONDS 100

struct reading {
    struct document_set *documents;
    enum read_extent extent;
    document_taker *take;
    void *context;
    struct names *problems; /* of each file */
    size_t *indexes;        /* of the files of this round */
    atomic_size_t document_count;
    time_t now;
    bool has_terminal;
    pthread_mutex_t progress_lock;
    int64_t progress_due;
    int progress_width; /* of the line that is showing */
};

static void show_progress(struct reading *reading, size_t file_index)
{
    if (!reading->has_terminal || pthread_mutex_trylock(&reading->progress_lock) != 0)
        return;
    if (clock_now() >= reading->progress_due) {
        reading->progress_due = clock_now() + PROGRESS_MILLISECONDS;
        int width = fprintf(stderr, "\rReading file %zu of %zu; documents so far: %zu", file_index + 1,
                            reading->documents->files.count, atomic_load(&reading->document_count));
        reading->progress_width = width > reading->progress_width ? width : reading->progress_width;
    }
    pthread_mutex_unlock(&reading->progress_lock);
}

static void read_file(size_t turn, void *context)
{
    struct reading *reading = context;
    size_t index = reading->indexes[turn];
    struct found_file *file = &reading->documents->files.items[index];
    found_file_check(file);
    if (file->problem) {
        names_add(&reading->problems[index], format_text("%s: %s", file->path, file->problem));
        return;
    }
    struct reader *reader = reader_open(file->path, reading->extent);
    struct stamp stamp = {.file = (uint32_t)index};
    struct error error;
    cJSON *document;
    for (enum read_result result; (result = reader_next(reader, &document, &error)) != READ_END;) {
        if (result == READ_BAD) {
            names_add(&reading->problems[index], copy_text(error.message));
        } else {
            read_collected_at(document, &stamp.collected);
            stamp.is_ahead = stamp.collected > reading->now + CLOCK_TOLERANCE;
            series_plan_note(reading->documents->plan, index, json_text(document, DOCUMENT(host.id)));
            reading->take(document, stamp, reading->context);
            stamp.number++;
            atomic_fetch_add(&reading->document_count, 1);
        }
        cJSON_Delete(document);
        show_progress(reading, index);
    }
    reader_close(reader);
}

static void list_files(struct found_files *files, char *const *paths, size_t count)
{
    bool has_standard_input = false;
    for (size_t i = 0; i < count; i++) {
        size_t before = files->count;
        if (has_standard_input && text_equal(paths[i], "-"))
            found_files_refuse(files, paths[i], "standard input can be read only once");
        else
            found_files_add(files, paths[i]);
        if (files->count == before)
            found_files_refuse(files, paths[i], "the folder holds no files");
        has_standard_input |= text_equal(paths[i], "-");
    }
}

void document_set_read(struct document_set *documents, char *const *paths, size_t count,
                       enum read_extent extent, struct time_span span, document_taker *take, void *context)
{
    *documents = (struct document_set){.bad_files = cJSON_CreateArray()};
    list_files(&documents->files, paths, count);
    struct reading reading = {documents,
                              extent,
                              take,
                              context,
                              allocate(documents->files.count, sizeof *reading.problems),
                              allocate(documents->files.count + 1, sizeof *reading.indexes),
                              .now = time(NULL),
                              .has_terminal = isatty(STDERR_FILENO),
                              .progress_lock = PTHREAD_MUTEX_INITIALIZER};
    keys_prepare();
    documents->plan = series_plan_make(&documents->files, span, reading.now);
    for (size_t round; (round = series_plan_next(documents->plan, reading.indexes));)
        parallel_run(round, read_file, &reading);
    free(reading.indexes);
    if (reading.progress_width)
        fprintf(stderr, "\r%*s\r", reading.progress_width, "");
    for (size_t i = 0; i < documents->files.count; i++) {
        for (size_t j = 0; j < reading.problems[i].count; j++) {
            diagnose("%s", reading.problems[i].items[j]);
            cJSON *entry = json_add_object(documents->bad_files);
            json_set(entry, BAD_FILE(file), json_string(documents->files.items[i].path));
            json_set(entry, BAD_FILE(message), json_string(reading.problems[i].items[j]));
        }
        names_free(&reading.problems[i]);
    }
    free(reading.problems);
}

void document_set_name_ahead(const struct document_set *documents, const struct servers *servers)
{
    for (size_t i = 0; i < servers->count; i++) {
        const struct server *server = servers->items[i];
        if (!server->ahead.is_ahead || server->newest.is_ahead)
            continue;
        char *date = clock_format(server->ahead.collected);
        diagnose("%s: a document of %s is left out, because it is dated %s; check that node's clock",
                 read_name(documents->files.items[server->ahead.file].path), server->id, date);
        free(date);
    }
}

void document_set_free(struct document_set *documents)
{
    series_plan_free(documents->plan);
    found_files_free(&documents->files);
    cJSON_Delete(documents->bad_files);
}
