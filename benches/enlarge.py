"""Larger inputs made from the bundled ones: battles side by side, longer rules and sheets."""

import re
from collections.abc import Callable
from pathlib import Path

SCENARIOS = Path("scenarios")
TOP_LEVEL = re.compile(r"^(?=[a-z@])", re.MULTILINE)
LAID_OUT = re.compile(r"(map|side|neutral)\b")

Shift = Callable[[str, int], str]


def declarations(*paths: Path) -> list[str]:
    """Each declaration or annotation of some rules files, without the comments."""
    text = "".join(path.read_text(encoding="utf-8") for path in paths)
    return TOP_LEVEL.split(re.sub(r"^ *//.*\n", "", text, flags=re.MULTILINE))[1:]


def moved_by(step: int, east: bool) -> Shift:
    """Moves every point east or north, and makes the table large enough for it."""
    figure = (
        r"(?<=map table )\d+|(?<=\()\d+(?=[a-z]+, )"
        if east
        else r"(?<= by )\d+|(?<=, )\d+(?=[a-z]+\))"
    )

    def shift(text: str, copy: int) -> str:
        return re.sub(figure, lambda amount: str(int(amount[0]) + copy * step), text)

    return shift


def by_columns(step: int) -> Shift:
    def moved(number: re.Match[str], copy: int) -> str:
        return f"{int(number[1]) + copy * step:03}{int(number[2]):03}"

    def shift(text: str, copy: int) -> str:
        west = re.match(r"map hexes \d+", text)
        if west and copy > 0:
            return shift(west[0], 0) + shift(text[west.end() :], copy)
        return re.sub(r"\b(\d\d)(\d\d)\b(?! men|-)", lambda number: moved(number, copy), text)

    return shift


def renamed(text: str, copy: int) -> str:
    """Titles get the number of the copy, and the names that rules know units by are dropped."""
    return re.sub(r'"([^"]+)"', rf'"\1 {copy}"', re.sub(r"\w+ = ", "", text))


def side_by_side(parts: list[str], copies: int, shift: Shift) -> str:
    """The scenario with its map and its forces repeated."""

    def repeated(part: str) -> str:
        head, _, body = part.rstrip().removesuffix("}").partition("{\n")
        body = re.sub(r'^ *@\w+\(".*"\)\n', "", body, flags=re.MULTILINE)
        bodies = [renamed(shift(body, copy), copy) for copy in range(copies)]
        bodies[1:] = [re.sub(r".* elsewhere\n", "", later) for later in bodies[1:]]
        return shift(head, copies - 1) + "{\n" + "".join(bodies) + "}\n"

    kept = [part for part in parts if not re.match(r"(@|example|module|use)", part)]
    return "".join(repeated(part) if LAID_OUT.match(part) else part for part in kept)


def battles(folder: Path, copies: int) -> dict[str, Path]:
    """A battle of each bundled game, by the name of its scenario. A table grows along its front."""
    woods = declarations(*(SCENARIOS / f"mcphersons_woods{part}.rules" for part in ["", "_map"]))
    heading, *rows = (SCENARIOS / "mcphersons_woods.csv").read_text(encoding="utf-8").splitlines()
    listed = [
        re.sub(r"^(\w+),([^,]*),([^,]+)", rf"\1,\2 {copy},\3 {copy}", row).replace(f", {copy}", ",")
        for copy in range(copies)
        for row in rows
    ]
    (folder / "mcphersons_woods.csv").write_text("\n".join([heading, *listed]), encoding="utf-8")

    # Chickamauga's special rules name particular hexes and units, so this is its field under Glory.
    field = ["", "_map", "_union", "_confederates"]
    parts = declarations(*(SCENARIOS / f"chickamauga{part}.rules" for part in field))
    glory = ["scenario field of glory\n", "clock 1863-09-18 14:00 to 1863-09-20 19:00"]
    glory += [" every 75min night 19:00 to 06:30\n", *filter(LAID_OUT.match, parts)]

    texts = {
        "cowpens": (declarations(SCENARIOS / "cowpens.rules"), moved_by(36, east=True)),
        "jays_mill": (declarations(SCENARIOS / "jays_mill.rules"), moved_by(36, east=False)),
        "mcphersons_woods": (woods, moved_by(800, east=False)),
        "chickamauga": (glory, by_columns(34)),
    }
    paths = {name: folder / f"{name}.rules" for name in texts}
    for name, (scenario, shift) in texts.items():
        paths[name].write_text(side_by_side(scenario, copies, shift), encoding="utf-8")
    return paths


def rules(folder: Path, times: int) -> Path:
    """Fire and Fury, the largest rule set, in one file so many times its size."""
    parts = declarations(*sorted(Path("rulesets/fire_and_fury").glob("*.rules")))
    parts = [part for part in parts if not re.match(r"@|module|use fire_and_fury", part)]
    named = re.compile(r"^(rule|table|modifiers|decision|setting) (\w+)|^example")
    text = "".join(parts)
    size, copy = len(text), 0
    while len(text) < times * size:
        copy += 1
        for part in filter(named.match, parts):
            text += re.sub(r"^(?!example)\w+ \w+", rf"\g<0>_{copy}", part, count=1)
            if len(text) >= times * size:
                break
    path = folder / "long.rules"
    path.write_text(text, encoding="utf-8")
    return path


def sheet(folder: Path, rows: int) -> Path:
    lines = ["side,division,brigade,name,arm,men,quality,weapon"]
    for row in range(rows):
        side = ["Union", "Confederate"][row // 20 % 2]
        commands = f"Division {row // 20},Brigade {row // 5}"
        lines.append(f"{side},{commands},Regiment {row},infantry,{200 + row % 301},veteran,rifle")
    path = folder / "army.csv"
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def host(folder: Path) -> Path:
    """The most units that a battle may have, each of which moves and has two fields changed."""
    ranks = [
        f"Company at ({2 + n % 100 * 2}in, {2 + n // 100 * 3}in) facing north"
        for n in range(12_000)
    ]
    lines = [
        "ruleset host",
        "sides blue, red",
        "unit Company {",
        "  var men: Men = 100 men, var marched: Length = 0in",
        "  footprint 1in by 1/2in",
        "  strength men",
        "}",
        "map table 204in by 370in { }",
        "clock 1 turns",
        "side blue {", *ranks[:6_000], "}",
        "side red {", *ranks[6_000:], "}",
        "sequence turn { phase march { for company in units(Company) {",
        "  company.marched += move_by(company, 1in)",
        "  company.men -= 1 men",
        "} } }",
    ]  # fmt: skip
    path = folder / "host.rules"
    path.write_text("\n".join(lines))
    return path
