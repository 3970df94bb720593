"""usage: pairs.py TEST FOLDER

Compares the function f of each pair in TEST. A pair follows a line
`--- NAME VERDICT [FLAG...] [REASON]`, and is one C file in which `OLD => NEW` in backquotes stands
for the two sides.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

CHOICE = re.compile(r"`([^`]*?) ?=> ?([^`]*)`")


def has_verdict(case: str, folder: Path) -> bool:
    heading, _, text = case.partition("\n")
    name, verdict, *words = heading.split()
    flags = [word for word in words if word.startswith("-")]
    reason = [word for word in words if word not in flags]
    paths = [folder / f"{name}.{side}.c" for side in ("old", "new")]
    for group, path in enumerate(paths, 1):
        path.write_text(CHOICE.sub(rf"\g<{group}>", text))
    command = ["ts-equiv", "-format=json", "-entry=f", *flags, *map(str, paths)]
    answer = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    if answer["verdict"] == verdict and " ".join(reason) in answer.get("reason", ""):
        return True
    print(f"expected {heading}, but got {answer}")
    return False


def main() -> None:
    folder = Path(sys.argv[2])
    folder.mkdir(parents=True, exist_ok=True)
    cases = Path(sys.argv[1]).read_text().split("\n--- ")[1:]
    sys.exit(not cases or not all([has_verdict(case, folder) for case in cases]))


if __name__ == "__main__":
    main()
