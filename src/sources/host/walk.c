/* Who this node is. */
#include "base/files.h"
#include "base/hash.h"
#include "base/text.h"
#include "inventory/sources.h"
#include "probe/emit.h"
#include "probe/watch.h"
#include "sources/host/platform.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#define DMI "sys/class/dmi/id/"

struct host_fact {
    const char *key;
    const char *paths[2]; /* the first that gives a value counts */
    cJSON *(*refine)(const char *text);
};

/* systemd asks that the machine id itself never leave the node. */
static cJSON *hash_machine_id(const char *text)
{
    if (text_equal(text, "uninitialized"))
        return NULL;
    char *salted = format_text("gpuinv:%s", text);
    char *hash = hash_hex(salted, strlen(salted));
    free(salted);
    return json_take_string(hash);
}

static cJSON *name_of_os(const char *text)
{
    char *name = files_find_value(text, "PRETTY_NAME", '=');
    if (!name)
        name = files_find_value(text, "NAME", '=');
    if (!name)
        return NULL;
    /* The value is quoted as for a shell. */
    bool quoted = name[0] == '"' || name[0] == '\'';
    char quote = (char)(quoted ? name[0] : '\0');
    char *out = name;
    for (const char *at = name + quoted; *at && *at != quote; at++) {
        if (*at == '\\' && quote != '\'' && at[1])
            at++;
        *out++ = *at;
    }
    *out = '\0';
    return json_take_string(name);
}

static cJSON *first_line(const char *text)
{
    while (*text == '#' || *text == '\n')
        text += *text == '#' ? strcspn(text, "\n") : 1;
    return *text ? json_bytes(text, strcspn(text, "\n")) : NULL;
}

static cJSON *whole_seconds(const char *text)
{
    return isdigit((unsigned char)*text) ? json_unsigned(strtoull(text, NULL, 10)) : NULL;
}

/* clang-format off */
/* In the order of their rows in keys.def. */
static const struct host_fact facts[] = {
    {HOST(hostname), .paths = {"etc/hostname", "proc/sys/kernel/hostname"}, .refine = first_line},
    {HOST(machine_id_hash), .paths = {"etc/machine-id"}, .refine = hash_machine_id},
    {HOST(os), .paths = {"etc/os-release", "usr/lib/os-release"}, .refine = name_of_os},
    {HOST(kernel), .paths = {"proc/sys/kernel/osrelease"}},
    {HOST(architecture), .paths = {"proc/sys/kernel/arch"}},
    {HOST(vendor), .paths = {DMI "sys_vendor"}},
    {HOST(product), .paths = {DMI "product_name", "sys/firmware/devicetree/base/model"}},
    {HOST(serial), .paths = {DMI "product_serial", "sys/firmware/devicetree/base/serial-number"}},
    {HOST(uuid), .paths = {DMI "product_uuid"}},
    {HOST(uptime_seconds), .paths = {"proc/uptime"}, .refine = whole_seconds},
};
/* clang-format on */

static cJSON *read_fact(struct emitter *emitter, int root, const struct host_fact *fact)
{
    for (size_t i = 0; i < COUNT(fact->paths) && fact->paths[i]; i++) {
        emit_call(emitter, fact->paths[i]);
        char *text = files_read_text(root, fact->paths[i]);
        cJSON *value = text_is_placeholder(text) ? NULL
                       : fact->refine            ? fact->refine(text)
                                                 : json_string(text);
        free(text);
        if (value)
            return value;
    }
    return NULL;
}

static void walk_host(struct emitter *emitter, const struct job *job)
{
    struct utsname system = {0};
    uname(&system);
    emit_group(emitter);
    for (const struct host_fact *fact = facts; fact < facts + COUNT(facts); fact++) {
        /* On a running system /etc/hostname may be stale. Under a root it is the better of the two files,
         * since a host's /proc shows a container its own name. */
        cJSON *value = text_equal(fact->key, HOST(hostname)) && !job->options->sysroot
                           ? json_string(system.nodename)
                           : read_fact(emitter, job->root, fact);
        /* Linux has that file only since 6.1. */
        if (!value && text_equal(fact->key, HOST(architecture)))
            value = json_string(system.machine);
        emit_value(emitter, shape_row(&host_shape, fact->key), value);
    }
    emit_values(emitter, &host_shape, watch_run(emitter, platform_read, &job->root));
}

/* A document needs an id even when the worker has failed. */
static void describe_host(const struct node *node, const struct answer *answer, cJSON *document)
{
    (void)node;
    struct utsname system = {0};
    uname(&system);
    cJSON *host = answer->group_count ? json_copy(answer->groups[0].attributes) : cJSON_CreateObject();
    if (!json_get(host, HOST(hostname)))
        json_set(host, HOST(hostname), json_string(system.nodename));
    json_set(host, HOST(id), json_copy(json_get(host, HOST(hostname))));
    if (answer->walk.failure)
        sources_add_errors(cJSON_AddArrayToObject(host, HOST(errors)), answer, &answer->walk, NULL);
    cJSON *known = cJSON_CreateObject();
    json_set(known, DOCUMENT(host), host);
    json_fill(document, known);
}

static const struct walker host_walker = {
    .role = ROLE_NO_GPUS,
    .walk = walk_host,
    .group_table = &host_shape,
    .interpreter = &(const struct interpreter){.describe_node = describe_host},
};

const struct source host_source = {
    .name = "host",
    .walkers = (const struct walker *const[]){&host_walker, NULL},
};
