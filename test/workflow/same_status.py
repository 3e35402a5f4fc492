"""The hook, a folder and the shards together give one exit status."""

from scenario import BUG, ERROR, HOOK, PASSED, SOUND_CUDA, UNPROVED, Scenario

ONE_BLOCK = "__global__ void k(float *o) { o[threadIdx.x] = threadIdx.x + blockIdx.x; }\n"
TEMPLATE = "template <int N> __global__ void k(float *o) { o[blockIdx.x * blockDim.x + threadIdx.x] = N; }\n"


def launcher(header, launch):
    return f'#include "{header}"\nvoid run(float *p) {{ {launch}(p); }}\n'


class SameStatus(Scenario):
    def expect_alike(self, status, changed, *options):
        """`changed` are files of which each, and all together, must give the hook that status."""
        self.expect(status, *options, ".")
        for files in [changed, *([file] for file in changed)]:
            self.expect(status, *options, *HOOK, *files)
        for count in 2, 3, 5:
            shards = [self.run_program(*options, "--shard", f"{n + 1}/{count}", ".") for n in range(count)]
            statuses = {shard.returncode for shard in shards}
            worst = next(each for each in (ERROR, BUG, UNPROVED, PASSED) if each in statuses)
            self.assertEqual(worst, status, [shard.stdout for shard in shards])

    def test_a_header_gets_the_launches_of_its_includers(self):
        for header in "k.cuh", "k.h", "k.cu":
            with self.subTest(header):
                self.setUp()
                self.write(f"include/{header}", ONE_BLOCK)
                self.write("src/idle.cu", f'#include "{header}"\n')
                self.write("src/m.cu", launcher(header, "k<<<1, 64>>>"))
                self.expect_alike(PASSED, [f"include/{header}", "src/m.cu", "src/idle.cu"], "-Iinclude")
                self.write("src/m.cu", launcher(header, "k<<<2, 64>>>"))
                self.expect_alike(BUG, [f"include/{header}", "src/m.cu"], "-Iinclude")

    def test_a_kernel_that_no_includer_launches(self):
        self.write("k.cuh", ONE_BLOCK)
        self.write("a.cu", '#include "k.cuh"\n')
        self.expect_alike(BUG, ["k.cuh", "a.cu"])

    def test_a_template_with_an_instance_in_another_file(self):
        self.write("k.cuh", TEMPLATE)
        self.write("a.cu", launcher("k.cuh", "k<1><<<2, 64>>>"))
        self.write("b.cu", '#include "k.cuh"\n')
        self.expect_alike(PASSED, ["k.cuh", "a.cu", "b.cu"])
        self.write("a.cu", SOUND_CUDA)
        self.expect_alike(UNPROVED, ["k.cuh", "b.cu"])

    def test_a_file_that_compiles_only_inside_another(self):
        for part in "part.cu", "part.cuh":
            self.setUp()
            self.write(part, "__global__ void k(Real *o) { o[threadIdx.x] = 1; }\n")
            self.write("main.cu", "typedef float Real;\n" + launcher(part, "k<<<1, 64>>>"))
            self.expect_alike(PASSED, [part, "main.cu"])

    def test_a_change_to_a_header_with_no_kernel(self):
        self.write("step.h", "#define STEP 0\n")
        self.write("deep.cuh", '#include "step.h"\n')
        self.write("a.cu", '#include "deep.cuh"\n__global__ void k(int *o) { o[threadIdx.x * STEP] = threadIdx.x; }\n')
        self.expect_alike(BUG, ["step.h", "deep.cuh"])
        self.write("gpuproof.toml", 'exclude = ["a.cu"]\n')
        self.expect(PASSED, *HOOK, "step.h")

    def test_a_folder_of_headers_gets_the_launches_of_the_project(self):
        self.write("gpuproof.toml", 'include = ["kernels"]\n')
        self.write("kernels/k.cuh", ONE_BLOCK)
        racy = "__global__ void other(int *o) { o[0] = threadIdx.x; }\n"
        for status, blocks in (PASSED, 1), (BUG, 2):
            self.write("src/m.cu", racy + launcher("k.cuh", f"k<<<{blocks}, 64>>>"))
            for given in "kernels", "kernels/k.cuh":
                (kernel,) = self.kernels(status, given)
                self.assertEqual((kernel["name"], kernel["launchedAt"][0]["file"]), ("k", "src/m.cu"))
