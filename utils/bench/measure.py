"""What the benchmarks share: timing a command, and the scripts to give it."""

import random
import resource
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

BIN = Path(__file__).resolve().parents[2] / "build/bin"
NAMES = [*"abcdefghij", *(f"sec_{n}" for n in range(5))]


@dataclass
class Measurement:
    seconds: float
    cpu_seconds: float
    status: int
    output: str


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(command: Sequence[str | Path]) -> Measurement:
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        cpu, began = cpu_of_children(), time.perf_counter()
        status = subprocess.run(command, stdout=output, stderr=subprocess.STDOUT).returncode
        seconds = time.perf_counter() - began
        output.seek(0)
        return Measurement(seconds, cpu_of_children() - cpu, status, output.read())


def median_of(repeats: int, command: Sequence[str | Path]) -> Measurement:
    runs = sorted((measure(command) for _ in range(repeats)), key=lambda run: run.seconds)
    return runs[repeats // 2]


def peak_megabytes(command: Sequence[str | Path]) -> float:
    """Of the largest process. GNU time starts it, or it would inherit Python's own peak."""
    with tempfile.NamedTemporaryFile("r") as report:
        measure(["/usr/bin/time", "-q", "-f", "%M", "-o", report.name, *command])
        return int(report.read()) / 1024


def term(dice: random.Random, depth: int) -> str:
    if depth == 0 or dice.random() < 0.3:
        return str(dice.choice(NAMES) if dice.random() < 0.55 else dice.randint(-255, 255))
    return f"({term(dice, depth - 1)}){dice.choice('+-*')}({term(dice, depth - 1)})"


def test(dice: random.Random) -> str:
    def comparison() -> str:
        return f"({term(dice, 1)}){dice.choice(['<', '=='])}({term(dice, 1)})"

    if dice.random() < 0.7:
        return comparison()
    return f"({comparison()}){dice.choice(['&&', '||', '->'])}({dice.choice(['true', 'false'])})"


def block(dice: random.Random, depth: int, length: int) -> str:
    def statement() -> str:
        kind = dice.random() * (1 if depth else 0.6)
        if kind < 0.35:
            return f"{dice.choice(NAMES)} := {term(dice, 2)}"
        if kind < 0.6:
            return f"output {term(dice, 2)}" if kind < 0.53 else "skip"
        first, second = (block(dice, depth - 1, dice.randint(1, 2)) for _ in range(2))
        if kind < 0.92:
            return f"if {test(dice)} then\n{first}\nelse\n{second}\nendif"
        return f"while {test(dice)} do\n{first}\ndone"

    return ";\n".join(statement() for _ in range(length))


def usual_script(seed: int) -> str:
    """A script of the size and style of the CMU lab's: about 600 bytes."""
    dice = random.Random(seed)
    defined = NAMES if dice.random() < 0.55 else dice.sample(NAMES, dice.randint(0, 9))
    return "".join(f"{name} := {dice.randint(-100, 100)};\n" for name in defined) + block(
        dice, 2, dice.randint(2, 4)
    )


def hostile_scripts() -> dict[str, bytes]:
    many = 100_000
    leak = "then output sec_1 else skip endif"
    texts = {
        "parentheses": f"x := {'(' * many}1{')' * many}",
        "negations": f"if {'!' * many}true {leak}",
        "minus-signs": f"x := {'-' * many}1",
        "nested-ifs": "if a < 1 then " * many + "skip" + " else skip endif" * many,
        "long-sum": f"x := {' + '.join(['a'] * many)}; if x == 7 {leak}",
        "long-conjunction": f"if {' && '.join(f'a != {n}' for n in range(many))} {leak}",
        "statements": "x := x + 1;\n" * many,
        "comments": "// nothing\n" * many + "skip",
        "literal": f"x := {'9' * many}",
        "cubes": f"if x*x*x + y*y*y + z*z*z == 33 {leak}",
        "squarings": "x := 3;" + "x := x * x;" * 60 + f"if x == a {leak}",
        "squaring-loop": f"x := 3; while 0 < n do x := x * x; n := n - 1 done; if x == 7 {leak}",
        "nested-loops": "while a < 9 do " * 1500 + "a := a + b; output c" + " done" * 1500,
    }
    return {name: text.encode() for name, text in texts.items()} | {
        "binary": random.Random(1).randbytes(many)
    }
