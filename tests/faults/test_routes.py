"""No input to any route, of the API or of a page, gets a 5xx.

For a longer run of schemathesis, which takes in the pages too:

    FUZZ_EXAMPLES=100 FUZZ_SEED=7 pytest tests/faults/test_routes.py
"""

import json
import os
import re
from urllib.parse import quote, urlencode

import pytest
import schemathesis
from fastapi import FastAPI
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from app import limits, web
from app.accounts.models import TokenKind
from app.site.failures import UNSTORABLE
from tests.support.routes import all_routes
from tests.support.web import secret_for

FORM = "application/x-www-form-urlencoded"
SLOW = ("pattern", "maxLength")
ODD_TEXT = ["a\x00b", "a\ud800b", "", "%_\\'几" * 600]
ODD_NUMBERS = [-1, 0, 2**63 - 1, 10**400, float("nan")]


def defaults(route):
    return dict.fromkeys(re.findall(r"\{(\w+)\}", route), 1)


def removal_order(method, route):
    """What removes rows goes last, or the other routes would answer only 404."""
    deletes = method.upper() == "DELETE"
    return deletes and route == "/api/v1/projects/{project}", "/imports/" in route, deletes


def is_fault(reply):
    """A field's own type should refuse what the database would, and so name the field."""
    return reply.status_code >= 500 or UNSTORABLE.encode() in reply.content


@pytest.fixture(scope="module")
def spec():
    """The API's own, and the same for the pages."""
    pages = FastAPI()
    for router in (*web.PAGE_ROUTERS, *web.OPEN_ROUTERS):
        pages.include_router(router)
    both, more = web.create_app().openapi(), pages.openapi()
    both["paths"] |= more["paths"]
    both["components"]["schemas"] |= more["components"]["schemas"]
    described = {(method.upper(), path) for path, each in both["paths"].items() for method in each}
    assert set(all_routes()) - described == {("GET", "/openapi.json")}
    return both


@pytest.fixture
def sign_in(world, admin):
    """A route may revoke the token that it is called with."""

    def renew():
        token = secret_for(admin, TokenKind.API)
        origin = str(world.client.base_url).rstrip("/")
        world.client.headers.update({"Authorization": f"Bearer {token}", "Origin": origin})
        return dict(world.client.headers)

    return renew


