"""A test case that records commands in a folder of its own, or a function as a program on PoCL."""

import inspect
import json
import os
import subprocess
import sys
import tempfile
import textwrap
import unittest
from pathlib import Path

PROGRAM = os.environ["GPUPROOF"]
POCL = Path("/etc/OpenCL/vendors/pocl.icd")


class Recorded(unittest.TestCase):
    def setUp(self):
        scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.folder, self.temporary = scratch / "work", scratch / "temporary"
        self.folder.mkdir()
        self.temporary.mkdir()
        self.file = self.folder / "run.launches"
        self.environment = {**os.environ, "TMPDIR": str(self.temporary), "XDG_CACHE_HOME": str(scratch / "cache")}

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def start(self, command, *options, **settings):
        """Runs it as it is if the options are None."""
        if options != (None,):
            command = [PROGRAM, "record", "-o", self.file.name, *options, "--", *command]
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        settings = {"cwd": self.folder, "env": self.environment, "text": True, **streams, **settings}
        return self.enterContext(subprocess.Popen(command, **settings))

    def finish(self, process, status=0, text=""):
        self.out, self.errors = process.communicate(text)
        self.assertEqual(process.returncode, status, self.errors)
        self.assertEqual(list(self.temporary.glob("gpuproof*")), [])
        return self.out


@unittest.skipUnless(POCL.exists(), "PoCL is not installed")
class OnPocl(Recorded):
    def setUp(self):
        super().setUp()
        self.environment |= {
            "OCL_ICD_VENDORS": str(POCL),
            "POCL_WORK_GROUP_SPECIALIZATION": "0",
            "PYTHONPATH": str(Path(__file__).parent),
        }

    def command(self, function):
        """The function is given a `Host`, and may use what its module imports."""
        module = function.__module__
        text = f"from {module} import *\nimport opencl\n{textwrap.dedent(inspect.getsource(function))}"
        return [sys.executable, "-B", "-c", f"{text}\n{function.__name__}(opencl.Host())"]

    def record(self, function, *options, status=0, warning=None):
        self.file.unlink(missing_ok=True)
        self.finish(self.start(self.command(function), *options), status)
        if warning:
            self.assertIn(warning, self.errors)
        else:
            self.assertEqual(self.errors, "")
        self.recording = json.loads(self.file.read_text())

    def kernels(self, name):
        return [k for program in self.recording["programs"] for k in program["kernels"] if k["name"] == name]

    def launches(self, name):
        (kernel,) = self.kernels(name)
        self.assertNotIn("folded", kernel)
        return kernel["launches"]

    def arguments(self, name):
        return [launch["arguments"] for launch in self.launches(name)]

    def units(self):
        return [unit for program in self.recording["programs"] for unit in program["units"]]


def region(kind, allocation, size, offset=0, **others):
    return {"kind": kind, "allocation": allocation, "size": size, **({"offset": offset} if offset else {}), **others}


def buffer(*place, **others):
    return region("buffer", *place, **others)


def pointer(*place, **others):
    return region("pointer", *place, **others)


def value(size, integer):
    return {"kind": "value", "size": size, "integer": integer}
