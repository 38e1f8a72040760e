{node: .host.id, rack: .labels.rack} + (.gpus[] | {serial, state})
