"""The schema and the reference pages agree with the reader, on examples and on seeded random scenes."""
import copy
import json
import random
import re
import subprocess

import jsonschema
import pytest

from support import ROOT


def reference(blitd, subject):
    return subprocess.run([blitd, "reference", subject], check=True, capture_output=True, text=True).stdout


@pytest.fixture(scope="module")
def schema(blitd):
    return json.loads(reference(blitd, "schema"))


@pytest.fixture(scope="module")
def validator(schema):
    jsonschema.Draft202012Validator.check_schema(schema)
    return jsonschema.Draft202012Validator(schema)


def test_the_server_gives_the_same_schema(server, schema):
    assert server.get("/v1/schema").json() == schema


@pytest.mark.parametrize("subject", ["scene", "effects"])
def test_the_reference_is_fresh_and_its_links_lead_somewhere(blitd, subject):
    page = (ROOT / "docs" / f"{subject}-reference.md").read_text()
    assert page == reference(blitd, subject), "stale: run ./run docs"
    headings = re.findall(r"^#+ (.*)", page, re.MULTILINE)
    assert len(set(headings)) == len(headings)
    for link in re.findall(r"\]\((.*?)\)", page):
        name, _, anchor = link.partition("#")
        target = ROOT / "docs" / (name or f"{subject}-reference.md")
        assert target.is_file(), link
        assert not anchor or anchor in re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE), link


def test_the_example_scenes_are_valid(validator):
    paths = sorted((ROOT / "scenes").glob("*.json"))
    assert paths
    for path in paths:
        validator.validate(json.loads(path.read_text()))


def test_the_reference_cases_are_valid(validator, shared):
    for path in [*shared.glob("cases/*/*-0.json"), *shared.glob("bench/[pt]*.json")]:
        validator.validate(json.loads(path.read_text()))


def test_every_default_is_valid_and_every_key_described(schema, validator):
    for definition in [schema, *schema["$defs"].values()]:
        for key, rule in definition["properties"].items():
            assert rule["description"], key
            if "default" in rule:
                assert validator.evolve(schema=rule).is_valid(rule["default"]), key


def make_value(rng, schema, rule, depth=0):
    """A random value that the schema allows. Its keys may still contradict each other."""
    if "$ref" in rule:
        meant = schema if rule["$ref"] == "#" else schema["$defs"][rule["$ref"].split("/")[-1]]
        return make_value(rng, schema, meant, depth)
    if choices := rule.get("anyOf") or rule.get("oneOf"):
        return make_value(rng, schema, rng.choice([c for c in choices if c.get("type") != "null"]), depth)
    if "const" in rule or "enum" in rule:
        return rule["const"] if "const" in rule else rng.choice(rule["enum"])
    kind = rng.choice(rule["type"]) if isinstance(rule["type"], list) else rule["type"]
    if kind == "object":
        required = rule.get("required", [])
        keys = [key for key in rule["properties"] if key not in ("$schema", "comment", "animations")
                and (key in required or rng.random() < (0.6, 0.25, 0.15, 0.1, 0)[min(depth, 4)])]
        return {key: make_value(rng, schema, rule["properties"][key], depth + 1) for key in keys}
    if kind == "array":
        count = rng.randint(rule.get("minItems", 0), rule.get("maxItems", 3))
        items = [make_value(rng, schema, rule["items"], depth) for _ in range(count)]
        return sorted(set(items)) if rule.get("uniqueItems") else items
    if kind in ("number", "integer"):
        low = rule.get("minimum", rule.get("exclusiveMinimum", -9) + 1e-3)
        high = rule.get("maximum", 9)
        value = rng.choice([low, high, min(max(rng.uniform(-2, 4), low), high)])
        return round(value) if kind == "integer" else value
    truth = rng.random() < 0.5 and rule.get("not") != {"const": True}
    return {"null": None, "boolean": truth, "string": "tan"}[kind]


def places(value, pointer=""):
    """Each value's pointer, with its container and its key there."""
    if isinstance(value, (dict, list)):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield f"{pointer}/{key}", value, key
            yield from places(value[key], f"{pointer}/{key}")


def complaints(server, scene):
    """The reader's errors. A key that is wrong on purpose keeps the scene from being loaded or drawn."""
    errors = server.post("/v1/validate", {**scene, "stop": 0}).errors()
    del errors["/stop"]
    return errors


VALUE_ERROR = re.compile(r"unknown (key|value)|out of range: it must|not a colour"
                         r"|, not (an? |null)|too large")


@pytest.mark.parametrize("seed", range(4))
def test_the_reader_takes_the_values_that_the_schema_allows(server, schema, validator, seed):
    rng = random.Random(seed)
    for _ in range(50):
        scene = make_value(rng, schema, schema)
        validator.validate(scene)
        assert not VALUE_ERROR.search(str(complaints(server, scene))), scene


@pytest.mark.parametrize("seed", range(4))
def test_the_reader_finds_a_fault_wherever_the_schema_does(server, schema, validator, seed):
    rng = random.Random(seed)
    faults = 0
    for _ in range(60):
        scene = make_value(rng, schema, schema)
        if not scene:
            continue
        pointer, container, key = rng.choice(list(places(scene)))
        container[key] = copy.copy(rng.choice(["?", -1e20, 1e20, True, {"zzz": 1}, [{"zzz": []}]]))
        errors = complaints(server, scene)
        if not validator.is_valid(scene):
            faults += 1
            parent = pointer.rpartition("/")[0]
            assert any(f"{found}/".startswith(f"{pointer}/") or found == parent for found in errors), \
                (pointer, container[key], errors)
    assert faults > 30


@pytest.mark.parametrize("seed", range(2))
def test_the_order_of_keys_and_comments_change_no_error(server, schema, seed):
    rng = random.Random(seed)

    def shuffled(value):
        if isinstance(value, dict):
            members = [*value.items(), ("comment", "note")]
            return {key: shuffled(item) for key, item in rng.sample(members, len(members))}
        return [shuffled(item) for item in value] if isinstance(value, list) else value

    for _ in range(40):
        scene = make_value(rng, schema, schema)
        assert complaints(server, shuffled(scene)) == complaints(server, scene)


@pytest.mark.parametrize("seed", range(2))
def test_any_number_can_be_animated(server, schema, seed):
    rng = random.Random(seed)
    for _ in range(40):
        scene = make_value(rng, schema, schema)
        numbers = [(pointer, container[key]) for pointer, container, key in places(scene)
                   if type(container[key]) is float
                   and not re.search(r"(^|/scene)/(output|sequence|time)", pointer)
                   and not re.search(r"/rotation/|vec/|distortion/", pointer)]
        animations = [{"target": pointer, "keys": [[0, value], [1, value]]} for pointer, value in numbers]
        assert complaints(server, {**scene, "animations": animations}) == complaints(server, scene)
