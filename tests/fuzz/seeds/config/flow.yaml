---
{"labels": [a=b, {c: d}], headers: {X-A: b}, json: on, output: ~, post: "@url"}
---
expect_gpus: 8
