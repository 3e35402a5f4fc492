"""What the program writes is right for every build, stays where it may, and loses nothing."""

import os
import resource
import signal

from scenario import BUG, ERROR, PASSED, RACY, SOUND_OPENCL, Scenario

HALVED = """// gpuproof: block=64 grid=1
__global__ void k(float *o) { __shared__ float s[64]; int t = threadIdx.x;
#ifdef HALF
  if (t >= 32) return;
#endif
  s[t] = t;
#ifndef HALF
  o[t] = s[63 - t];
#endif
}
"""


def fill_the_disk():
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))


class Writing(Scenario):
    def test_a_fix_holds_under_every_compile_command(self):
        self.write("a.cu", HALVED)
        self.write_commands("-DHALF", "")
        self.run_program("-p", ".", "--fix")
        self.assertNotIn("[divergence]", self.run_program("-p", ".", "--strict").stdout)

    def test_a_fix_keeps_out_of_excluded_files(self):
        self.write("third_party/k.cuh", RACY)
        self.write("m.cu", '#include "third_party/k.cuh"\n')
        self.write("gpuproof.toml", 'exclude = ["third_party/"]\n')
        self.expect(BUG, "--fix", ".")
        self.assertEqual(self.read("third_party/k.cuh"), RACY)

    def test_a_fix_on_a_full_disk(self):
        self.write("a%b/k.cu", RACY)
        self.expect(ERROR, "--no-cache", "--fix", "a%b/k.cu", preexec_fn=fill_the_disk)
        self.assertEqual(self.read("a%b/k.cu"), RACY)
        self.expect(PASSED, "--fix", "a%b/k.cu")

    def test_standard_input_is_never_written(self):
        self.write("-", RACY)
        self.assertIn("standard input", self.expect(ERROR, "--fix", "-x", "cuda", "-", text=RACY))
        self.assertEqual([path.read_text() for path in self.folder.iterdir()], [RACY])

    def test_an_output_that_fails(self):
        def close_the_pipe():
            reader, writer = os.pipe()
            os.close(reader)
            os.dup2(writer, 1)

        self.write("ok.cl", SOUND_OPENCL)
        for spoil in (close_the_pipe, lambda: os.close(1), lambda: os.dup2(os.open("/dev/full", os.O_WRONLY), 1)):
            self.assertIn("cannot write the report", self.expect(ERROR, "ok.cl", preexec_fn=spoil))

    def test_a_baseline_with_a_percent_sign_in_its_path(self):
        self.write("a%b/k.cu", RACY)
        self.expect(PASSED, "--write-baseline", "a%b/100%.json", "a%b")
        self.expect(PASSED, "--baseline", "a%b/100%.json", "a%b")

    def test_the_ir_is_made_in_a_worker(self):
        self.write("a.cu", "#pragma clang __debug crash\n" + RACY)
        self.assertIn("internal error", self.expect(ERROR, "--dump-ir", "a.cu"))

    def test_a_cache_on_a_full_disk(self):
        self.write("ok.cl", SOUND_OPENCL)
        self.assertIn("proved", self.expect(PASSED, "--cache-dir", "c", "ok.cl", preexec_fn=fill_the_disk))
