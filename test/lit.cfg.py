# flake8: noqa: F821
"""lit runs this with `config` defined."""

import glob
import os
import shutil
import sys

import lit.formats

config.name = "ts"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".test", ".tinyscript", ".tsir", ".c"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(config.build_dir, "test")
config.environment["PATH"] = os.pathsep.join(
    [os.path.join(config.build_dir, "bin"), config.llvm_tools_dir, os.environ["PATH"]]
)
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
search_path = os.environ["PATH"] + os.pathsep + "/usr/sbin"
if all(shutil.which(name, path=search_path) for name in ("mosquitto", "mosquitto_pub")):
    config.available_features.add("mosquitto")
if shutil.which("csmith") and os.path.exists("/usr/include/csmith/safe_math.h"):
    config.available_features.add("csmith")
if glob.glob("/usr/lib/gcc/x86_64-linux-gnu/*/32/libasan.so"):
    config.available_features.add("gcc-m32")
if config.sanitized:
    config.available_features.add("sanitized")
    # LLVM's libraries are not instrumented, so their allocators never undo the poison of ours.
    config.environment["ASAN_OPTIONS"] = "allow_user_poisoning=0"

config.substitutions += [
    # `%exits 2 command` fails unless the command ends with exactly that status.
    ("%exits", os.path.join(config.test_source_root, "Inputs", "exits")),
    ("%cases", os.path.join(config.test_source_root, "Inputs", "cases")),
    ("%python", sys.executable),
    ("%root", os.path.dirname(config.test_source_root)),
    ("%build", config.build_dir),
    ("%cxx", config.cxx_compiler),
]
