"""usage: shuffle.py SEED FILE...

Checks the files alone, then in shuffled orders with several workers, then through a server. Prints
each way in which a result differs, down to the engine that answered and the calls of the solver.
"""

import json
import random
import subprocess
import sys
from pathlib import Path
from typing import Any

VERIFY = ["ts-verify", "-policy=taint", "-timeout=600", "-stats"]


def run(*arguments: str, requests: str = "") -> list[dict[str, Any]]:
    done = subprocess.run([*VERIFY, *arguments], input=requests, capture_output=True, text=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def summarize(record: dict[str, Any]) -> tuple[Any, ...]:
    calls = [(effort["engine"], effort["queries"]) for effort in record["stats"]]
    return record["verdict"], record["engine"], record.get("witness", {}).get("inputs"), calls


def main() -> None:
    dice, files = random.Random(int(sys.argv[1])), sys.argv[2:]
    alone = {file: summarize(run("-format=json", file)[0]) for file in files}
    records = []
    for jobs in (1, 3):
        records += run("-format=json", f"-j{jobs}", *dice.sample(files * 2, 2 * len(files)))
    requests = [
        json.dumps({"id": number, "file": file, "source": Path(file).read_text()}) + "\n"
        for number, file in enumerate(dice.sample(files * 2, 2 * len(files)))
    ]
    for answer in run("-serve", "-j1", requests="".join(requests)):
        records += answer["results"]

    for record in records:
        if summarize(record) != alone[record["file"]]:
            print(f"{record['file']}: {summarize(record)}, but alone {alone[record['file']]}")
    verdicts = sorted({summary[0] for summary in alone.values()})
    print(f"{len(records)} results compared: {', '.join(verdicts)}")


if __name__ == "__main__":
    main()
