"""A lit suite for scripts of your own. The tools of ts must be on the PATH."""

import os
import tempfile
from typing import Any

import lit.formats  # type: ignore[import]

config: Any = globals()["config"]  # lit defines it.
config.name = "scripts"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".tinyscript", ".tsir"]
config.test_source_root = os.path.dirname(__file__)
# An installed copy of this folder is read-only.
config.test_exec_root = os.path.join(tempfile.gettempdir(), f"ts-suite-{os.getuid()}")
# Debian keeps FileCheck and `not` here.
config.environment["PATH"] = os.pathsep.join([os.environ["PATH"], "/usr/lib/llvm-19/bin"])
