"""Every figure of docs/speed.md and docs/opponent.md. `benches/run` sets up what this needs.

A time is the least wall-clock time of several runs of the whole process. The two sides of a ratio
take turns, so that a busy spell on the machine falls on both.
"""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

import enlarge
import strength as matches
from peers.icepool_natural import PROBLEMS, inputs_of
from peers.icepool_workloads import WORKLOADS

WORK = Path("target/benches")
ENFILADE = os.environ["ENFILADE"]
WORKLOAD_RULES = "tests/rules/workloads.rules"
NATURAL_RULES = "tests/rules/natural.rules"
COPIES = "target/release/examples/copies"
FIGHTS = 200_000
# The engine is timed with the player that adds the least work of its own.
SCRIPT = ["--player", "script"]

Command = Sequence[object]

misses: list[str] = []


def output(command: Command) -> subprocess.CompletedProcess[str]:
    ran = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    if ran.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{ran.stderr}")
    return ran


def result(*arguments: object) -> Any:
    return json.loads(output([ENFILADE, *arguments, "--format", "json"]).stdout)


def seconds(*commands: Command, runs: int = 5) -> list[float]:
    def once(command: Command) -> float:
        start, away = time.perf_counter(), subprocess.DEVNULL
        subprocess.run(list(map(str, command)), stdout=away, stderr=away, check=True)
        return time.perf_counter() - start

    rounds = [[once(command) for command in commands] for _ in range(runs)]
    return [min(times) for times in zip(*rounds, strict=True)]


def megabytes(command: Command) -> float:
    """GNU time is asked, since a child of Python would start with Python's own peak."""
    return int(output(["time", "-f", "%M", *command]).stderr.splitlines()[-1]) / 1000


def report(work: str, figure: float, unit: str, target: str = "", detail: str = "") -> None:
    """`target` is `>= N`, `<= N`, or a guide that nothing is held to."""
    sign, _, bound = target.partition(" ")
    if (sign == ">=" and figure < float(bound)) or (sign == "<=" and figure > float(bound)):
        misses.append(work)
        detail += "  MISSED"
    shown = f"{figure:.2f}" if figure < 10 else f"{figure:,.1f}"
    print(f"  {work:<50}{shown:>9} {unit:<3}{target:<10}{detail}", flush=True)


def both(first: float, second: float, unit: str = "ms") -> str:
    scale = 1000 if unit == "ms" else 1
    return f"{first * scale:,.1f} {unit} and {second * scale:,.1f} {unit}"


def icepool(module: str, *arguments: object) -> tuple[float, dict[str, Fraction]] | None:
    """The least seconds that Icepool takes, and its chances; `None` if it takes over a minute."""
    command = list(map(str, [sys.executable, "-B", "-m", f"peers.{module}", *arguments]))

    def once() -> Any:
        ran = subprocess.run(command, cwd="benches", capture_output=True, check=True, timeout=60)
        return json.loads(ran.stdout)

    try:
        first = once()
    except subprocess.TimeoutExpired:
        return None
    again = [once() for _ in range(2 if first["seconds"] < 3 else 0)]
    chances = {json.dumps(value): Fraction(chance) for value, chance in first["chances"]}
    return min(one["seconds"] for one in [first, *again]), chances


def check_fractions(asked: Command, expected: dict[str, Fraction]) -> None:
    exact = result(*asked, "--fractions")["outcomes"]
    found = {json.dumps(one["value"]): Fraction(one["fraction"]) for one in exact}
    if found != {value: chance for value, chance in expected.items() if chance}:
        sys.exit(f"The fractions of {asked[-1]} are not Icepool's")


def natural() -> None:
    """Problems as players write them, in fractions: our whole process, and Icepool's computation"""
    ratios: dict[str, list[float]] = {"": [], ", less the time to start": []}
    for scale in [1, 10]:
        for name in PROBLEMS:
            expression = f"{name}({', '.join(map(str, inputs_of(name, scale)))})"
            theirs = icepool("icepool_natural", name, scale)
            if theirs is None:
                print(f"  {expression} takes Icepool over a minute")
                continue
            asked = ["odds", "-r", NATURAL_RULES, expression]
            check_fractions(asked, theirs[1])
            flags = ["--fractions", "--format", "json"]
            ours, start = seconds(
                [ENFILADE, *asked, *flags], [ENFILADE, *asked[:-1], 0, *flags], runs=21
            )
            if scale == 1:
                target = f"<= {max(50, 2000 * theirs[0]):.0f}"
                report(expression, 1000 * ours, "ms", target, f"Icepool {1000 * theirs[0]:,.1f} ms")
                continue
            report(expression, theirs[0] / ours, "x", "", both(theirs[0], ours))
            for each, taken in zip(ratios.values(), [ours, max(ours - start, 1e-4)], strict=True):
                each.append(theirs[0] / taken)
    for (way, each), target in zip(ratios.items(), [">= 10", ""], strict=True):
        report(f"geometric mean{way}", statistics.geometric_mean(each), "x", target)
    print("  Every fraction equals Icepool's.")


