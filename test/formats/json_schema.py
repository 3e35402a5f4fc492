"""Real JSON reports conform to docs/report.schema.json, and reports that are slightly wrong do not."""

import copy
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from jsonschema import Draft202012Validator

ROOT = Path(__file__).resolve().parents[2]
SCHEMA = json.loads((ROOT / "docs/report.schema.json").read_text())
VALIDATOR = Draft202012Validator(SCHEMA)

# What the examples lack: the other kinds, and arguments of every type.
ODDITIES = """
void opaque(global int *p);
kernel void unmodelled(global int *p) { opaque(p); }

kernel void impossible(global int *p) {
  // gpuproof: assume get_local_id(0) > 5000
  p[get_global_id(0)] = 0;
}

// gpuproof: block=4 grid=1
kernel void diverges(void) { if (get_local_id(0) == 1) barrier(CLK_LOCAL_MEM_FENCE); }

// gpuproof: block=4 grid=1
kernel void unwaited(global int *p) { local int tile[4]; async_work_group_copy(tile, p, 4, 0); }

// gpuproof: block=1 grid=1
kernel void unset(global int *p) { int x; *p = x; }

// gpuproof: block=1 grid=1
kernel void misaligned(global int *p) { *(global int4 *)(p + 1) = 0; }

// gpuproof: block=1 grid=3
kernel void overflows(global char *p) { p[(int)get_global_id(0) * 0x40000000] = 0; }

kernel void arguments(global int *p, float x, ulong n) {
  if (p == 0 && isinf(x) && n == ULONG_MAX) __assert(get_global_id(0) != 1);
}

kernel void scatter(global int *out, global const int *index) {
  out[index[get_global_id(0)]] = get_global_id(0);
}

// gpuproof: block=4
kernel void same_value(global int *p) { *p = 1; }

kernel void needs_small_blocks(void) { local int tile[64]; tile[get_local_id(0)] = 0; }
"""


def report_on(*arguments):
    command = [os.environ["GPUPROOF"], "--no-cache", "--format", "json", *arguments]
    return json.loads(subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=False).stdout)


class Schema(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        (cls.folder / "oddities.cl").write_text(ODDITIES)
        (cls.folder / "broken.cl").write_text("int twice;\nkernel void twice(void) {}\n")
        (cls.folder / "host.cu").write_text("int main() { return nonsense; }\n__global__ void f() {}\n")
        (cls.folder / "refused.cu").write_text("__global__ void f() {}\nvoid run() { f<<<1, 2048>>>(); }\n")
        (cls.folder / os.fsdecode(b"caf\xe9.cl")).write_bytes(b"#error \xff\x1b\n")
        cls.report = report_on("examples", cls.folder, "missing.cl")

    def test_the_schema_is_one(self):
        Draft202012Validator.check_schema(SCHEMA)

    def test_every_verdict_kind_and_severity(self):
        VALIDATOR.validate(self.report)
        kernels = self.report["kernels"]
        findings = [finding for kernel in kernels for finding in kernel["findings"]]
        kinds = {*SCHEMA["$defs"]["check"]["enum"], "unsupported", "limit"}
        self.assertEqual({kernel["verdict"] for kernel in kernels}, {"proved", "bug", "conditional", "unknown"})
        self.assertEqual({finding["kind"] for finding in findings}, kinds)
        self.assertEqual({finding["severity"] for finding in findings}, {"error", "warning", "note"})
        self.assertTrue(any("allowedBecause" in finding for finding in findings))
        self.assertTrue(any(error["related"] for error in self.report["errors"]))
        self.assertTrue(self.report["warnings"])

    def test_bad_usage(self):
        for arguments in [], ["--no-such-option"], ["--block", "x", "examples/smooth.cl"]:
            with self.subTest(arguments):
                report = report_on(*arguments)
                VALIDATOR.validate(report)
                self.assertEqual(len(report["errors"]), 1)

    def test_fixes_and_baselines(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        source = shutil.copy(ROOT / "examples/smooth.cl", folder)
        baseline = folder / "baseline.json"

        missing = report_on("--baseline", baseline, source)
        recorded = report_on("--write-baseline", baseline, "--show-fixes", source)
        fixed = report_on("--baseline", baseline, "--fix", source)
        for report in missing, recorded, fixed:
            VALIDATOR.validate(report)
        self.assertEqual(missing["errors"][0]["file"], str(baseline))
        self.assertTrue(recorded["kernels"][0]["known"])
        self.assertEqual(recorded["kernels"][0]["fixes"][0]["cures"], [0])
        self.assertEqual(len(fixed["applied"]), 1)
        self.assertEqual([entry["kind"] for entry in fixed["baseline"]["obsolete"]], ["race"])

    def test_wrong_reports_are_refused(self):
        bug = next(kernel for kernel in self.report["kernels"] if kernel["verdict"] == "bug")
        mistakes = {
            "another field": lambda kernel: kernel.update(extra=1),
            "a missing field": lambda kernel: kernel.pop("assumptions"),
            "a proof with a fault": lambda kernel: kernel.update(verdict="proved"),
            "a bug with no fault": lambda kernel: kernel.update(findings=[]),
            "a bug with conditions": lambda kernel: kernel.update(conditions=["block=4"]),
            "line 0": lambda kernel: kernel["findings"][0].update(line=0),
            "another kind": lambda kernel: kernel["findings"][0].update(kind="deadlock"),
            "a fault with no witness": lambda kernel: kernel["findings"][0].pop("witness"),
            "an empty block": lambda kernel: kernel["findings"][0]["witness"].update(block=[0, 1, 1]),
        }
        for name, spoil in mistakes.items():
            with self.subTest(name):
                kernel = copy.deepcopy(bug)
                spoil(kernel)
                self.assertFalse(VALIDATOR.is_valid({**self.report, "kernels": [kernel]}))
