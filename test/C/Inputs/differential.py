"""usage: differential.py COMPILER FOLDER SEED COUNT [TIMEOUT]

Makes up C functions of one byte, with no undefined behaviour under -fwrapv, and has COMPILER's
code tabulate them. The interpreter must give the same table. The verifier, given the byte as an
unknown, must never call the largest result impossible, nor claim a larger one.
"""

import json
import random
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

TYPES = ["_Bool", "signed char", "unsigned char", "short", "unsigned short"]
TYPES += ["int", "int", "unsigned", "long", "unsigned long"]
EDGES = "0 1 2 3 7 10 127 128 255 32767 65535u 2147483647 2147483648u 4294967295u 4294967296"
EDGES += " (-1) (-2) (-128) (-2147483647-1) 9223372036854775807 18446744073709551615u"
OPERATORS = "+ - + - * & | ^ < <= > >= == != && ||".split()
ENGINES = ["abstract", "bmc", "induction,cells", "spacer", "exhaustive", "paths"]


class Generator:
    def __init__(self, seed: int) -> None:
        self.dice = random.Random(seed)
        self.names = 0

    def place(self, depth: int) -> str:
        if self.dice.random() < 0.8:
            return self.dice.choice(["a", "b", "c", "d", "s.m"])
        index = f"[(unsigned){self.expression(depth - 1)} % 3]"
        return self.dice.choice([f"v{index}", f"s.e{index}", f"t{index}.m", f"t[1].e{index}"])

    def expression(self, depth: int) -> str:
        pick = self.dice.choice
        if depth <= 0:
            return pick([pick(EDGES.split()), "x", pick("abcd"), pick("abcd")])
        a, b, c = (self.expression(depth - self.dice.randint(1, 2)) for _ in range(3))
        return pick(
            [f"({a} {pick(OPERATORS)} {b})"] * 4
            + [
                f"({pick('-~!+')}{a})",
                f"(({pick(TYPES)}){a})",
                f"({b} == 0 || {b} == -1 ? {a} : {a} {pick('/%')} {b})",
                f"({a} {pick('/%')} {pick(['3', '16', '-5', '10u'])})",
                f"({a} {pick(['<<', '>>'])} ({b} & 31))",
                f"({a} {pick(['<<', '>>'])} {self.dice.randrange(32)})",
                f"({a} ? {b} : {c})",
                self.place(depth),
            ]
        )

    def statement(self, depth: int, in_loop: bool) -> str:
        pick = self.dice.choice
        e, target = self.expression(2), self.place(1)
        if depth <= 0:
            return pick(
                [f"{target} {pick(['', '', *'+-*&|^'])}= {e};"] * 4
                + [
                    f"{target} {pick('/%')}= {pick(['1 +', '-9 +'])} ({e} & 7);",
                    f"{target} {pick(['<<', '>>'])}= {e} & 31;",
                    f"{target}{pick(['++', '--'])};",
                    f"{e} {pick(['&&', '||'])} ++{target};",
                    f"{pick(['s', 't[x % 3]'])} = mix(t[1], {e});",
                    f"if ({e}) {pick(['break', 'continue']) if in_loop else 'goto end'};",
                ]
            )
        self.names += 1
        name, kind = f"n{self.names}", self.dice.randrange(6)
        one, two = (self.block(depth - 1, in_loop or kind < 2) for _ in range(2))
        bound = pick(["3", "x % 5", "(x & 7)"])
        return [
            f"for (int {name} = 0; {name} < {bound}; {name}++) {one}",
            f"{{ int {name} = 0; do {one} while (++{name} < {bound}); }}",
            f"if ({e}) {one} else {two}",
            f"if ({e}) {one}",
            f"switch ({e} % 4) {{ case 1: {one} default: {two} break; case -1: case 2: a++; }}",
            f"if ({e}) goto {name}; if (x & 2) {{ {one} {name}: {two} }}",
        ][kind]

    def block(self, depth: int, in_loop: bool) -> str:
        count = self.dice.randint(1, 3)
        parts = (self.statement(self.dice.randint(0, depth), in_loop) for _ in range(count))
        return "{\n" + "\n".join(parts) + "\n}"

    def function(self, name: str) -> str:
        t = [self.dice.choice(TYPES) for _ in range(8)]
        return f"""
#define mix mix_{name}
struct {name} {{ {t[4]} m; {t[5]} e[3]; }};
struct {name} mix(struct {name} p, {t[6]} k) {{ p.e[1] += p.m; p.m = k; return p; }}
long {name}(unsigned char x) {{
{t[0]} a = x, v[3] = {{1, x}}; {t[1]} b = x - 100; {t[2]} c = -x * 16777216; {t[3]} d = 1;
struct {name} s = {{x, {{2}}}}, t[3] = {{[1] = {{3, {{x, 4}}}}}};
{self.block(2, False)}
end: return ({t[7]})({self.place(0)} {self.dice.choice('+-^')} {self.expression(1)});
}}
#undef mix
"""


