"""Usage: api_baseline.py [--check]

Adds what src/bundled declares to tests/api/baseline, one fact to a line, and never removes a line.
With --check it changes nothing, and fails if a fact is not recorded. tests/api/checks.rs says what
each fact means.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

BUNDLED = Path("src/bundled")
BASELINE = Path("tests/api/baseline")
PUBLIC_HOMES = ("cuda", "hip")
# Constants that every new pin changes.
VERSION = re.compile(r"VERSION|_(MAJOR|MINOR|PATCH)$")

# The name of the item that a fact is about, and the fact.
Fact = tuple[str, str]


def sections(text: str) -> Iterator[tuple[str, str]]:
    """Each macro call at the top level, without comments and attributes."""
    text = re.sub(r"^ *(///|#\[).*\n", "", text, flags=re.M)
    for call in re.finditer(r"^(\w+)! \{\n(.*?)^\}", text, re.M | re.S):
        yield call[1], call[2]


def enum_facts(body: str) -> Iterator[Fact]:
    heading = r"(\w+) (\w+)\((\w+)\)(?: as ([\w, ]+?))?(?: => (\w+) \S+)?(?: marker \S+)* \{\n([^}]*)\}"
    for kind, name, integer, aliases, renamed, lines in re.findall(heading, body):
        rust, has_variants, section, variants = renamed or name, kind != "mask", "", []
        yield name, f"raw!({name}({integer}));"
        if kind in ("mask", "choice", "status"):
            yield name, f"{'status' if kind == 'status' else 'mask'}!({name});"
        if has_variants:
            yield name, f"rust_enum!({rust} for {name}({integer}));"
        for alias in filter(None, aliases.split(", ")):
            yield name, f"alias!(raw::{alias} = raw::{name});"
            if has_variants and not renamed:
                yield name, f"alias!({alias} = {name});"
        for line in map(str.strip, lines.strip().splitlines()):
            if line.startswith("@"):
                section = line
                continue
            enumerator, _, value, *rest = line.rstrip(",").split(" ", 5)
            if section == "@sentinels":
                yield name, f"sentinel!({name}::{enumerator});"
            elif not has_variants:
                yield name, f"value!({name}::{enumerator} = {value});"
            elif renamed and not section:
                variants.append(rest[1])
                yield name, f"variant!({name}::{enumerator} = {value} => {rust}::{rest[1]} {rest[2]});"
            else:
                variants += [] if section else [enumerator]
                yield name, f"variant!({name}::{enumerator} = {value});"
        if kind == "exhaustive":
            yield name, f"exhaustive!({rust}: {', '.join(variants)});"


def record_facts(body: str) -> Iterator[Fact]:
    for keyword, name, lines in re.findall(r"(struct|union) (\w+) \{\n([^}]*)\}", body):
        fields = [line.strip().rstrip(",") for line in lines.strip().splitlines()]
        if keyword == "struct":
            yield name, f"record!({name} {{ {', '.join(fields)} }});"
        else:
            yield from ((name, f"member!({name}.{field});") for field in fields)


def function_facts(kind: str, body: str) -> Iterator[Fact]:
    for name, signature in re.findall(r"^ *fn (\w+)(\(.*?)(?: = [^;]*)?;$", body, re.M):
        without_names = re.sub(r"\b\w+: ", "", signature)
        yield name, f"{kind}!({name}{without_names});"
    for name, rust in re.findall(r"static (\w+): (.*);", body):
        yield name, f"data!({name}: {rust});"


def section_facts(section: str, body: str) -> Iterator[Fact]:
    owner = re.match(r" *of (\w+);", body)
    if section == "enums":
        yield from enum_facts(body)
    elif section == "records":
        yield from record_facts(body)
    elif section == "opaque":
        yield from ((name, f"opaque!({name});") for name in re.findall(r"^ *(\w+);", body, re.M))
    elif section == "aliases":
        for name, rust in re.findall(r"^ *(\w+) = (.*);", body, re.M):
            yield name, f"alias!({name} = {rust});"
    elif section == "constants":
        for name, rust, value in re.findall(r"^ *(\w+): (.*?) = (.*);", body, re.M):
            yield name, f"constant!({name}: {rust}{'' if VERSION.search(name) else ' = ' + value});"
    elif owner and section == "bit_fields":
        for get, put, rust in re.findall(r"(\w+), (\w+): \w+\[.*\](?: as (\w+))?", body):
            yield owner[1], f"accessors!({owner[1]}, {get}, {put}: {rust or 'u32'});"
    elif owner and section == "members":
        for get, put, rust in re.findall(r"(\w+), (\w+): (.*) = ", body):
            yield owner[1], f"accessors!({owner[1]}, {get}, {put}: {rust});"
    elif section in ("functions", "entry_points", "portable_functions"):
        yield from function_facts(section.removesuffix("s"), body)
    elif section == "checked_functions":
        yield from function_facts("function", body)
        yield from function_facts("checked_function", body.split("@unchecked")[0])
    elif section != "pairs":
        raise SystemExit(f"error: {sys.argv[0]} does not know the section {section}!")


def facts(file: Path) -> Iterator[Fact]:
    text = file.read_text()
    for section, body in sections(text):
        yield from section_facts(section, body)
    imported: dict[str, set[str]] = {}
    for home, raw, name, alias in re.findall(r"pub use crate::([\w:]+?)::(raw::)?(\w+)(?: as (\w+))?;", text):
        if home in PUBLIC_HOMES:
            yield name, f"alias!({raw}{alias or name} = gpu_infer_sys::{home}::{raw}{name});"
        else:
            imported.setdefault(home.split("::")[-1], set()).add(name)
    # A private module's types are public only where they are imported.
    for home, names in imported.items():
        yield from (fact for fact in facts(BUNDLED / f"{home}_shared.rs") if fact[0] in names)


def main() -> None:
    for file in sorted(BUNDLED.glob("*.rs")):
        module = re.sub(r"(_\d+)?_shared$", "", file.stem)
        if module != file.stem and module not in PUBLIC_HOMES:
            continue
        record = BASELINE / f"{module}.txt"
        known = set(record.read_text().splitlines()) if record.exists() else set()
        new = {fact for _, fact in facts(file)} - known
        if new and sys.argv[1:] == ["--check"]:
            raise SystemExit(f"error: {record} lacks {min(new)} Run scripts/regenerate.")
        if new:
            record.write_text("".join(f"{line}\n" for line in sorted(known | new)))
            print(f"{record}: {len(new)} facts added")


main()
