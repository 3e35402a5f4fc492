"""A project finds the installed package, and CTest runs its kernels through gpuproof."""

import os
import re

from scratch import ScratchCase, cuda, opencl


class CMakePackage(ScratchCase):
    def setUp(self):
        super().setUp()
        self.environment = os.environ | {"XDG_CACHE_HOME": str(self.folder / "cache")}

    def configure(self, body, *options, languages="NONE", status=0):
        head = f"""cmake_minimum_required(VERSION 3.20)
            project(scratch LANGUAGES {languages})
            enable_testing()
            find_package(gpuproof REQUIRED)\n"""
        self.write("CMakeLists.txt", head + body)
        prefix = "-DCMAKE_PREFIX_PATH=" + os.environ["GPUPROOF_PREFIX"]
        return self.run_command("cmake", "-S", ".", "-B", "build", "-G", "Ninja", prefix, *options, status=status)

    def expect(self, outcomes, *options):
        """Runs CTest, which must give just these tests these outcomes, and returns its output."""
        status = 8 if "Failed" in outcomes.values() else 0
        output = self.run_command("ctest", "--test-dir", "build", "--output-on-failure", *options, status=status)
        self.assertEqual(dict(re.findall(r"Test +#\d+: (.*) \.+[ *]+(\w+)", output)), outcomes, output)
        return output

    def test_sources_get_the_targets_flags(self):
        # The kernel is free of races only if every flag arrives.
        self.write("good one.cu", '#include "own.h"\n#include "used.h"\n' + cuda("t * OWN * USED * LANGUAGE + TWO"))
        self.write("own headers/own.h", "static_assert(sizeof TEXT == 6);\n#ifdef ABSENT\n#error\n#endif\n")
        self.write("used/used.h", "#define TWO 2\n")
        self.write("kernels/racy.cl", opencl("t / 2"))
        self.write("host.cu", "int main() {}\n")
        self.write("main.cpp", "int main() {}\n")
        self.configure(
            """
            add_library(used INTERFACE)
            target_include_directories(used INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/used>)
            target_compile_definitions(used INTERFACE USED=1)
            add_executable(app main.cpp host.cu "good one.cu" $<0:absent.cu>)
            gpuproof_add_tests(app LABELS kernels slow)
            target_sources(app PRIVATE $<1:kernels/racy.cl>)
            target_link_libraries(app PRIVATE used)
            target_include_directories(app PRIVATE "own headers")
            target_compile_definitions(app PRIVATE
              $<$<CONFIG:Debug>:OWN=1> $<$<CONFIG:Release>:ABSENT>
              $<$<COMPILE_LANGUAGE:CXX>:LANGUAGE=1> [[TEXT="a $b."]])
            """,
            "-DCMAKE_BUILD_TYPE=Debug",
            languages="CXX",
        )
        outcomes = {
            "gpuproof/app/host.cu": "Passed",
            "gpuproof/app/good one.cu": "Passed",
            "gpuproof/app/kernels/racy.cl": "Failed",
        }
        self.assertIn("[race]", self.expect(outcomes, "-L", "gpuproof", "-L", "slow"))
        self.assertIn("proved: kernel 'fill'", self.expect({"gpuproof/app/good one.cu": "Passed"}, "-V", "-R", "good"))

    def test_options_and_prefixes(self):
        self.write("kernels/fill.cl", opencl("t % 64"))
        self.write("kernels/CMakeLists.txt", "add_custom_target(kernels SOURCES fill.cl)")
        self.configure("""
            add_subdirectory(kernels)
            gpuproof_add_tests(kernels PREFIX small/ OPTIONS --block 32 -- -cl-std=CL2.0)
            gpuproof_add_tests(kernels PREFIX large/ OPTIONS --block 128)
            """)
        self.expect({"small/fill.cl": "Passed", "large/fill.cl": "Failed"})

    def test_each_architecture_is_verified(self):
        self.write("fill.cu", cuda("t / (__CUDA_ARCH__ == 750 ? 2 : 1)"))
        self.configure("""
            add_custom_target(old SOURCES fill.cu)
            add_custom_target(new SOURCES fill.cu)
            add_custom_target(here SOURCES fill.cu)
            set_target_properties(old PROPERTIES CUDA_ARCHITECTURES "75-real;90")
            set_target_properties(new PROPERTIES CUDA_ARCHITECTURES "80;90a-virtual")
            set_target_properties(here PROPERTIES CUDA_ARCHITECTURES native)
            gpuproof_add_tests(old PREFIX old/)
            gpuproof_add_tests(new PREFIX new/)
            gpuproof_add_tests(here PREFIX here/)
            """)
        self.expect({"old/fill.cu": "Failed", "new/fill.cu": "Passed", "here/fill.cu": "Passed"})

    def test_each_configuration_has_its_own_flags(self):
        self.write("fill.cl", opencl("t / SHARERS"))
        self.configure(
            """
            add_library(kernels INTERFACE)
            target_sources(kernels INTERFACE fill.cl)
            target_compile_definitions(kernels INTERFACE SHARERS=$<IF:$<CONFIG:Debug>,1,2>)
            gpuproof_add_tests(kernels)
            """,
            "-GNinja Multi-Config",
        )
        self.expect({"gpuproof/kernels/fill.cl": "Passed"}, "-C", "Debug")
        self.assertIn("[race]", self.expect({"gpuproof/kernels/fill.cl": "Failed"}, "-C", "Release"))
        self.expect({"gpuproof/kernels/(choose a configuration with -C)": "Failed"})

    def test_a_target_with_no_kernel_source_fails(self):
        self.configure("add_custom_target(nothing)\ngpuproof_add_tests(nothing)")
        self.expect({"gpuproof/nothing/(no .cu or .cl source)": "Failed"})

    def test_misuse_is_named(self):
        self.assertIn("'absent' is not a target", self.configure("gpuproof_add_tests(absent)", status=1))
        misspelt = "add_custom_target(kernels)\ngpuproof_add_tests(kernels LABEL slow)"
        self.assertIn("unknown arguments: LABEL slow", self.configure(misspelt, status=1))