def odds() -> None:
    """Exact odds: Icepool's computation alone, over our whole process"""
    ratios: dict[str, list[float]] = {"fractions": [], "floating point": []}
    peak = 0.0
    for expression in WORKLOADS:
        least, expected = icepool("icepool_workloads", expression) or sys.exit(
            f"{expression} took too long"
        )
        asked = ["odds", "-r", WORKLOAD_RULES, expression]
        check_fractions(asked, expected)
        near = {json.dumps(one["value"]): one["probability"] for one in result(*asked)["outcomes"]}
        if near.keys() != expected.keys() or any(
            abs(near[value] - chance) > 1e-11 * chance + 1e-300
            for value, chance in expected.items()
        ):
            sys.exit(f"The floating-point odds of {expression} are not Icepool's")
        floating = [ENFILADE, *asked, "--format", "json"]
        times = seconds([*floating, "--fractions"], floating, runs=9)
        peak = max(peak, megabytes([*floating, "--fractions"]))
        for way, ours in zip(ratios, times, strict=True):
            ratios[way].append(least / ours)
            target = ">= 20" if way == "fractions" else ""
            report(f"{expression}, {way}", least / ours, "x", target, both(least, ours))
    for way, target in [("fractions", ">= 60"), ("floating point", ">= 100")]:
        report(f"geometric mean, {way}", statistics.geometric_mean(ratios[way]), "x", target)
    report("most memory", peak, "MB", "<= 500")
    print("  Every fraction equals Icepool's.")


def too_large() -> None:
    """The time to find that a problem is too large to solve"""
    seen = "var seen: [Int] = []; for i in 1..30 { let n = d100; seen += [n + seen.size] }; seen"
    walk = (
        "var (a, b, c) = (200, 200, 200); while min(a, b, c) > 0 { a -= d3; b -= d3; c -= d3 }; a"
    )
    for name, expression in [
        ("melee(200)", "melee(200)"),
        ("firefight(100)", "firefight(100)"),
        ("the order of 30 dice", "(1..30).map(n => d6)"),
        ("a list that feeds on itself", seen),
        ("a `while` loop with cheap laps", walk),
    ]:
        command = [ENFILADE, "odds", "-r", WORKLOAD_RULES, expression, "--fractions"]
        start = time.perf_counter()
        ran = subprocess.run(
            ["time", "-f", "%M", *command], capture_output=True, text=True, check=False
        )
        taken = time.perf_counter() - start
        if "odds-too-large" not in ran.stderr:
            sys.exit(f"{name} was not too large:\n{ran.stderr}")
        report(name, taken, "s", "<= 1", f"{int(ran.stderr.split()[-1]) / 1000:.0f} MB")


def rolling() -> None:
    """Rolling 200,000 fights on one thread: the time, over plain Rust's"""
    for peer, rules, expression in [
        ("firefight", WORKLOAD_RULES, "firefight(10)"),
        ("musketry", "tests/rules/musketry.rules", "firefight(10, 10, 14in)"),
    ]:
        asked = ["odds", "-r", rules, expression, "--sample", FIGHTS, "--seed", 1, "--threads", 1]
        native = [WORK / peer, FIGHTS]
        won = next(one for one in result(*asked)["outcomes"] if one["value"] == "first")
        if abs(won["probability"] - float(output(native).stdout)) > 0.01:
            sys.exit(f"Plain Rust does not fight the same {expression}")
        ours, theirs = seconds([ENFILADE, *asked], native, runs=11)
        report(expression, ours / theirs, "x", "<= 2.5", both(ours, theirs))
    for lua in ["luajit", "lua5.4"]:
        script = [lua, "benches/peers/firefight.lua", FIGHTS]
        scripted, theirs = seconds(script, [WORK / "firefight", FIGHTS], runs=2)
        report(f"firefight(10) in {lua}", scripted / theirs, "x", "", both(scripted, theirs))


