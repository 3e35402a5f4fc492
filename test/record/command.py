"""A program runs under `gpuproof record` as it does alone. None of these needs OpenCL."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

from recorded import PROGRAM, Recorded

WAITING = """
import signal, sys
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
print(flush=True)
sys.exit(signal.sigwait([signal.SIGUSR1]))
"""


class Command(Recorded):
    def test_streams_arguments_and_status(self):
        process = self.start(["sh", "-c", 'cat; echo "$@"; echo oh >&2; exit 42', "sh", "--help", "--", "-o"])
        self.assertEqual(self.finish(process, 42, "input\n"), "input\n--help -- -o\n")
        self.assertTrue(self.errors.startswith("oh\ngpuproof: warning: nothing was recorded: no process loaded"))
        self.assertEqual(json.loads(self.file.read_text())["programs"], [])

    def test_what_the_program_inherits(self):
        def unusual():
            for number in signal.SIGCHLD, signal.SIGPIPE, signal.SIGHUP:
                signal.signal(number, signal.SIG_IGN)
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR2])
            os.close(0)

        for command in ["grep", "^Sig[BI]", "/proc/self/status"], ["ls", "/proc/self/fd"]:
            for prepare in None, unusual:
                plain = self.finish(self.start(command, None, preexec_fn=prepare))
                self.assertEqual(self.finish(self.start(command, preexec_fn=prepare)), plain)

    def test_signals_reach_the_program(self):
        for number, status in (signal.SIGUSR1, signal.SIGUSR1), (signal.SIGTERM, -signal.SIGTERM):
            self.file.unlink(missing_ok=True)
            process = self.start([sys.executable, "-c", WAITING])
            process.stdout.readline()
            process.send_signal(number)
            self.finish(process, status)
            self.assertTrue(self.file.exists())

    def test_the_program_does_not_outlive_a_kill(self):
        process = self.start([sys.executable, "-c", WAITING])
        process.stdout.readline()
        process.kill()
        self.assertEqual(process.stdout.read(), "")

    def test_caches_are_turned_off_unless_the_user_has_chosen(self):
        self.environment["OPENCV_OPENCL_CACHE_ENABLE"] = "on"
        command = ["printenv", "PYOPENCL_NO_CACHE", "OPENCV_OPENCL_CACHE_ENABLE"]
        self.assertEqual(self.finish(self.start(command)).split(), ["1", "on"])

    def test_an_old_recording_outlasts_a_failure(self):
        self.file.write_text("old")
        self.write("text", "")
        for command, status, message in [
            ("true", 0, "'run.launches' is left as it was"),
            ("./absent", 127, "cannot run './absent': No such file"),
            ("./text", 126, "cannot run './text': Permission denied"),
        ]:
            self.finish(self.start([command]), status)
            self.assertIn(message, self.errors)
            self.assertEqual(self.file.read_text(), "old")
        self.assertEqual({path.name for path in self.folder.iterdir()}, {"run.launches", "text"})

    def test_nothing_runs_if_nothing_can_be_written(self):
        self.assertEqual(self.finish(self.start(["echo", "ran"], "-o", "absent/run.launches"), 2), "")
        self.assertIn("cannot write 'absent/run.launches'", self.errors)
        self.environment["TMPDIR"] = str(self.folder / "absent")
        self.assertEqual(self.finish(self.start(["echo", "ran"]), 2), "")
        self.assertIn("cannot make a temporary folder", self.errors)

    def test_a_file_that_cannot_be_written_after_the_run(self):
        for script, status in ("rmdir out", 2), ("rmdir out; exit 5", 5):
            (self.folder / "out").mkdir()
            self.finish(self.start(["sh", "-c", script], "-o", "out/run.launches"), status)
            self.assertIn("cannot write", self.errors)

    def test_usage(self):
        for arguments in [], ["-o", "f"], ["--", "true"], ["-o", "f", "true"], ["-o", "f", "--fix", "--", "true"]:
            self.finish(self.start([PROGRAM, "record", *arguments], None), 2)
            self.assertIn("-o FILE -- PROGRAM...", self.errors)
        self.assertIn("--refuse-binaries", self.finish(self.start([PROGRAM, "record", "--help"], None)))

    def test_the_layer_exports_only_its_entry_points(self):
        layer = Path(PROGRAM).with_name("libgpuproof-layer.so")
        symbols = subprocess.check_output(["nm", "--dynamic", "--defined-only", "-j", layer], text=True).split()
        self.assertEqual(symbols, ["clGetLayerInfo", "clInitLayer", "clInitLayerWithProperties"])