def test_schemathesis_finds_no_server_error(spec, world, sign_in):
    faults, statuses = {}, set()
    # Without these, it sends NUL characters too, and takes a fifth of the time.
    looser = json.loads(
        json.dumps(spec), object_hook=lambda x: {k: x[k] for k in x if k not in SLOW}
    )
    operations = [each.ok() for each in schemathesis.openapi.from_dict(looser).get_all_operations()]
    if "FUZZ_EXAMPLES" not in os.environ:
        operations = [each for each in operations if each.path.startswith("/api/")]
    for operation in sorted(operations, key=lambda each: removal_order(each.method, each.path)):
        # uvicorn closes a connection after a 500, which would fail the next request too.
        headers = sign_in() | {"Connection": "close"}
        modes = [operation.as_strategy(generation_mode=mode) for mode in GenerationMode]

        @seed(int(os.environ.get("FUZZ_SEED", 0)))
        @settings(
            max_examples=int(os.environ.get("FUZZ_EXAMPLES", 3)),
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(st.one_of(modes), st.just(headers))
        def call(case, headers):
            case.path_parameters = defaults(case.operation.path) | world.ids
            base_url = str(world.client.base_url)
            reply = case.call(base_url=base_url, headers=headers, allow_redirects=False)
            statuses.add(reply.status_code)
            if is_fault(reply):
                faults[case.operation.label] = (case.query, case.body)

        call()
    assert faults == {}
    assert {200, 201, 422} <= statuses


class Shapes:
    """The plainest value that a schema allows, and copies of it with one odd value in each."""

    def __init__(self, spec, ids):
        self.schemas, self.ids = spec["components"]["schemas"], ids

    def resolve(self, schema):
        if "$ref" in schema:
            return self.resolve(self.schemas[schema["$ref"].rpartition("/")[2]])
        return self.resolve(schema["anyOf"][0]) if "anyOf" in schema else schema

    def plain(self, schema, name=None):
        schema = self.resolve(schema)
        if "enum" in schema:
            return schema["enum"][0]
        if schema.get("type") == "object":
            fields = schema.get("properties", {})
            return {each: self.plain(fields[each], each) for each in schema.get("required", ())}
        by_type = {"string": "text", "array": [], "boolean": True}
        return self.ids.get(name, by_type.get(schema.get("type"), 1))

    def odd(self, schema):
        schema = self.resolve(schema)
        if schema.get("type") == "object":
            plain = self.plain(schema)
            for name, field in schema.get("properties", {}).items():
                yield from (plain | {name: value} for value in self.odd(field))
            if isinstance(values := schema.get("additionalProperties"), dict):
                yield from ({name: self.plain(values)} for name in ODD_TEXT)
                yield from ({"name": value} for value in self.odd(values))
        elif schema.get("type") == "array":
            yield from ([value] for value in self.odd(schema.get("items", {})))
        elif schema.get("type") in ("integer", "number"):
            bounds = [schema[each] for each in ("minimum", "maximum") if each in schema]
            yield from dict.fromkeys([*ODD_NUMBERS, *bounds])
        elif "enum" not in schema and schema.get("type") != "boolean":
            yield from ODD_TEXT


def odd_requests(operation, shapes):
    """Each is the values of the path, the query and the body."""

    def parameters(place):
        found = [each for each in operation.get("parameters", ()) if each["in"] == place]
        return {
            "type": "object",
            "properties": {each["name"]: each["schema"] for each in found},
            "required": [each["name"] for each in found if each["required"]],
        }

    content = operation.get("requestBody", {}).get("content", {})
    body = content.get(FORM) or content.get("application/json") or {"schema": {"enum": [None]}}
    parts = [parameters("path"), parameters("query"), body["schema"]]
    plain = [shapes.plain(each) for each in parts]
    for index, part in enumerate(parts):
        yield from ([*plain[:index], odd, *plain[index + 1 :]] for odd in shapes.odd(part))


def test_no_odd_value_in_any_field_gets_a_server_error(spec, world, sign_in):
    shapes, sent = Shapes(spec, world.ids), 0
    encoding = {"errors": "surrogatepass"}
    calls = [(route, *each) for route, methods in spec["paths"].items() for each in methods.items()]
    for route, method, operation in sorted(calls, key=lambda call: removal_order(call[1], call[0])):
        sign_in()
        is_form = FORM in operation.get("requestBody", {}).get("content", {})
        for path, query, body in odd_requests(operation, shapes):
            path = {name: quote(str(value), **encoding) for name, value in path.items()}
            url = route.format(**defaults(route) | world.ids | path)
            reply = world.client.request(
                method,
                f"{url}?{urlencode(query, doseq=True, **encoding)}",
                content=urlencode(body, doseq=True, **encoding) if is_form else json.dumps(body),
                headers={"Content-Type": FORM if is_form else "application/json"},
            )
            sent += 1
            assert not is_fault(reply), (method, route, ascii((path, query, body))[:400])
    assert sent > 1000


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b'{"description": "' + b"x" * limits.FORM_BYTES + b'"}', 413),
        (b'{"description": "' + b"x" * (limits.TEXT_CHARS + 1) + b'"}', 422),
        (b"[" * 500_000, 400),
        (b'{"overlap": ' + b"9" * 100_000 + b"}", 400),
        (b'{"description": "\xff"}', 400),
    ],
    ids=["body", "text", "nesting", "digits", "not UTF-8"],
)
def test_a_request_past_a_limit_is_refused_with_a_cause(client, project, body, status):
    headers = {"Content-Type": "application/json"}
    in_chunks = iter([body])
    reply = client.patch("/api/v1/projects/p", content=in_chunks, headers=headers)
    assert reply.status_code == status
    assert 10 < len(reply.json()["detail"]) < 200
