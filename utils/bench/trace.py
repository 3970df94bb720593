#!/usr/bin/python3
"""Times ts-trace analyze on generated logs, accepted and with one late fault.

Each row is the best of several runs of the whole process. The peer is the same search without
its reductions (-no-reduce), which is the method of HIBOU EFM; it runs on the shortest logs only.
"""

import argparse
import json
import re
import resource
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
PUBSUB = (ROOT / "docs/examples/trace/pubsub.hxsf").read_text()
MODELS = {
    "pubsub": PUBSUB,
    "timed": "@analyze_option{ temporality = timed }\n"
    + PUBSUB.replace("@variable{", "@variable{ age:Clock;")
    .replace("{d :=", "{reset age; d :=")
    .replace("[d <= 90]", "[d <= 90; age <= 50]"),
    # Which publisher opened each round shows only in the broker's log.
    "two-publishers": """
        @message{ publish(Integer, Integer); deliver(Integer, Integer) }
        @variable{ count:Integer; d:Integer }
        @lifeline{ left; right; broker; display }
        @init{ broker.count = 0 }
        @loopH(@seq(
            @alt(left -- publish(1, #) -> broker{d := $1},
                 right -- publish(2, #) -> broker{d := $1}),
            {count := count + 1}broker -- deliver(count, d) -> display))
    """,
}


class Run(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float
    verdict: str


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def analyze(tool: Path, model: Path, logs: Path, *flags: str) -> Run:
    # A child of Python starts with Python's peak memory, so GNU time measures it.
    peak, result = logs.with_suffix(".peak"), logs.with_suffix(".json")
    command = ["/usr/bin/time", "-qf%M", f"-o{peak}", str(tool), "analyze", "-format=json", *flags]
    with result.open("w") as output:
        began, cpu = time.perf_counter(), cpu_of_children()
        subprocess.run([*command, str(model), str(logs)], stdout=output)
        seconds, cpu = time.perf_counter() - began, cpu_of_children() - cpu
    verdict = json.loads(result.read_text())["verdict"]
    return Run(seconds, cpu, int(peak.read_text()) / 1024, verdict)


def with_late_fault(logs: str) -> str:
    """Changes the value in the display's last event."""
    start = logs.rindex("display?deliver")
    return logs[:start] + re.sub(r"\d\)", r"77777)", logs[start:], count=1)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--tool", type=Path, default=ROOT / "build/bin/ts-trace")
    options.add_argument("--lengths", type=int, nargs="+", default=[56, 10_000, 100_000])
    options.add_argument("--repeat", type=int, default=3)
    args = options.parse_args()

    print("| Model | Events | Verdict | Wall, ms | CPU, ms | MB | `-no-reduce`, times as long |")
    print("|---|--:|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        model, logs = Path(folder, "model.hxsf"), Path(folder, "logs.hxtf")
        for name, text in MODELS.items():
            model.write_text(text)
            for length in args.lengths:
                generate = [args.tool, "generate", "-timeout=100", f"-length={length}", model]
                accepted = subprocess.check_output(generate, text=True, stderr=subprocess.DEVNULL)
                for variant in accepted, with_late_fault(accepted):
                    logs.write_text(variant)
                    best = min(analyze(args.tool, model, logs) for _ in range(args.repeat))
                    ratio = ""
                    if length == min(args.lengths):
                        peer = analyze(args.tool, model, logs, "-no-reduce")
                        ratio = "" if peer.verdict == best.verdict else "no verdict after "
                        ratio += f"{peer.seconds / best.seconds:,.0f}"
                    print(
                        f"| {name} | {length:,} | {best.verdict} | {best.seconds * 1000:,.0f} "
                        f"| {best.cpu * 1000:,.0f} | {best.megabytes:.0f} | {ratio} |",
                        flush=True,
                    )


if __name__ == "__main__":
    main()
