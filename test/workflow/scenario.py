"""A test case that runs the program in a folder of its own, as a hook or a CI job would."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

PROGRAM = os.environ["GPUPROOF"]
HOOK = ("--allow-empty", "--force-exclude")
PASSED, BUG, ERROR, UNPROVED = range(4)

RACY = """// gpuproof: block=64 grid=1
__global__ void k(float *out) {
  __shared__ float tile[64];
  int t = threadIdx.x;
  tile[t] = t;
  out[t] = tile[(t + 1) % 64];
}
"""
SOUND_OPENCL = "__kernel void ok(__global float *o) { o[get_global_id(0)] = 1; }\n"
SOUND_CUDA = "__global__ void ok(float *o) { o[blockIdx.x * blockDim.x + threadIdx.x] = 1; }\n"


class Scenario(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, text, encoding="utf-8"):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding=encoding)

    def read(self, name):
        return (self.folder / name).read_text()

    def edit(self, name, old, new):
        self.assertIn(old, self.read(name))
        self.write(name, self.read(name).replace(old, new))

    def write_commands(self, *flags, encoding="utf-8"):
        entries = [{"directory": str(self.folder), "file": "a.cu", "command": f"nvcc {f} -c a.cu"} for f in flags]
        self.write("compile_commands.json", json.dumps(entries), encoding)

    def run_program(self, *arguments, text="", **options):
        return subprocess.run(
            [PROGRAM, *arguments],
            cwd=self.folder,
            env={**os.environ, "XDG_CACHE_HOME": str(self.folder / ".cache")},
            input=text,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
            **options,
        )

    def expect(self, status, *arguments, **options):
        """Returns standard output and standard error together."""
        run = self.run_program(*arguments, **options)
        self.assertEqual(run.returncode, status, f"{arguments}\n{run.stdout}")
        return run.stdout

    def kernels(self, status, *arguments):
        return json.loads(self.expect(status, "--format", "json", *arguments))["kernels"]
