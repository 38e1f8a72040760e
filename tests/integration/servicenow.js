// Runs the onBefore script on one row, with as much of ServiceNow as its documentation describes.
// Reads {row, table} and prints {result, table}. The two coalesce fields are the map's only field maps.
"use strict";
const fs = require("fs");
const vm = require("vm");

const COALESCE = ["u_node_id", "u_gpu_id"];
const { row, table } = JSON.parse(fs.readFileSync(0, "utf8"));

class GlideRecord {
  constructor() { this.conditions = []; this.open({}); }
  open(stored) { this.stored = stored; this.values = { ...stored }; return this; }
  getValue(name) { return this.values[name] || null; }
  setValue(name, value) { this.values[name] = value; }
  addQuery(name, value) { this.conditions.push((record) => record[name] === value); }
  query() { this.found = table.filter((record) => this.conditions.every((holds) => holds(record))); }
  next() { return this.found.length > 0 && Boolean(this.open(this.found.shift())); }
  update() { Object.assign(this.stored, this.values); }
}

const existing = table.find((record) => COALESCE.every((name) => record[name] === row[name]));
const target = new GlideRecord().open(existing || {});
const scope = { GlideRecord, source: new GlideRecord().open(row), target, map: {}, log: {}, ignore: false };
vm.runInNewContext(fs.readFileSync(process.argv[2], "utf8"), scope);
if (!scope.ignore) {
  COALESCE.forEach((name) => target.setValue(name, row[name]));
  target.update();
  if (!existing) table.push(target.stored);
}
// Integrations with real instances report this answer for a row that the script ignores.
const outcome = scope.ignore ? { status: "error", error_message: "Target record not found" }
  : { status: existing ? "updated" : "inserted" };
console.log(JSON.stringify({ result: [{ ...outcome, status_message: scope.status_message }], table }));
