"""The names and fields that live in databases and in posted buttons, as JSON Schema."""

from bot.core.command import DECLARED
from bot.core.document import KINDS
from bot.services.game import GAMES

SHARED = "every game"
_UPPER = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")
_LOWER = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")
_EXACT = ("pattern", "format", "multipleOf", "uniqueItems")


def declared():
    """Shapes by name, then by game. A document's sheet, switches and content are its game's."""
    calls = {
        f"call {name}": {game or SHARED: spec.model for game, spec in versions.items()}
        for name, versions in DECLARED.items()
    }
    documents = {f"document {kind}": {SHARED: model} for kind, model in KINDS.items()}
    parts = {
        f"part {part}": {game.id: getattr(game, part) for game in GAMES.values()}
        for part in ("sheet", "switches", "content")
    }
    return {
        name: {game: shape_of(model) for game, model in versions.items()}
        for name, versions in sorted((calls | documents | parts).items())
    }


def shape_of(model):
    schema = model.model_json_schema()
    return _bare(schema, schema.get("$defs", {}))


def _bare(schema, definitions):
    """A schema without what is not format: class names, descriptions and defaults."""
    if isinstance(schema, list):
        return [_bare(part, definitions) for part in schema]
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        return _bare(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    return {
        key: {name: _bare(field, definitions) for name, field in value.items()}
        if key == "properties"
        else _bare(value, definitions)
        for key, value in schema.items()
        if key not in ("$defs", "title", "description", "default", "discriminator")
    }


def losses(released, today):
    """Each way in which today's declarations refuse what the released ones accepted."""
    games = list(released["part sheet"])
    for name, versions in released.items():
        now = today.get(name, {})
        for version, old in versions.items():
            for game in games if version == SHARED and set(now) - {SHARED} else [version]:
                where = name if game == SHARED else f"{name} ({game})"
                new = now.get(game, now.get(SHARED))
                yield from [f"{where}: gone"] if new is None else narrowings(old, new, where)


def narrowings(old, new, where):
    """Where a value of the shape `old` may not fit the shape `new`."""
    if new in (True, {}) or old is False:
        return []
    old = {} if old is True else old
    if choices := _choices(old):
        return [found for choice in choices for found in narrowings(choice, new, where)]
    if choices := new and _choices(new):
        alike = [choice for choice in choices if _has_type(old, choice)] or choices
        return min((narrowings(old, choice, where) for choice in alike), key=len)
    if new is False or not _has_type(old, new):
        return [f"{where}: type"]
    return [*(f"{where}: {bound}" for bound in _tightened(old, new)), *_inside(old, new, where)]


def _choices(shape):
    return shape.get("anyOf") or shape.get("oneOf")


def _has_type(old, new):
    pair = old.get("type"), new.get("type")
    return pair[1] in (None, pair[0]) or pair == ("integer", "number")


def _values(shape):
    return [shape["const"]] if "const" in shape else shape.get("enum")


def _tightened(old, new):
    yield from (key for key in _UPPER if key in new and not (key in old and old[key] <= new[key]))
    yield from (key for key in _LOWER if key in new and not (key in old and old[key] >= new[key]))
    yield from (key for key in _EXACT if key in new and old.get(key) != new[key])
    if _values(new) and not (_values(old) and set(_values(old)) <= set(_values(new))):
        yield "choices"


def _inside(old, new, where):
    fields = new.get("properties", {})
    for name, field in old.get("properties", {}).items():
        if name in fields:
            yield from narrowings(field, fields[name], f"{where}.{name}")
        else:
            yield f"{where}.{name}: gone"
    for name in sorted(set(new.get("required", ())) - set(old.get("required", ()))):
        yield f"{where}.{name}: required"
    for key in ("items", "additionalProperties", "propertyNames"):
        if key in old or "properties" not in old:
            yield from narrowings(old.get(key, True), new.get(key, True), f"{where}[]")
    for position, item in enumerate(new.get("prefixItems", ())):
        for was in old.get("prefixItems", ())[position : position + 1]:
            yield from narrowings(was, item, f"{where}[{position}]")
