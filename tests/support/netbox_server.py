"""A strict stand-in for the part of NetBox's REST API that gpuinv uses, with the real one's traps:

- an unknown or empty filter lists everything, and a filter on an object that is not there is a 400
- a bay can be made twice; a second module in a bay is a 500
- every failure to authenticate or authorize is a 403; before 4.5 only "Token" is a keyword
- paths end in a slash; strings are trimmed and limited; a bulk write is one transaction
- a bulk change skips unknown ids; tags are replaced, custom fields are merged and must exist
- a new module gets its type's ports, whose names may need the bay's position and must be unique in the device
- a bay that is made from a template does not get the template's description
"""
import collections
import copy
import json
import re
from urllib.parse import parse_qsl, urlsplit

from server import Server

OLD_TOKEN = "0123456789abcdef0123456789abcdef01234567"
NEW_TOKEN = "nbt_AbCdEf012345.0123456789abcdefABCDEF0123456789abcdefAB"

Kind = collections.namedtuple("Kind", "model texts links required unique defaults filters")
KINDS = {
    "devices": Kind("device", {"name": 64, "serial": 50}, {}, [], [], {}, {"name": "name", "serial": "serial"}),
    "manufacturers": Kind("manufacturer", {"name": 100, "slug": 100}, {}, ["name", "slug"], [["name"], ["slug"]], {},
                          {"slug": "slug", "name__ie": "name"}),
    "module-type-profiles": Kind("moduletypeprofile", {"name": 100}, {}, [], [], {}, {"name": "name"}),
    "module-types": Kind("moduletype", {"model": 100, "part_number": 50, "description": 200},
                         {"manufacturer": "manufacturers", "profile": "module-type-profiles"},
                         ["manufacturer", "model"], [["manufacturer", "model"]], {"attributes": {}, "ports": []},
                         {"manufacturer_id": "manufacturer", "model": "model"}),
    "module-bays": Kind("modulebay", {"name": 64, "label": 64, "position": 30, "description": 200},
                        {"device": "devices"}, ["device", "name"], [], {"enabled": True, "tags": []},
                        {"device_id": "device"}),
    "modules": Kind("module", {"serial": 50, "description": 200, "comments": 10**6},
                    {"device": "devices", "module_bay": "module-bays", "module_type": "module-types"},
                    ["device", "module_bay", "module_type"], [], {"status": "active", "tags": [], "custom_fields": {}},
                    {"device_id": "device"}),
}
CASE_BLIND = {("devices", "name"), ("devices", "serial"), ("manufacturers", "name__ie")}
NESTED = ("id", "name", "model", "slug", "description", "manufacturer", "profile")
STATUSES = ("offline", "active", "planned", "staged", "failed", "decommissioning")
LEAST_PERMISSIONS = {"view_device", "view_moduletypeprofile", "view_manufacturer", "add_manufacturer",
                     "view_moduletype", "add_moduletype",
                     *(f"{action}_{model}" for action in ("view", "add", "change")
                       for model in ("module", "modulebay"))}


class Refusal(Exception):
    """The status and the body."""


