/* libFuzzer target: any bytes as a baseline. What is accepted must leave a valid document when it is checked.
 */
#include "baseline/baseline.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A healthy GPU, a lost one, and a NIC that was read in part. Apostrophes stand for quotes. */
static const char node[] =
    "{'schema_version': '1.1.0', 'generator': {'name': 'gpuinv', 'version': '1.1.0'},"
    "'collected_at': '2026-01-01T00:00:00Z', 'fingerprint': 'sha256:0', 'complete': true,"
    "'host': {'id': 'a', 'hostname': 'a', 'product': 'PowerEdge XE9680', 'bios_version': '2.4.4',"
    "'memory_bytes': 2164173127680, 'gpudirect_modules': ['gdrdrv', 'nvidia_peermem']},"
    "'labels': {'pool': 'train', 'a.b/c': 'd'}, 'summary': {'gpu_count': 2, 'memory_bytes': 1, 'models': [],"
    "'states': {'ready': 1, 'no_driver': 0, 'passthrough': 0, 'lost': 1, 'driver_error': 0, 'unknown': 0}},"
    "'gpus': [{'id': '0000:18:00.0', 'kind': 'discrete', 'state': 'ready', 'seen_by': ['pci', 'nvml'],"
    "'model': 'NVIDIA H100 80GB HBM3', 'vbios_version': '96.00.DA.00.0C', 'memory_bytes': 85520809984,"
    "'driver': {'name': 'nvidia', 'version': '570.86.15'}, 'settings': {'ecc': true}, 'partitions': [],"
    "'links': [{'kind': 'nvlink', 'index': 0, 'active': true}, {'kind': 'nvlink', 'index': 1, 'active': "
    "false}]},"
    "{'id': '0000:2a:00.0', 'kind': 'discrete', 'state': 'lost', 'seen_by': ['pci'], 'model': 'GH100',"
    "'partitions': [], 'links': []}],"
    "'nics': [{'id': '0000:19:00.0', 'board_id': 'MT_0000000838', 'interfaces': ['ib0'],"
    "'ports': [{'index': 1, 'state': 'active', 'rate_mbps': 400000}, {'index': 2}]}], 'findings': [],"
    "'sources': {'opencl': {'status': 'absent', 'errors': []}, 'cuda': {'status': 'ok', 'errors': []},"
    "'amdgpu': {'status': 'absent', 'errors': []},"
    "'pci': {'status': 'ok', 'errors': []}, 'nvml': {'status': 'ok', 'errors': [],"
    "'devices': [{'gpu_id': '0000:18:00.0', 'attributes': {'core_count': 16896}}]}}}";

static void require(bool holds)
{
    if (!holds)
        abort();
}

static cJSON *make_document(void)
{
    struct error error;
    char *text = copy_text(node);
    for (char *at = text; (at = strchr(at, '\''));)
        *at = '"';
    cJSON *document = json_parse(text, strlen(text), &error);
    free(text);
    return document;
}

static void check(const struct baseline *baseline)
{
    struct error error;
    struct buffer text = {0};
    cJSON *document = make_document();
    baseline_check(baseline, document);
    /* The second time, there are findings to replace. */
    baseline_check(baseline, document);
    size_t count;
    size_t *fitting = baseline_list_fitting(baseline, document, &count);
    while (count)
        profile_covers(&baseline->profiles[fitting[--count]], "gpus.settings.ecc");
    free(fitting);
    baseline_is_raw(baseline);
    json_print(document, JSON_COMPACT, &text);
    cJSON *again = json_parse(text.data, text.length, &error);
    require(json_equal(document, again) && shape_check(document_shape(), again, &error));
    cJSON_Delete(again);
    cJSON_Delete(document);
    buffer_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct baseline baseline = {0};
    struct error error;
    if (baseline_parse(&baseline, "b.yaml", size ? (const char *)data : "", size, &error))
        check(&baseline);
    else
        require(text_starts(error.message, "b.yaml:"));
    baseline_free(&baseline);
    return 0;
}
