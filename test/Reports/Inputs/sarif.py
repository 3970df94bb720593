"""Prints the results of a SARIF log as a code-scanning service would find them."""

import json
import sys

log = json.load(sys.stdin)
assert log["version"] == "2.1.0"
(run,) = log["runs"]
assert run["columnKind"] == "utf16CodeUnits"
rules = {rule["id"] for rule in run["tool"]["driver"]["rules"]}
for rule in run["tool"]["driver"]["rules"]:
    assert rule["fullDescription"]["text"] and rule["help"]["text"].endswith(".")
for result in run["results"]:
    assert result["ruleId"] in rules
    place = result["locations"][0]["physicalLocation"]
    where = "{uri}:{startLine}:{startColumn}".format(**place["artifactLocation"], **place["region"])
    if "--ends" in sys.argv:
        where += "-{endLine}:{endColumn}".format(**place["region"])
    print(result["ruleId"], result["level"], where, result["message"]["text"])
    for flow in result.get("codeFlows", []):
        for step in flow["threadFlows"][0]["locations"]:
            line = step["location"]["physicalLocation"]["region"]["startLine"]
            print(f"  {line}: {step['location']['message']['text']}")