def verdicts(files: list[Path], flags: list[str]) -> list[str]:
    command = ["ts-verify", "-entry=check", "-format=json", "-j1", *flags, *map(str, files)]
    report = subprocess.run(command, text=True, stdout=subprocess.PIPE).stdout
    return [json.loads(line)["verdict"] for line in report.splitlines()]


def main(compiler: str, folder: Path, seeds: range, timeout: str) -> bool:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    functions = {f"f{seed}": Generator(seed).function(f"f{seed}") for seed in seeds}
    prints = (f'for (int x = 0; x < 256; x++) printf("%ld ", {f}(x)); puts("");' for f in functions)
    source = f"#include <stdio.h>\n{''.join(functions.values())} int main() {{ {''.join(prints)} }}"
    native = folder / "native"
    subprocess.run(
        [compiler, "-xc", "-w", "-fwrapv", "-", "-o", native], input=source, text=True, check=True
    )

    mains: dict[str, list[Path]] = {"table": [], "safe": [], "unsafe": []}
    for (f, text), row in zip(
        functions.items(), subprocess.check_output(native, text=True).splitlines(), strict=True
    ):
        table = [int(word) for word in row.split()]
        numbers = ", ".join(f"{number % 2**64}u" for number in table)
        most = f"(long){max(table) % 2**64}u"
        for kind, code in {
            "table": f"const long table[] = {{{numbers}}};\nvoid check(void) {{"
            f" for (int x = 0; x < 256; x++) assert({f}(x) == table[x]); }}",
            "safe": f"void check(unsigned char x) {{ assert({f}(x) <= {most}); }}",
            "unsafe": f"void check(unsigned char x) {{ assert({f}(x) < {most}); }}",
        }.items():
            mains[kind].append(folder / f"{f}-{kind}.c")
            mains[kind][-1].write_text(text + code + "\n")

    failed = False
    checks = [("table", "exhaustive", "200", ["satisfies"])]
    checks += [("safe", e, timeout, ["satisfies", "unknown"]) for e in ENGINES[:2]]
    checks += [("unsafe", e, timeout, ["violates", "unknown"]) for e in ENGINES]
    for kind, engine, seconds, allowed in checks:
        found = verdicts(mains[kind], [f"-engine={engine}", f"-timeout={seconds}"])
        print(kind, engine, dict(Counter(found)))
        for path, verdict in zip(mains[kind], found, strict=True):
            if verdict not in allowed:
                print(f"{path}: {engine} says {verdict}")
                failed = True
    return failed


if __name__ == "__main__":
    first, count = int(sys.argv[3]), int(sys.argv[4])
    limit = sys.argv[5] if len(sys.argv) > 5 else "0.2"
    sys.exit(main(sys.argv[1], Path(sys.argv[2]), range(first, first + count), limit))
