"""A kernel is recorded with all that it was built from, or with why that is not known."""

import ctypes
import json
import os
import shutil
from ctypes import c_char_p, c_void_p
from pathlib import Path

from opencl import SOURCE, array, handles, sizes
from recorded import OnPocl

ANSWER = "kernel void answer(global int *a) { a[0] = ANSWER; }"


def answer(cl, program):
    memory = cl.buffer(4)
    kernel = cl.kernel("answer", memory, program=program)
    cl.launch(kernel)
    print(cl.first_word(memory))
    return kernel


def headers(unit):
    return {header["path"]: "\n".join(header["lines"]) for header in unit.get("headers", [])}


class Sources(OnPocl):
    def test_pieces_with_and_without_lengths(self):
        def host(cl):
            pieces = array(c_char_p, [b"// caf\xe9\n", b"kernel void k() {junk", b"}\0"])
            program = cl.build(cl.CreateProgramWithSource(cl.context, 3, pieces, sizes([0, 17, 2]), None), "-w")
            kernels = handles(0)
            cl.check(cl.CreateKernelsInProgram(program, 1, kernels, None))
            cl.ReleaseProgram(program)
            cl.launch(kernels[0])

        self.record(host)
        self.assertEqual(self.units()[0]["lines"], [{"bytes": b"// caf\xe9".hex()}, "kernel void k() {}"])
        self.assertEqual(len(self.launches("k")), 1)

    def test_rebuilding(self):
        def host(cl):
            program = cl.source(ANSWER)
            cl.ReleaseKernel(answer(cl, cl.build(program, "-D ANSWER=1")))
            answer(cl, cl.build(program, '-DANSWER="1 + 1"'))
            # It has a kernel, so this is refused.
            assert cl.status(cl.BuildProgram(program, 0, None, b"-DANSWER=3", None, None)) != 0
            answer(cl, program)

        self.record(host)
        self.assertEqual(self.out.split(), ["1", "2", "2"])
        built = [
            (p["units"][0]["options"], p["kernels"][0]["launches"][0]["count"]) for p in self.recording["programs"]
        ]
        self.assertEqual(built, [(["-DANSWER=1"], 1), (["-DANSWER=1 + 1"], 2)])

    def test_headers_are_found_again_on_another_machine(self):
        def host(cl):
            outside = Path("../outside").resolve()
            options = f"-I ../near -I{Path.cwd()}/inner -I {outside}/library/cl -I {outside}/unused -DFOLDER=deep"
            answer(cl, cl.build(cl.source(Path("main.cl").read_text()), options))

        def replay(cl):
            (unit,) = json.loads(Path("run.launches").read_text())["programs"][0]["units"]
            answer(cl, cl.build(cl.source("\n".join(unit["lines"])), " ".join(unit["options"])))

        self.write(
            "main.cl",
            '#include "here.h"\n  # /* a\n */ include \\\n <near.h>\n#include <library.h>\n// #include "unused.h"\n'
            "#define QUOTE(x) #x\n#define TEXT(x) QUOTE(x)\n#include TEXT(FOLDER/made.h)\n#include LATE\n"
            '#if __has_include("flag.h")\n#define ANSWER A + B + C + D + E + F\n#endif\n' + ANSWER,
        )
        files = {
            "here.h": '#define A 1\n#define LATE "late.h"\n',
            "inner/here.h": "#error hidden by the working folder\n",
            "inner/late.h": "#define B 2\n#include_next <late.h>\n",
            "inner/deep/made.h": '#include "sibling.h"\n',
            "inner/deep/sibling.h": '#pragma once\n#include "made.h"\n#define C 4\n',
            "../near/near.h": "#define D 8\n",
            "../outside/library/cl/library.h": '#include "../common.h"\n',
            "../outside/library/cl/late.h": "#define E 16\n",
            "../outside/library/common.h": "#define F 32\n",
            "unused.h": "",
            "flag.h": "",
        }
        for name, text in files.items():
            self.write(name, text)
        self.record(host)
        self.assertEqual(self.out, "63\n")
        self.assertNotIn(str(self.folder.parent), self.file.read_text())
        kept = headers(self.units()[0])
        self.assertEqual(len(kept), len(files) - 2, kept)
        for folder in "inner", "../near", "../outside":
            shutil.rmtree(self.folder / folder)
        for name in "here.h", "flag.h":
            (self.folder / name).unlink()
        for name, text in kept.items():
            self.write(name, text)
        self.assertEqual(self.finish(self.start(self.command(replay), None)), "63\n")

    def test_a_header_is_kept_as_it_was_compiled(self):
        def host(cl):
            Path("a.h").write_text("#define ANSWER 5")
            program = cl.build(cl.source('#include "a.h"\n' + ANSWER))
            Path("a.h").unlink()
            answer(cl, program)

        self.record(host)
        self.assertEqual(headers(self.units()[0]), {"a.h": "#define ANSWER 5"})

    def test_the_macros_of_the_devices_compiler(self):
        def host(cl):
            tests = "#define BITS POCL_DEVICE_ADDRESS_BITS\n#if BITS && !defined(__AMD__) && !OWN && defined(M_PI_F)\n"
            source = tests + "#define ANSWER __FAST_RELAXED_MATH__ + __LINE__\n#endif\n" + ANSWER
            answer(cl, cl.build(cl.source(source), "-cl-std=CL1.2 -cl-fast-relaxed-math"))

        self.record(host)
        (unit,) = self.units()
        defined = {"POCL_DEVICE_ADDRESS_BITS": "64", "__FAST_RELAXED_MATH__": "1", "__OPENCL_C_VERSION__": "120"}
        self.assertEqual((unit["predefined"], unit["undefined"]), (defined, ["__AMD__"]))

    def test_compiling_and_linking(self):
        def host(cl):
            main = cl.source('#include "lib/f.h"\n#define ANSWER f()\n' + ANSWER)
            function = cl.source("int f(void) { return N; }")
            embedded, names = handles(cl.source("int f(void);")), array(c_char_p, [b"lib/f.h"])
            cl.check(cl.CompileProgram(main, 0, None, None, 1, embedded, names, None, None))
            cl.check(cl.CompileProgram(function, 0, None, b"-DN=6", 0, None, None, None, None))
            library = cl.LinkProgram(cl.context, 0, None, b"-create-library", 1, handles(function), None, None, None)
            linked = []
            notify = ctypes.CFUNCTYPE(None, c_void_p, c_void_p)(lambda program, data: linked.append((program, data)))
            program = cl.LinkProgram(cl.context, 0, None, None, 2, handles(main, library), notify, 5, None)
            assert linked == [(program, 5)]
            answer(cl, program)

        self.record(host)
        self.assertEqual(self.out, "6\n")
        main, function = self.units()
        self.assertEqual((headers(main), main["options"][0]), ({"embedded/lib/f.h": "int f(void);"}, "-Iembedded"))
        self.assertEqual((function["lines"], function["options"]), (["int f(void) { return N; }"], ["-DN=6"]))


