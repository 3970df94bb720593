"""Compares what ts-opt prints of scripts with runs of the scripts themselves.

usage: compare-forms.py scripts|conditions SCRIPT...

The semantics and the policies here share no code with the product.
"""

import itertools
import operator
import random
import re
import subprocess
import sys
from pathlib import Path

INFIX = {
    "->": (1, None), "||": (2, None), "&&": (3, None),
    "==": (5, operator.eq), "!=": (5, operator.ne), "<": (5, operator.lt),
    "<=": (5, operator.le), ">": (5, operator.gt), ">=": (5, operator.ge),
    "+": (6, operator.add), "-": (6, operator.sub), "*": (7, operator.mul),
}  # fmt: skip
KEYWORDS = "skip abort output if then else endif while do done true false invariant".split()
STEP_BOUND, DEPTH, RULE = 30, 3, "a + b <= old(a) + 4 || b == 2"
FLAGS = {
    "runtime": f"-step-bound={STEP_BOUND}", "defuse": "-inputs=a,b", "taint": "-source-prefix=sec_",
    "invariant": f"-invariant={RULE}", "post": f"-post={RULE}", "write": "-writable=[a-m]*",
    "read": "-readable=a", "public": "-public=[a-rt-z]*",
}  # fmt: skip


class Parser:
    def __init__(self, text):
        pattern = r"[\w#][\w.#]*|:=|[=!<>]=|&&|\|\||->|\S"
        self.rest = re.findall(pattern, re.sub("//.*", "", text))[::-1]

    def next_is(self, *words):
        return bool(self.rest) and self.rest[-1] in words

    def take(self, word):
        assert self.rest.pop() == word, word

    def expression(self, weakest=0):
        word = self.rest.pop()
        if word in ("(", "old"):
            left = self.expression() if word == "(" else ("old", self.expression(8))
            word == "(" and self.take(")")
        elif word in "!-":
            left = ("!", self.expression(4)) if word == "!" else ("-", 0, self.expression(8))
        else:
            left = int(word) if word.isdigit() else {"true": True, "false": False}.get(word, word)
        while self.next_is(*INFIX) and INFIX[self.rest[-1]][0] >= weakest:
            word = self.rest.pop()
            left = (word, left, self.expression(INFIX[word][0] + 1))
        if weakest == 0 and self.next_is("?"):
            self.take("?")
            chosen = self.expression()
            self.take(":")
            return ("?", left, chosen, self.expression())
        return left

    def block(self, closer=None):
        statements = []
        while self.rest and not self.next_is(closer):
            word = self.rest.pop()
            if word == "if":
                test, _ = self.expression(), self.take("then")
                statements.append((word, test, self.block("else"), self.block("endif")))
            elif word == "while":
                test = self.expression()
                while self.rest.pop() == "invariant":
                    self.expression()
                statements.append((word, test, self.block("done")))
            elif word in ("skip", "abort"):
                statements.append((word,))
            elif word != ";":
                word == "output" or self.take(":=")
                name = "#stdout" if word == "output" else word
                statements.append((":=", name, self.expression()))
        closer and self.take(closer)
        return statements


def names_in(node):
    if isinstance(node, tuple):
        return set().union(*map(names_in, node[1:]))
    return {node} if isinstance(node, str) else set()


class End(Exception):
    pass


class Run:
    def __init__(self, script, inputs, policy=None, fuel=300, depth=None):
        self.inputs, self.state, self.policy = inputs, dict(inputs), policy
        self.fuel, self.depth, self.steps, self.outputs = fuel, depth, 0, []
        self.assigned, self.violated = set(), False
        self.tainted = {name for name in inputs if name.startswith("sec_")}
        try:
            self.require("invariant", self.rule_holds)
            self.execute(script)
            self.finish("terminated")
        except End as end:
            self.end = str(end)

    def require(self, policy, holds):
        self.violated |= self.policy == policy and not holds()

    def rule_holds(self):
        return self.evaluate(Parser(RULE).expression())

    def finish(self, how):
        self.require("post", self.rule_holds)
        self.require("public", lambda: not any(name[0] not in "s#" for name in self.tainted))
        raise End(how)

    def evaluate(self, node):
        if isinstance(node, str):
            self.require("defuse", lambda: node in self.state)
            self.require("read", lambda: node == "a" or node in self.assigned)
            if node not in self.state:
                raise End("undefined")
            return self.state[node]
        if not isinstance(node, tuple):
            return node
        if node[0] == "old":
            return self.inputs[node[1]]
        left = self.evaluate(node[1])
        if node[0] == "!":
            return not left
        if node[0] == "?":
            return self.evaluate(node[2 if left else 3])
        if node[0] in ("&&", "||", "->"):
            is_decided = left if node[0] == "||" else not left
            return node[0] != "&&" if is_decided else self.evaluate(node[2])
        result = INFIX[node[0]][1](left, self.evaluate(node[2]))
        if abs(result) >> 2000:
            raise End("cut")
        return result

    def loop(self, test, body):
        for done in itertools.count():
            if not self.evaluate(test):
                return
            self.fuel -= 1
            if self.fuel < 0 or done == self.depth:
                raise End("cut")
            before = self.steps
            self.execute(body)
            self.require("runtime", lambda: self.steps > before)

    def assign(self, name, term):
        self.state[name] = self.evaluate(term)
        is_secret = bool(names_in(term) & self.tainted)
        (self.tainted.add if is_secret else self.tainted.discard)(name)
        self.assigned.add(name)
        if name == "#stdout":
            self.outputs.append(self.state[name])
            self.require("taint", lambda: not is_secret)
        self.require("write", lambda: name == "#stdout" or "a" <= name[0] <= "m")
        self.require("invariant", self.rule_holds)

    def execute(self, statements):
        for kind, *parts in statements:
            if kind == "if":
                self.execute(parts[1 if self.evaluate(parts[0]) else 2])
            elif kind == "while":
                self.loop(*parts)
            else:
                self.steps += 1
                self.require("runtime", lambda: self.steps <= STEP_BOUND)
                if kind == "abort":
                    self.finish("aborted")
                if kind == ":=":
                    self.assign(*parts)


