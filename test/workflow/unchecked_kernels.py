"""A kernel that is launched, named or found, and not checked, does not pass in silence."""

from scenario import BUG, ERROR, HOOK, PASSED, RACY, SOUND_CUDA, SOUND_OPENCL, UNPROVED, Scenario


class UncheckedKernels(Scenario):
    def expect_everywhere(self, status, file, text):
        self.write("ok.cl", SOUND_OPENCL)
        for arguments in ["."], [file], [*HOOK, file]:
            self.assertIn(text, self.expect(status, *arguments))

    def test_a_launch_of_a_kernel_in_a_missing_header(self):
        launches = [
            "k<<<1, 64>>>(p)",
            "lib::k<float, 2><<<1, 64>>>(p)",
            "k << <1, 64 >> > (p)",
            "cudaLaunchKernel((void *)k, 1, 64, (void **)&p)",
        ]
        for launch in launches:
            for beside in "", SOUND_CUDA:
                with self.subTest(launch=launch, beside=beside):
                    self.write("m.cu", f'#include "k.h"\n{beside}void r(float *p) {{ {launch}; }}\n')
                    self.expect_everywhere(ERROR, "m.cu", "kernel 'k' is launched here")
                    self.expect(ERROR, "--fail-on", "bug", *HOOK, "m.cu")

    def test_a_missing_header_of_device_code(self):
        for rest in "", SOUND_CUDA + "void r(float *p) { launch_k(p); }":
            self.write("m.cu", '#include "k.cuh"\n' + rest)
            self.expect_everywhere(ERROR, "m.cu", "the kernels of 'k.cuh'")
        self.write("m.cu", '#include "cuda_kernels.cuh"\nvoid r(float *p) { k<<<1, 64>>>(p); }\n')
        self.expect_everywhere(ERROR, "m.cu", "kernel 'k' is launched here")

    def test_a_missing_header_that_nothing_needs(self):
        self.write("m.cu", '#include "k.cuh"\n' + SOUND_CUDA)
        self.expect_everywhere(PASSED, "m.cu", "'k.cuh' file not found")

    def test_a_header_in_utf16(self):
        for encoding in "utf-16", "utf-16-le":
            self.write("k.h", RACY, encoding)
            self.write("m.cu", '#include "k.h"\nvoid r(float *p) { launch_k(p); }\n')
            self.expect_everywhere(ERROR, "m.cu", "UTF-16")

    def test_a_kernel_under_a_macro_of_a_missing_header(self):
        guarded = [
            "#if ENABLE_FAST\n__global__ void fast(int *o) { o[0] = threadIdx.x; }\n#endif",
            "#ifndef ENABLE_FAST\n#else\ntemplate <int N> __global__ void __launch_bounds__(N) fast() {}\n#endif",
            "#define KERNEL __global__\n#ifdef ENABLE_FAST\nKERNEL void fast() {}\n#endif",
            '#if defined(ENABLE_FAST)\n#include "fast.cuh"\n#endif',
            "void r(float *p) {\n#if ENABLE_FAST\nok<<<1, 64>>>(p);\n#endif\n}",
        ]
        for text in guarded:
            with self.subTest(text):
                self.write("a.cu", f'#include "config.h"\n{SOUND_CUDA}{text}\n')
                self.expect_everywhere(ERROR, "a.cu", "unless the missing 'config.h' defines 'ENABLE_FAST'")

    def test_a_kernel_that_an_undefined_macro_declares(self):
        for name, text in [
            ("a.cu", "DEFINE_KERNEL(fill, float)"),
            ("b.cu", SOUND_CUDA + 'extern "C" GLOBAL void fill(float *o) {}'),
            ("c.cl", "KERNEL void fill(GLOBAL_MEM float *o) {}"),
        ]:
            with self.subTest(text):
                self.setUp()
                self.write(name, text)
                self.expect_everywhere(ERROR, name, "may declare a kernel")

    def test_a_missing_header_in_opencl(self):
        self.write("m.cl", '#include "kernels.h"\n')
        self.expect_everywhere(ERROR, "m.cl", "the kernels of 'kernels.h'")

    def test_a_folder_names_a_link_that_it_does_not_follow(self):
        self.write("src/inner/ok.cl", SOUND_OPENCL)
        self.write("elsewhere/k.cu", RACY)
        (self.folder / "src/out").symlink_to("../elsewhere")
        (self.folder / "src/back").symlink_to("inner")
        output = self.expect(PASSED, "src")
        self.assertIn("leaves out 'src/out/k.cu'", output)
        self.assertNotIn("back", output)

    def test_a_kernel_that_the_build_turns_off_is_named(self):
        self.write("a.cu", f"{SOUND_CUDA}#ifdef FAST\n{RACY}#endif\n#if 0\n__global__ void old() {{}}\n#endif\n")
        self.expect_everywhere(PASSED, "a.cu", "kernel 'k' is not checked, as 'FAST' is not defined")
        self.assertNotIn("old", self.expect(PASSED, "a.cu"))
        self.write_commands("", "-DFAST")
        self.assertNotIn("is not checked", self.expect(BUG, "-p", "."))

    def test_a_launch_whose_instance_is_lost(self):
        template = "template <class T> __global__ void k(T *o) { o[threadIdx.x] = 1; }\n"
        host = "void r(int *p, Tensor t) { k<<<1, 64>>>(p); k<<<1, 64>>>(t.data()); }\n"
        self.write("a.cu", template + host)
        self.expect_everywhere(UNPROVED, "a.cu", "a launch that does not compile")
        self.write("a.cu", "// gpuproof: instantiate k<float>\n// gpuproof: block=64 grid=1\n" + template + host)
        self.expect(PASSED, "a.cu")

    def test_the_instance_of_another_file_does_not_clear_a_lost_one(self):
        self.write("k.cuh", "template <class T> __global__ void k(T *o) { o[threadIdx.x * sizeof(T) / 4] = 1; }\n")
        self.write("a.cu", '#include "k.cuh"\nvoid a(int *p) { k<<<1, 64>>>(p); }\n')
        self.write("b.cu", '#include "k.cuh"\nvoid b(Tensor t) { k<<<1, 64>>>(t.chars()); }\n')
        self.expect_everywhere(UNPROVED, "b.cu", "a launch that does not compile")

    def test_a_launch_of_a_kernel_that_another_file_defines(self):
        self.write("main.cu", "__global__ void ok(float *);\nvoid r(float *p) { ok<<<1, 64>>>(p); }\n")
        self.expect_everywhere(UNPROVED, "main.cu", "defined elsewhere")
        self.write("ok.cu", SOUND_CUDA)
        for arguments in ["."], ["main.cu", "ok.cu"], [*HOOK, "main.cu"], ["--shard", "1/3", "."]:
            self.expect(PASSED, *arguments)
        # That file's own launch does not hide this one.
        self.write("ok.cu", SOUND_CUDA + "void own(float *p) { ok<<<1, 32>>>(p); }\n")
        self.assertIn("main.cu:2", self.expect(PASSED, "."))

    def test_a_chosen_kernel_that_is_nowhere(self):
        self.write("a.cl", SOUND_OPENCL)
        self.write("b.cu", RACY)
        for arguments in [*HOOK, "a.cl"], ["--shard", "1/2", "."]:
            self.assertIn("no kernel named 'typo'", self.expect(ERROR, "--kernel", "typo", *arguments))
            self.expect(PASSED, "--kernel", "k", *arguments)

    def test_shards_of_a_run_with_no_kernel(self):
        for name in "a.cu", "b.cu":
            self.write(name, "int f();\n")
        self.expect(ERROR, "--shard", "1/2", ".")
        self.write("b.cu", SOUND_CUDA)
        self.expect(PASSED, "--shard", "1/2", ".")

    def test_a_folder_names_the_files_with_kernels_that_it_leaves_out(self):
        self.write("ok.cl", SOUND_OPENCL)
        for name in "k.hip", "k.cpp", "k.h":
            self.write(name, RACY)
        self.edit("k.hip", "__global__ void", "void __global__")
        self.write("declares.h", "__global__ void k(float *);\nvoid f(int kernel) {}\n// __global__ void c() {}\n")
        output = self.expect(PASSED, ".")
        for name in "k.hip", "k.cpp", "k.h":
            self.assertIn(f"{name}: warning: the kernels of this file are left out", output)
        self.assertNotIn("declares.h", output)

    def test_a_folder_checks_a_header_that_nothing_includes(self):
        self.write("k.cuh", RACY)
        self.expect_everywhere(BUG, "k.cuh", "k.cuh:6:")

    def test_headers_that_include_only_each_other(self):
        self.write("a.cuh", f'#pragma once\n#ifndef A\n#define A\n#include "b.cuh"\n{RACY}#endif\n')
        self.write("b.cuh", '#ifndef B\n#define B\n#include "a.cuh"\n#endif\n')
        self.expect_everywhere(BUG, "a.cuh", "[race]")

    def test_a_launch_in_a_template_that_has_no_instance(self):
        self.write("a.cu", "template <int> __global__ void k() {}\ntemplate __global__ void k<2>();\n")
        self.edit("a.cu", "k<2>();", "k<2>();\ntemplate <class> void unused() { k<1><<<1, 1>>>(); }")
        self.expect(PASSED, "a.cu")
