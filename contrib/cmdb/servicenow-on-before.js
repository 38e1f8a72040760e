// The onBefore script of the transform map from u_gpu_import to u_gpu. See README.md.
// It keeps to ECMAScript 5, which every ServiceNow release runs.
(function runTransformScript(source, map, log, target) {
    var TABLE = 'u_gpu';
    var OF_THE_MOMENT = ['u_state', 'u_findings', 'u_driver_version', 'u_collected_at'];
    var IDENTITY = ['u_uuid', 'u_serial', 'u_pci_id'];
    // Without a driver, the model comes from pci.ids and the memory may be only the usable part.
    var BEST_WHEN_READY = ['u_model', 'u_memory_bytes'];
    var OF_THE_CARD = IDENTITY.concat(BEST_WHEN_READY, ['u_slot', 'u_vendor', 'u_part_number', 'u_vbios_version']);
    var CLOCK_SLACK_MILLISECONDS = 10 * 60 * 1000;

    /**
     * @param {GlideRecord} record
     * @param {string} name
     * @returns {string} The column's value, which is empty if it has none.
     */
    function text(record, name) {
        return String(record.getValue(name) || '');
    }

    /**
     * Skips the row. The recipe's accept looks for the word "refused", and so keeps the document queued.
     * @param {string} reason
     */
    function refuse(reason) {
        ignore = true;
        status_message = 'refused: ' + reason;
    }

    /**
     * Skips the row on purpose. ServiceNow may report that as an error, so the recipe's accept looks for this mark.
     * @param {string} reason
     */
    function skip(reason) {
        ignore = true;
        status_message = 'gpuinv skipped: ' + reason;
    }

    /** @param {(record: GlideRecord) => void} visit */
    function eachOfTheNode(visit) {
        var record = new GlideRecord(TABLE);
        record.addQuery('u_node_id', text(source, 'u_node_id'));
        record.query();
        while (record.next())
            visit(record);
    }

    /** @returns {boolean} Whether the node has sent a newer document. Times in UTC compare as text. */
    function isOutdated() {
        var found = false;
        eachOfTheNode(function (record) {
            found = found || text(record, 'u_collected_at') > text(source, 'u_collected_at');
        });
        return found;
    }

    // A card without a working driver says little. Keep what is known of it, unless it is certainly another card.
    function storeGpu() {
        var isSameCard = text(target, 'u_presence') === 'present' && IDENTITY.every(function (name) {
            return !text(source, name) || !text(target, name) || text(source, name) === text(target, name);
        });
        OF_THE_CARD.forEach(function (name) {
            var isWorse = !text(source, name) ||
                (text(source, 'u_state') !== 'ready' && BEST_WHEN_READY.indexOf(name) >= 0 && text(target, name));
            if (!isSameCard || !isWorse)
                target.setValue(name, text(source, name));
        });
        OF_THE_MOMENT.forEach(function (name) {
            target.setValue(name, text(source, name));
        });
        target.setValue('u_presence', 'present');
    }

    function markAbsent() {
        /** @type {string[]} */
        var ids = text(source, 'u_gpu_ids').match(/\S+/g) || [];
        if (String(ids.length) !== text(source, 'u_gpu_count')) {
            refuse('u_gpu_ids was cut off; make that column longer');
            return;
        }
        skip('a node has no record of its own');
        if (text(source, 'u_complete') !== 'true')
            return;
        eachOfTheNode(function (record) {
            if (ids.indexOf(text(record, 'u_gpu_id')) < 0) {
                record.setValue('u_presence', 'absent');
                record.setValue('u_collected_at', text(source, 'u_collected_at'));
                record.update();
            }
        });
    }

    if (text(source, 'u_collected_at') > new Date(Date.now() + CLOCK_SLACK_MILLISECONDS).toISOString())
        refuse("u_collected_at is in the future; set the node's clock");
    else if (isOutdated())
        skip('the node has sent a newer document');
    else if (text(source, 'u_type') === 'gpu')
        storeGpu();
    else
        markAbsent();
})(source, map, log, target);
