"""Prints how many cells of each colour a plot draws."""

import re
import sys
from xml.etree import ElementTree

paths = ElementTree.parse(sys.argv[1]).findall("{*}g/{*}path")
print(*(sum(map(int, re.findall(r"h(\d+)v", path.get("d")))) for path in paths))
