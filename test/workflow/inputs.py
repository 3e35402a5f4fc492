"""Any file, and standard input, can be given in either language."""

from scenario import BUG, ERROR, PASSED, RACY, SOUND_OPENCL, Scenario


class Inputs(Scenario):
    def test_the_language_of_a_file(self):
        self.write("k.cpp", RACY)
        self.assertIn("cannot tell the language", self.expect(ERROR, "k.cpp"))
        for flags in ["--", "-x", "cuda"], ["--", "-xcu"], ["-x", "cuda"], ["-x", "cl", "--", "-x", "cuda"]:
            self.expect(BUG, "k.cpp", *flags)
        self.assertIn("'c++' is not one of", self.expect(ERROR, "k.cpp", "--", "-x", "c++"))
        self.write("k.txt", SOUND_OPENCL)
        self.expect(PASSED, "k.txt", "--", "-x", "cl")

    def test_the_extensions_of_opencl(self):
        for name in "k.ocl", "k.clh", "k.OpenCL":
            self.write(name, SOUND_OPENCL)
            self.expect(PASSED, name)
        self.assertEqual(len(self.kernels(PASSED, ".")), 3)

    def test_a_search_takes_the_language_from_the_configuration(self):
        self.write("gpu/k.cpp", RACY)
        self.write("cl/k.kernel", SOUND_OPENCL)
        self.write("cl/notes.txt", "None here.\n")
        sections = [f'[[files]]\npaths = ["{a}"]\nlanguage = "{b}"\n' for a, b in [("gpu", "cuda"), ("cl", "cl")]]
        self.write("gpuproof.toml", "".join(sections))
        self.assertEqual([kernel["file"] for kernel in self.kernels(BUG, ".")], ["cl/k.kernel", "gpu/k.cpp"])

    def test_standard_input(self):
        self.write("size.h", "#define SIZE 64\n")
        output = self.expect(BUG, "-", "--", "-x", "cuda", text='#include "size.h"\n' + RACY.replace("[64]", "[SIZE]"))
        self.assertRegex(output, r"<stdin>:7:\d+: error: .*\n +7 \| +out\[t\]")
        self.expect(PASSED, "-x", "cl", "-", text=SOUND_OPENCL)
        self.assertIn("cannot tell the language", self.expect(ERROR, "-", text=RACY))
        self.assertIn("cannot change standard input", self.expect(ERROR, "--fix", "-x", "cuda", "-", text=RACY))
        self.assertIn("larger than the limit", self.expect(ERROR, "-x", "cl", "-", text=" " * (17 << 20)))

    def test_the_ir_holds_no_control_characters(self):
        self.write("a.cu", '__global__ void k(int n) { assert(n != 3 && "\033[2J"); }\n')
        self.assertNotIn("\033", self.expect(PASSED, "--dump-ir", "a.cu"))

    def test_the_server_survives_a_deeply_nested_message(self):
        body = "[" * 200_000 + "]" * 200_000
        self.assertIn('"error"', self.run_program("lsp", text=f"Content-Length: {len(body)}\r\n\r\n{body}").stdout)