def threads() -> None:
    """The time on one thread, over that on two"""
    ranges = ["firefight(8, n, range)", "--vary", "n=5..10", "--vary", "range=3in..24in step 3in"]
    volleys = ["volley(n, rifle, range)", "--vary", "n=1..40", "--vary", "range=1in..40in step 1in"]
    works: dict[str, Command] = {
        "simulate cowpens": ["simulate", "cowpens", "--runs", 1000, *SCRIPT],
        "simulate chickamauga's first day": [
            "simulate",
            "chickamauga",
            "--set",
            "last_day=18",
            "--runs",
            150,
            *SCRIPT,
        ],
        "a sweep of 48 firefights": ["odds", "-r", "tests/rules/musketry.rules", *ranges],
        "a sweep of 1,600 volleys of ccc": ["odds", "-r", "ccc", *volleys],
    }
    for work, asked in works.items():
        one, two = seconds(*([ENFILADE, *asked, "--seed", 1, "--threads", n] for n in [1, 2]))
        report(work, one / two, "x", ">= 1.8", both(one, two))
    # Two cores that share a cache or a host give less than twice as much, whatever runs on them.
    alone = f"{ENFILADE} simulate cowpens --runs 300 --seed 1 --threads 1 --player script"
    one, two = seconds(["sh", "-c", alone], ["sh", "-c", f"{alone} & {alone}; wait"])
    report("the machine: two separate processes", 2 * one / two, "x", "", both(2 * one, two))


def folder(name: str) -> Path:
    (WORK / name).mkdir(exist_ok=True)
    return WORK / name


def battles() -> None:
    """Ten copies of a battle side by side, over one"""
    usual, large = enlarge.battles(folder("usual"), 1), enlarge.battles(folder("large"), 10)
    for name in usual:
        runs = 1 if name == "chickamauga" else 10
        commands, turns = [], []
        for path, count in [(usual[name], 10 * runs), (large[name], runs)]:
            # The first battle stands for all that comes before a turn: reading and compiling.
            few, many = (
                ["simulate", path, *SCRIPT, "--seed", 1, "--runs", n] for n in [1, 1 + count]
            )
            commands += [[ENFILADE, *asked, "--threads", 1] for asked in [few, many]]
            played = [
                report["turns"]["mean"] * report["runs"] for report in (result(*few), result(*many))
            ]
            turns.append(played[1] - played[0])
        times = seconds(*commands, runs=3 if runs == 1 else 5)
        one, ten = ((times[2 * at + 1] - times[2 * at]) / turns[at] for at in range(2))
        report(f"{name}, time for a turn", ten / one, "x", "<= 13", both(ten, one))
        one, ten = megabytes(commands[0]), megabytes(commands[2])
        report(f"{name}, memory", ten / one, "x", "<= 12", both(ten, one, "MB"))


def scripted() -> None:
    """A scripted battle: the time that release 0.1 takes, over ours"""
    if not (released := os.environ.get("RELEASED")):
        print("  This is left out, since RELEASED does not name that release's program.")
        return
    ratios, programs = [], [(released, []), (ENFILADE, SCRIPT)]
    tables = ["mcphersons_woods", "mcphersons_woods_jr3", "cowpens", "wyoming", "jays_mill"]
    for name, runs in [*((name, 100) for name in tables), ("chickamauga", 3)]:
        asked = ["simulate", name, "--seed", 1, "--threads", 1, "--runs"]
        commands = [[one, *asked, n, *flags] for one, flags in programs for n in [1, 1 + runs]]
        times = seconds(*commands, runs=3)
        old, new = ((times[at + 1] - times[at]) / runs for at in [0, 2])
        ratios.append(old / new)
        report(name, old / new, "x", "", both(old, new))
    report("geometric mean", statistics.geometric_mean(ratios), "x", ">= 3")


def strength() -> None:
    """The searching players: their share of the battles, with each side in turn"""
    for row in matches.rows(result):
        low, high = (100 * end for end in row.interval)
        detail = f"{low:.0f} to {high:.0f}%  {row.detail}"
        report(row.name, 100 * row.share, "%", f">= {row.target}", detail)


def thinking() -> None:
    """The processor time of Cowpens with both sides searching, over a scripted battle's in 0.1"""
    if not (released := os.environ.get("RELEASED")):
        print("  This is left out, since RELEASED does not name that release's program.")
        return
    asked = ["simulate", "cowpens", "--seed", 1, "--threads", 1, "--runs"]
    counts = [(released, 1), (released, 201), (ENFILADE, 1), (ENFILADE, 21)]
    few, many, first, more = seconds(*([one, *asked, n] for one, n in counts), runs=1)
    old, new = (many - few) / 200, (more - first) / 20
    report("each battle of a playtest", new / old, "x", "<= 400", both(new, old))
    report("its studies, once in 25 battles", (first - new) / old, "x", "", both(first - new, old))


def finished(scenario: str, *flags: str) -> Path:
    """The save of a whole battle. Any person in it leaves each phase to the advice."""
    save = WORK / f"{scenario}{len(flags)}.battle"
    save.unlink(missing_ok=True)
    command = [ENFILADE, "play", scenario, "--seed", "1", "--save", str(save), *SCRIPT, *flags]
    subprocess.run(command, input=b"finish\n" * 10_000, capture_output=True, check=True)
    return save