class NetBox(Server):
    """`before` is called with each request before it is carried out, and `after` in place of the answer to a
    write if it returns something true."""

    def __init__(self, tls=None):
        super().__init__(tls)
        self.usual = self.respond
        self.objects = {path: {} for path in KINDS}
        self.version, self.page_size, self.last_id = (4, 6), 1000, 100
        self.permissions, self.custom_fields, self.ignored_filters = set(LEAST_PERMISSIONS), [], set()
        self.before = self.after = lambda handler: None
        self.add("module-type-profiles", name="CPU")
        self.add("module-type-profiles", name="GPU")

    def add(self, path, **row):
        """Makes an object as a person would, and returns it as it is stored."""
        with self.lock:
            return self.store(self.objects, path, row, None)

    def add_bay_from_template(self, device, **template):
        return self.add("module-bays", device=device["id"], **{**template, "description": ""})

    def all(self, path):
        return list(self.objects[path].values())

    def writes(self):
        return [request for request in self.requests if request.method != "GET"]

    def respond(self, handler):
        self.before(handler)
        try:
            with self.lock:
                status, body = self.route(handler.got)
        except Refusal as refusal:
            status, body = refusal.args
        if handler.got.method == "GET" or not self.after(handler):
            handler.answer(status, json.dumps(body).encode(), {"Content-Type": "application/json"})

    def route(self, request):
        url = urlsplit(request.path)
        found = re.fullmatch(r"(?:/netbox)?/api/dcim/([a-z-]+)/", url.path)
        if not found or found[1] not in KINDS or (found[1] == "module-type-profiles" and self.version < (4, 3)):
            raise Refusal(404, "<html>Page Not Found</html>")
        keys = [f"Token {OLD_TOKEN}"] + [f"Bearer {NEW_TOKEN}"] * (self.version >= (4, 5))
        if request.headers["Authorization"] not in keys:
            raise Refusal(403, {"detail": "Invalid token"})
        action = {"GET": "view", "POST": "add", "PATCH": "change"}.get(request.method)
        if f"{action}_{KINDS[found[1]].model}" not in self.permissions:
            raise Refusal(403, {"detail": "You do not have permission to perform this action."})
        if request.headers["Accept"] != "application/json" or request.headers["Content-Type"] != "application/json":
            raise Refusal(415, {"detail": "Unsupported media type."})
        if action == "view":
            return 200, self.list(found[1], dict(parse_qsl(url.query)))
        return self.write(found[1], request.json, action == "change")

    def list(self, path, query):
        kind, rows = KINDS[path], self.all(path)
        for name in query.keys() & kind.filters.keys() - self.ignored_filters:
            field, fold = kind.filters[name], str.lower if (path, name) in CASE_BLIND else str
            if field in kind.links and int(query[name]) not in self.objects[kind.links[field]]:
                raise Refusal(400, {name: ["Select a valid choice."]})
            rows = [row for row in rows if fold(str(row[field])) == fold(query[name].strip())]
        start = int(query.get("offset", 0))
        end = start + min(int(query.get("limit", 50)), self.page_size)
        shown = [self.show(path, row) for row in rows[start:end]]
        if "fields" in query:
            shown = [{key: row[key] for key in query["fields"].split(",")} for row in shown]
        # Behind a proxy, the real one names a place that the client cannot use either.
        return {"count": len(rows), "next": f"{self.url}/wrong/" if end < len(rows) else None, "results": shown}

    def show(self, path, row):
        shown = dict(row)
        for field, other in KINDS[path].links.items():
            shown[field] = row[field] and {key: value for key, value in
                                           self.show(other, self.objects[other][row[field]]).items() if key in NESTED}
        if path == "modules":
            shown["status"] = {"value": row["status"], "label": row["status"].title()}
            shown["custom_fields"] = {name: row["custom_fields"].get(name) for name in self.custom_fields}
        return shown

    def write(self, path, rows, is_change):
        objects, made = copy.deepcopy(self.objects), []
        for row in rows:
            if not is_change or row["id"] in objects[path]:
                made.append(self.store(objects, path, row, objects[path][row["id"]] if is_change else None))
        for row in made:
            self.objects[path].setdefault(row["id"], {}).update(row)
        return 200 if is_change else 201, [self.show(path, row) for row in made]

    def store(self, objects, path, given, old):
        kind = KINDS[path]
        self.last_id += 1
        row = copy.deepcopy(old or {"id": self.last_id, **dict.fromkeys(kind.texts, ""), **dict.fromkeys(kind.links),
                                    **kind.defaults})
        for field, value in given.items():
            if field in kind.texts:
                check(isinstance(value, str) and "\0" not in value, field, "Not a valid string.")
                value = value.strip()
                check(len(value) <= kind.texts[field], field, f"Ensure this field has no more than {kind.texts[field]}")
            elif field in kind.links:
                check(value in objects[kind.links[field]], field, "Related object not found.")
            elif field == "custom_fields":
                check(value.keys() <= set(self.custom_fields), field, "Custom field does not exist.")
                value = {**row[field], **value}
            if field in row and field != "id":
                row[field] = value
        others = [other for other in objects[path].values() if other["id"] != row["id"]]
        for field in kind.required:
            check(row[field], field, "This field is required.")
        for fields in kind.unique:
            check(all(any(other[field] != row[field] for field in fields) for other in others), fields[-1],
                  "This already exists.")
        check(re.fullmatch(r"[\w-]+", row.get("slug", "-"), re.ASCII), "slug", "Enter a valid slug.")
        if row.get("attributes"):
            check(row["profile"] and type(row["attributes"].get("memory")) is int, "attributes", "Invalid schema.")
        if path == "modules":
            bay = objects["module-bays"][row["module_bay"]]
            check(row["status"] in STATUSES, "status", "Not a valid choice.")
            check(bay["device"] == row["device"] and (old or bay["enabled"]), "module_bay", "Cannot install there.")
            if any(other["module_bay"] == bay["id"] for other in others):
                raise Refusal(500, {"error": "duplicate key value", "exception": "IntegrityError"})
            if not old:
                row["ports"] = add_ports(objects["module-types"][row["module_type"]], bay, others)
        objects[path][row["id"]] = row
        return row


def add_ports(kind, bay, modules):
    """The names of a new module's ports. A type's "ports" stands for its component templates."""
    check(bay["position"] or "{module}" not in "".join(kind["ports"]), "non_field_errors",
          "Cannot install module with placeholder values in a module bay with no position defined.")
    names = [name.replace("{module}", bay["position"]) for name in kind["ports"]]
    if any(name in module["ports"] for module in modules if module["device"] == bay["device"] for name in names):
        raise Refusal(500, {"error": "duplicate key value", "exception": "IntegrityError"})
    return names


def check(condition, field, message):
    if not condition:
        raise Refusal(400, [{field: [message]}])
