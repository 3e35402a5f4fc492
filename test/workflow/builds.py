"""What is verified is what the build compiles."""

from scenario import BUG, PASSED, RACY, SOUND_CUDA, Scenario

TARGETS = " ".join(f"-gencode arch=compute_{n},code=sm_{n}" for n in (70, 80, 90))


class Builds(Scenario):
    def test_each_target_whose_code_differs(self):
        self.write("a.cu", RACY.replace("= t;", "= t;\n#if __CUDA_ARCH__ >= 800\n__syncthreads();\n#endif"))
        self.write_commands(TARGETS)
        verdicts = [(kernel["verdict"], kernel["targets"]) for kernel in self.kernels(BUG, "-p", ".")]
        self.assertEqual(verdicts, [("bug", ["sm_70"]), ("proved", ["sm_80", "sm_90"])])
        self.assertRegex(self.expect(BUG, "-p", "."), r"(?s)has 1 fault\n +for: sm_70\n.* on sm_80 and sm_90\n")

    def test_targets_with_one_verdict(self):
        self.write("a.cu", SOUND_CUDA)
        self.write_commands(TARGETS)
        (kernel,) = self.kernels(PASSED, "-p", ".")
        self.assertEqual(kernel["targets"], ["sm_70", "sm_80", "sm_90"])

    def test_a_byte_order_mark(self):
        self.write("a.cu", RACY)
        self.write_commands("", encoding="utf-8-sig")
        self.expect(BUG, "-p", ".")

    def test_the_options_of_the_host_compiler_come_first(self):
        self.write(
            "a.cu",
            "__global__ void k(float *o) { __shared__ float s[TILE]; s[threadIdx.x] = 1; }\n"
            "void r(float *p) { k<<<1, 64>>>(p); }\n",
        )
        self.write_commands("-DTILE=32 -Xcompiler -DTILE=64")
        self.expect(BUG, "-p", ".")