def output_of(*command, text=None):
    return subprocess.run(command, input=text, text=True, capture_output=True, check=True).stdout


def emit(path, policy, *flags):
    return output_of("ts-opt", f"-policy={policy}", FLAGS[policy], *flags, str(path))


def sample_inputs(text, dice):
    names = set(re.findall(r"[A-Za-z_#]\w*", re.sub("//.*", "", text))) - set(KEYWORDS)
    return [{name: dice.randint(-2, 6) for name in sorted(names | {"a", "b"})} for _ in range(8)]


def compare_scripts(path, policy, script, samples):
    text = emit(path, policy, "-emit-tinyscript")
    assert not re.search(r"[!<>]=|>|[-+*(] *-[^0-9]|invariant|done\n *[^ de]|;\s*$", text), text
    printed = Parser(text).block()
    for inputs in samples:
        if policy == "defuse":
            inputs = {name: inputs[name] for name in "ab"}
        real, watched = Run(script, inputs, policy), Run(printed, inputs)
        kept = {name: value for name, value in watched.state.items() if name in real.state}
        added = set(watched.state) - set(real.state)
        assert all(name.startswith("#") for name in added), added
        assert (watched.end, watched.outputs) == (real.end, real.outputs), inputs
        # A run that is cut for a huge number stops in the middle of a statement.
        assert kept == real.state and (real.end == "cut" or "#violated" in added), inputs
        assert watched.state["#violated"] == real.violated, inputs
        yield real.violated


def holds(formula, inputs):
    claim, _, definitions = formula.partition("\nwhere\n")
    values = Run([], inputs)
    for name, text in re.findall(r"^  (\S+) = (.*)", definitions, re.M):
        values.state[name] = values.evaluate(Parser(text).expression())
    return values.evaluate(Parser(claim).expression())


def compare_conditions(path, policy, script, samples):
    if policy not in ("taint", "invariant", "post"):
        return
    wanted = [Run(script, inputs, policy, depth=DEPTH).violated for inputs in samples]
    for flags in ([f"-max-depth={DEPTH}", f"-fold={word}"] for word in ("true", "false")):
        formula = emit(path, policy, "-emit-formula", *flags)
        assert [not holds(formula, inputs) for inputs in samples] == wanted, formula
        text = emit(path, policy, "-emit-smtlib", *flags)
        output_of("cvc5", "--strict-parsing", "--parse-only", "--lang=smt2", text=text)
        declared = re.findall(r"declare-fun (\S+)", text)
        text = text.replace("(check-sat)", "")
        for inputs in samples:
            equations = "".join(f"(assert (= {name} {inputs[name]}))" for name in declared)
            text += f"(push){equations}(check-sat)(pop)\n"
        assert [word == "sat" for word in output_of("z3", "-in", text=text).split()] == wanted, text
    yield from wanted


compare = compare_scripts if sys.argv[1] == "scripts" else compare_conditions
outcomes = {policy: [] for policy in FLAGS}
for path in map(Path, sys.argv[2:]):
    source = path.read_text()
    for policy, found in outcomes.items():
        print(path, policy, file=sys.stderr)
        samples = sample_inputs(source, random.Random(source))
        found += compare(path, policy, Parser(source).block(), samples)
for policy, found in outcomes.items():
    print(f"{policy}: {sum(found)} of {len(found)} runs violate")
    assert not found or 0 < sum(found) < len(found), "the samples must fall on both sides"
