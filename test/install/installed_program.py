"""An installation that was moved works with an empty environment, on its own libraries and headers."""

import os
import re
from pathlib import Path

from scratch import ScratchCase, cuda, opencl

PREFIX = Path(os.environ["GPUPROOF_PREFIX"]).resolve()
PROGRAM = PREFIX / "bin/gpuproof"
BUNDLE = PREFIX / "lib/gpuproof/lib"


class InstalledProgram(ScratchCase):
    def verify(self, name, text, *options, status=0, program=PROGRAM):
        self.write(name, text)
        return self.run_command(program, "--no-cache", name, *options, status=status)

    def test_gives_verdicts_in_both_languages_through_a_link(self):
        link = self.folder / "link"
        link.symlink_to(PROGRAM)
        for name, kernel in ("fill.cl", opencl), ("fill.cu", cuda):
            with self.subTest(name):
                self.assertIn("proved: kernel 'fill'", self.verify(name, kernel("t"), program=link))
                self.assertIn("[race]", self.verify(name, kernel("t / 2"), status=1, program=link))

    def test_compiles_without_the_precompiled_header(self):
        self.assertIn("proved: kernel 'fill'", self.verify("fill.cu", cuda("t"), "--arch", "sm_70"))

    def test_reads_its_own_copy_of_clangs_headers(self):
        (headers,) = BUNDLE.glob("clang/*/include")
        (headers / "only_here.h").write_text("#define INDEX t\n")
        self.assertIn("proved: kernel 'fill'", self.verify("fill.cu", "#include <only_here.h>\n" + cuda("INDEX")))

    def test_uses_the_systems_cxx_headers(self):
        if not any(Path("/usr/include/c++").glob("*/vector")):
            self.skipTest("the system has no C++ headers")
        host = '#include <cstdio>\n#include <vector>\nint main() { printf("%zu", std::vector<int>(3).size()); }\n'
        self.assertIn("proved: kernel 'fill'", self.verify("fill.cu", host + cuda("t")))

    def test_keeps_a_toolkits_headers_behind_its_own(self):
        for header in "cuda_runtime_api.h", "cuda_fp16.h":
            self.write(f"toolkit/{header}", "#error only NVCC compiles this\n")
        self.write("toolkit/library.h", "#define INDEX t\n")
        source = "#include <cuda_fp16.h>\n#include <library.h>\n" + cuda("INDEX")
        self.assertIn("proved: kernel 'fill'", self.verify("fill.cu", source, "-Itoolkit"))

    def test_takes_only_the_c_library_from_the_system(self):
        self.environment = {"LD_TRACE_LOADED_OBJECTS": "1"}
        loaded = dict(re.findall(r"(lib[^.]+)\S* => (.+) \(0x", self.run_command(PROGRAM)))
        foreign = {name for name, path in loaded.items() if Path(path).resolve().parent != BUNDLE}
        self.assertLessEqual({"libLLVM", "libclang-cpp", "libz3", "libstdc++"}, loaded.keys())
        self.assertLessEqual(foreign, {"libc", "libdl", "libm", "libpthread", "libresolv", "librt", "libutil"})

    def test_searches_no_folder_of_the_build_machine(self):
        self.environment = {"LD_DEBUG": "libs"}
        paths = re.findall(r"search path=(.*)\t\t\(R(?:UN)?PATH", self.run_command(PROGRAM, "--version"))
        self.assertTrue(paths)
        for folder in ":".join(paths).split(":"):
            self.assertTrue(Path(folder).resolve().is_relative_to(BUNDLE), folder)

    def test_records_with_a_layer_that_needs_only_the_c_library(self):
        output = self.run_command(PROGRAM, "record", "-o", "run.launches", "--", "/usr/bin/printenv", "OPENCL_LAYERS")
        layer = Path(output.splitlines()[0])
        self.assertTrue(layer.is_relative_to(PREFIX), layer)
        self.environment = {"LD_PRELOAD": str(layer.name), "LD_LIBRARY_PATH": str(layer.parent), "LD_DEBUG": "libs"}
        trace = self.run_command("/bin/true")
        self.assertNotIn("PATH from file", trace)
        needed = set(re.findall(r"find library=(lib[^.]+)", trace))
        self.assertLessEqual(needed - {"libc", "libdl", "libm", "libpthread", "librt"}, {"libgpuproof-layer"})

    def test_shares_no_name_with_other_programs(self):
        found = {path.relative_to(PREFIX) for path in PREFIX.rglob("*") if not path.is_dir()}
        self.assertEqual([path for path in found if "gpuproof" not in path.parts], [])

    def test_lists_what_it_carries(self):
        index = (PREFIX / "share/doc/gpuproof/licences/README").read_text()
        for package in "llvm", "clang", "z3", "cli11", "cereal", "tomlplusplus":
            self.assertIn(package, index)
        self.assertNotIn("no known package", index)
