"""Looks for the words of the lexer and of the IR's tables in the editors' syntax files."""

import json
import re
from pathlib import Path


def quoted_words(path, pattern):
    return set(re.findall(r"\w+", " ".join(re.findall(pattern, Path(path).read_text(), re.M))))


WORDS = {
    "tinyscript": quoted_words("lib/Frontend/Tinyscript/Lexer.cpp", r'\.Case\("(\w+)"'),
    "tsir": quoted_words("include/ts/SMT/Operations.def", r'^TS_OPERATION\(\w+, "(\w+)"')
    | quoted_words("include/ts/IR/Instructions.def", r"^TS_INSTRUCTION\(\w+, (.*)\)"),
}
extension = Path("utils/vscode")
for grammar in json.loads((extension / "package.json").read_text())["contributes"]["grammars"]:
    language = grammar["language"]
    rules = json.loads((extension / grammar["path"]).read_text())["patterns"]
    in_vim = quoted_words(f"utils/vim/syntax/{language}.vim", r"^syn keyword \w+ (.*)")
    assert len(WORDS[language]) > 10
    for word in WORDS.pop(language):
        assert word in in_vim, f"Vim lacks {word}"
        assert any(re.fullmatch(rule["match"], word) for rule in rules), f"VS Code lacks {word}"
assert not WORDS