def copies() -> None:
    """Copying a battle and taking a move back, as a share of a turn and of a replay"""
    for name in ["cowpens", "chickamauga"]:
        plain, known, turn = map(float, output([COPIES, "copy", finished(name)]).stdout.split())
        for work, took in [("a copy", plain), ("a copy as one side knows it", known)]:
            detail = f"{took * 1e6:,.1f} us and {turn * 1e6:,.0f} us"
            report(f"{name}, {work}", 100 * took / turn, "%", "<= 10", detail)
    save = finished("cowpens")
    few, many = (megabytes([COPIES, "try", save, count]) for count in [1_000, 1_000_000])
    report(
        "memory for a million copies, over a thousand",
        many / few,
        "x",
        "<= 1.1",
        both(many, few, "MB"),
    )
    save = finished("chickamauga", "--player", "union=human", "--skill", "1")
    undo, replay = map(float, output([COPIES, "undo", save]).stdout.split())
    report("undo at the end of chickamauga", 100 * undo / replay, "%", "<= 5", both(undo, replay))
    host = [ENFILADE, "play", enlarge.host(folder("large")), "--skill", 1]
    detail = f"{seconds(host, runs=1)[0]:.1f} s"
    report("12,000 units that all move and change", megabytes(host), "MB", "<= 1000", detail)


def workbench() -> None:
    """Opening a finished Chickamauga: the workbench's engine under Node.js, over the command"""
    if not Path("web/generated/engine.js").exists():
        print("  This is left out, since web/build has not been run.")
        return
    save = finished("chickamauga")
    opening = f"""
        import {{ readFileSync }} from "node:fs";
        import {{ ask, initSync }} from "./web/generated/engine.js";
        initSync({{ module: readFileSync("web/generated/engine_bg.wasm") }});
        const save = {{ name: "save", base64: readFileSync("{save}").toString("base64") }};
        const reply = ask("resume", JSON.stringify(save), '{{"rules": {{}}, "sheets": {{}}}}');
        process.exit(JSON.parse(reply).answer.wait.kind === "end" ? 0 : 1);"""
    page, command = seconds(
        ["node", "--input-type=module", "--eval", opening], [ENFILADE, "replay", save]
    )
    report("chickamauga", page / command, "x", detail=both(page, command))


def files() -> None:
    """A file ten times as long, over the usual"""
    usual, large = folder("usual"), folder("large")
    sheets = [enlarge.sheet(usual, 900), enlarge.sheet(large, 9000)]
    for work, commands in {
        "check": [[ENFILADE, "check", enlarge.rules(*size)] for size in [(usual, 1), (large, 10)]],
        "import": [[ENFILADE, "import", sheet, "-r", "ccc"] for sheet in sheets],
    }.items():
        one, ten = map(megabytes, commands)
        report(f"{work}, memory", ten / one, "x", "<= 12", both(ten, one, "MB"))
        one, ten = seconds(*commands)
        report(f"{work}, time", ten / one, "x", "<= 12", both(ten, one))


def guides() -> None:
    """Plain times, on every core"""
    for game in ["ccc", "jr3_awi", "fire_and_fury", "glory", "cowpens", "chickamauga"]:
        [start] = seconds([ENFILADE, "roll", "-r", game, "d6"], runs=20)
        report(f"roll -r {game} d6", 1000 * start, "ms", "about 20")
    for asked, runs in [(["cowpens"], 10_000), (["chickamauga", "--set", "last_day=18"], 1_000)]:
        command = [ENFILADE, "simulate", *asked, *SCRIPT, "--seed", 1, "--runs"]
        fewer, start = megabytes([*command, runs // 10]), time.perf_counter()
        memory = megabytes([*command, runs])
        report(f"{runs:,} of {' '.join(asked)}", time.perf_counter() - start, "s", "about 30")
        report(
            "  memory, over a tenth of the runs", memory / fewer, "x", "", both(memory, fewer, "MB")
        )


def main() -> None:
    sys.set_int_max_str_digits(0)
    parts: list[Callable[[], None]] = [
        natural,
        odds,
        too_large,
        rolling,
        threads,
        battles,
        scripted,
        thinking,
        strength,
        copies,
        workbench,
        files,
        guides,
    ]
    names = [part.__name__ for part in parts]
    if unknown := set(sys.argv[1:]) - set(names):
        sys.exit(f"There is no benchmark called {min(unknown)}. There are {', '.join(names)}.")
    for part in parts:
        if part.__name__ in (sys.argv[1:] or names):
            print(f"\n{part.__doc__}")
            part()
    print(f"\nShort of the target: {'; '.join(misses)}." if misses else "\nEvery target is met.")
    sys.exit(bool(misses))


if __name__ == "__main__":
    main()
