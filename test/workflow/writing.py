"""What the program writes is right for every build, stays where it may, and loses nothing."""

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

    def test_a_cache_on_a_full_disk(self):
        self.write("ok.cl", SOUND_OPENCL)
        self.assertIn("proved", self.expect(PASSED, "--cache-dir", "c", "ok.cl", preexec_fn=fill_the_disk))