def cached(cl):
    """A program that builds its source if it has no binary that the device takes."""
    cache = Path("kernel.bin")
    program = cache.exists() and cl.from_binary(cache.read_bytes())
    if program:
        answer(cl, cl.build(program))
    else:
        cache.write_bytes(cl.binary_of(program := cl.build(cl.source(ANSWER), "-DANSWER=1")))
        answer(cl, program)


class Binaries(OnPocl):
    def test_a_binary_from_another_process_of_the_run(self):
        self.environment["XDG_CACHE_HOME"] = "/dev/null"
        twice = ["sh", "-c", '"$@" && "$@"', "sh", *self.command(cached)]
        self.assertEqual(self.finish(self.start(twice)), "1\n1\n")
        self.recording = json.loads(self.file.read_text())
        self.assertEqual([(unit["lines"], unit["options"]) for unit in self.units()], [([ANSWER], ["-DANSWER=1"])])
        self.assertEqual(self.launches("answer")[0]["count"], 2)

    def test_a_binary_from_an_earlier_recording(self):
        self.record(cached)
        first = self.file.read_text()
        self.record(cached)
        self.assertEqual(self.file.read_text(), first)
        (entry,) = Path(self.environment["XDG_CACHE_HOME"]).glob("gpuproof/binaries/*/*")
        entry.write_bytes(entry.read_bytes()[:-9])
        self.record(cached, warning="there is no source for 'answer'")
        os.utime(entry, (0, 0))
        self.record(cached, warning="there is no source for 'answer'")
        self.assertFalse(entry.exists())

    def test_a_binary_from_a_run_that_was_not_recorded(self):
        self.finish(self.start(self.command(cached), None))
        self.record(cached, warning="there is no source for 'answer'")
        self.assertIn("--refuse-binaries", self.errors)
        self.assertEqual(self.units(), [{"kind": "none", "cause": "binary"}])
        self.record(cached, "--refuse-binaries")
        self.assertEqual((self.out, self.units()[0]["lines"]), ("1\n", [ANSWER]))

    def test_only_what_is_launched_is_kept(self):
        def host(cl):
            cl.build(cl.source(ANSWER), "-DANSWER=1")
            cl.kernel("one")
            for _ in range(2):
                cl.launch(cl.kernel("none", program=cl.build(cl.source(SOURCE))))

        self.record(host)
        (program,) = self.recording["programs"]
        self.assertEqual([(k["name"], k["launches"][0]["count"]) for k in program["kernels"]], [("none", 2)])
