"""Kernels are verified at the launches of a recorded run, from its own sources or from those on disk."""

import json
from pathlib import Path

from scenario import BUG, ERROR, HOOK, PASSED, UNPROVED, Scenario

(DEVICE,) = json.loads((Path(__file__).parent.parent / "unit/data/version-1.launches").read_text())["devices"]
COPY = """kernel void k(global int *to, global const int *from, int n) {
  int i = get_global_id(0);
  if (i < n) to[i] = from[i];
}
"""
TILE = """kernel void k(global int *out, local int *tile) {
  int t = get_local_id(0);
  tile[t] = t;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = tile[get_local_size(0) - 1 - t];
}
"""


def buffer(allocation, size, offset=0, kind="buffer"):
    return {"kind": kind, "allocation": allocation, "size": size, "offset": offset}


def integer(value):
    return {"kind": "value", "size": 4, "integer": value}


def launch(size, local, *arguments, **others):
    sizes = {"globalSize": size, "globalOffset": [0] * len(size), **({"localSize": local} if local else {})}
    return {"count": 1, **sizes, "arguments": arguments, **others}


def copying(n, to=None, source=None, **others):
    return launch([128], [64], to or buffer(0, 400), source or buffer(1, 400), integer(n), **others)


def unit(text, *options, **others):
    return {"kind": "source", "lines": text.split("\n"), "options": options, **others}


def program(units, *launches, name="k", **others):
    units = [unit(units)] if isinstance(units, str) else units
    return {"device": 0, "units": units, "kernels": [{"name": name, "launches": launches, **others}]}


class Recorded(Scenario):
    def record(self, *programs, address_bits=64, **others):
        device = {**DEVICE, "addressBits": address_bits}
        recording = {"format": "gpuproof launches", "version": 1, "devices": [device], "programs": programs, **others}
        self.write("run.launches", json.dumps(recording))

    def verify(self, status, *programs, **others):
        self.record(*programs, **others)
        return self.expect(status, "run.launches")


class Launches(Recorded):
    def test_buffers_have_their_sizes(self):
        self.record(program(COPY, copying(100)))
        (kernel,) = self.kernels(PASSED, "run.launches")
        self.assertEqual(kernel["needs"], [])
        self.assertIn("'to[100]' is out of bounds", self.verify(BUG, program(COPY, copying(100), copying(101))))

    def test_the_global_offset_counts(self):
        self.verify(PASSED, program(COPY, launch([64], [64], buffer(0, 256), buffer(1, 256), integer(999))))
        self.verify(
            BUG, program(COPY, launch([64], [64], buffer(0, 256), buffer(1, 256), integer(999), globalOffset=[1]))
        )

    def test_local_memory_has_its_size(self):
        for status, size in (PASSED, 256), (BUG, 252):
            self.verify(status, program(TILE, launch([128], [64], buffer(0, 512), {"kind": "local", "size": size})))

    def test_a_local_size_of_null_is_any_that_divides_the_range(self):
        for status, size in (PASSED, 512), (UNPROVED, 256):
            self.verify(status, program(TILE, launch([128], None, buffer(0, 512), {"kind": "local", "size": size})))

    def test_the_device_limits_its_choice_of_a_work_group(self):
        unsized = launch([128], None, buffer(0, 512), {"kind": "local", "size": 256})
        self.verify(PASSED, program(TILE, unsized, maxWorkGroupSize=64))

    def test_sub_groups_have_a_size_of_the_device(self):
        text = "kernel void k(global int *out) { out[get_sub_group_id()] = 1; }"
        for status, size in (PASSED, 16), (BUG, 12):
            self.verify(status, program([unit(text, "-cl-std=CL3.0")], launch([64], [64], buffer(0, size))))

    def test_images_have_their_sizes(self):
        text = """kernel void k(write_only image2d_t image) {
          int2 at = (int2)(get_global_id(0), get_global_id(1));
          if (at.x < get_image_width(image)) write_imagef(image, at, 1);
        }"""
        shape = {"type": "2d", "width": 10, "depth": 1, "layers": 1, "pixelSize": 4, "rowPitch": 40}
        image = {**buffer(0, 640, kind="image"), **shape, "channelOrder": 4272, "channelType": 4318}
        self.record(program(text, launch([16, 16], [8, 8], {**image, "height": 16})))
        self.assertEqual([kernel["needs"] for kernel in self.kernels(PASSED, "run.launches")], [[]])
        self.assertIn("[bounds]", self.verify(BUG, program(text, launch([16, 16], [8, 8], {**image, "height": 15}))))

    def test_overlaps(self):
        self.verify(PASSED, program(COPY, copying(100, source=buffer(0, 400))))
        self.verify(PASSED, program(COPY, copying(100, source=buffer(0, 400, 400))))
        self.assertIn("[race]", self.verify(BUG, program(COPY, copying(100, source=buffer(0, 400, 4)))))

    def test_a_sub_buffer_ends_before_its_parent(self):
        reading = COPY.replace("to[i] = from[i]", "to[i] = from[i] + to[i]")
        self.verify(BUG, program(reading, copying(100, buffer(0, 800), buffer(0, 396))))

    def test_a_pointer_to_shared_virtual_memory_reaches_back(self):
        text = COPY.replace("from[i]", "from[i - 1]")
        self.verify(PASSED, program(text, copying(100, source=buffer(1, 400, 4, "pointer"))))
        self.assertIn("[bounds]", self.verify(BUG, program(text, copying(100, source=buffer(1, 400, 0, "pointer")))))

    def test_a_null_buffer(self):
        self.verify(PASSED, program(COPY, copying(0, source={"kind": "null"})))
        self.verify(BUG, program(COPY, copying(1, source={"kind": "null"})))

    def test_a_refused_launch(self):
        self.assertIn("CL_INVALID_WORK_GROUP_SIZE", self.verify(BUG, program(COPY, copying(100, error=-54))))

    def test_a_padded_range_and_a_miscounted_linear_index(self):
        text = """kernel void k(global int *out, int width, int height) {
          int x = get_global_id(0), y = get_global_id(1);
          if (x < width && y < height) out[y * ROW + x] = 1;
        }"""
        padded = launch([16, 16], [8, 8], buffer(0, 4 * 130), integer(13), integer(10))
        self.verify(PASSED, program([unit(text, "-DROW=width")], padded))
        self.assertIn("[bounds]", self.verify(BUG, program([unit(text, "-DROW=get_global_size(0)")], padded)))

    def test_a_smaller_last_work_group_is_not_taken_for_a_whole_one(self):
        self.verify(PASSED, program(COPY, launch([100], [64], buffer(0, 400), buffer(1, 400), integer(999))))
        self.verify(BUG, program(COPY, launch([100], [64], buffer(0, 396), buffer(1, 400), integer(999))))
        tiled = launch([100], [64], buffer(0, 400), {"kind": "local", "size": 256})
        self.assertIn("smaller last work-group", self.verify(ERROR, program(TILE, tiled)))


class FoldedLaunches(Recorded):
    def folded(self, text):
        """Each launch had an even n, and buffers of n elements."""
        sizes = [{"of": "size", "index": index} for index in (0, 1)]
        count = {"of": "value", "index": 2}
        group = {
            "count": 1000,
            "ranges": [
                *({**size, "min": 8, "max": 400, "stride": 8} for size in sizes),
                {**count, "min": 2, "max": 100, "stride": 2},
            ],
            "relations": [{"left": size, "factor": 4, "right": count, "min": 0, "max": 0} for size in sizes],
            "samples": [copying(n, buffer(0, 4 * n), buffer(1, 4 * n)) for n in (2, 100)],
        }
        return program(text, folded=[group])

    def test_ranges_and_relations_give_a_proof(self):
        self.record(self.folded(COPY.replace("from[i]", "from[i ^ 1]")))
        (kernel,) = self.kernels(PASSED, "run.launches")
        self.assertEqual(kernel["needs"], [])

    def test_a_fault_at_a_real_launch_is_a_bug(self):
        self.verify(BUG, self.folded(COPY.replace("i < n", "i <= n")))

    def test_a_fault_between_real_launches_is_none(self):
        report = self.verify(UNPROVED, self.folded(COPY.replace("to[i]", "to[n == 50 ? 0 : i]")))
        self.assertIn("may never make this launch", report)


class Sources(Recorded):
    def test_options_headers_and_the_macros_of_the_device(self):
        text = '#include "step.h"\n' + COPY.replace("from[i]", "from[i + STEP]")
        header = {"path": "include/step.h", "lines": ["#define STEP (BASE - __VENDOR_VERSION__)"]}
        for status, base in (PASSED, 7), (BUG, 8):
            source = unit(
                text,
                f"-DBASE={base}",
                "-Iinclude",
                "-cl-nv-verbose",
                headers=[header],
                predefined={"__VENDOR_VERSION__": "7"},
            )
            self.verify(status, program([source], copying(100)))

    def test_a_finding_shows_generated_code_by_its_line_directives(self):
        self.assertIn("3 |   if (i < n) to[i] = from[i];", self.verify(BUG, program(COPY, copying(101))))
        report = self.verify(BUG, program(COPY.replace("  if", '#line 40 "model.py"\n  if'), copying(101)))
        self.assertIn("model.py:40:", report)
        self.assertIn("40 |   if (i < n) to[i] = from[i];", report)

    def test_units_are_linked(self):
        caller = "int place(int i);\n" + COPY.replace("to[i]", "to[place(i)]")
        for status, place in (PASSED, "99 - i"), (BUG, "i / 2"):
            self.verify(status, program([unit(f"int place(int i) {{ return {place}; }}"), unit(caller)], copying(100)))

    def test_only_launched_kernels_are_verified(self):
        self.record(program(COPY + "kernel void racy(global int *p) { *p = get_global_id(0); }", copying(100)))
        self.assertEqual([kernel["name"] for kernel in self.kernels(PASSED, "run.launches")], ["k"])

    def test_what_cannot_be_verified_is_an_error(self):
        self.assertIn("has no source", self.verify(ERROR, program([{"kind": "none", "cause": "builtIn"}], copying(1))))
        self.assertIn("64 bits", self.verify(ERROR, program(COPY, copying(1)), address_bits=32))
        self.assertIn("does not define it", self.verify(ERROR, program(COPY, copying(1), name="other")))
        self.write("run.launches", "{")
        self.assertIn("run.launches", self.expect(ERROR, "run.launches"))

    def test_a_gap_is_named(self):
        report = self.verify(PASSED, program(COPY, copying(1)), gaps=[{"cause": "function", "function": "clRunEXT"}])
        self.assertIn("clRunEXT", report)

    def test_shards_and_baselines(self):
        self.record(program(COPY, copying(101)), program(COPY.replace("void k", "void l"), copying(1), name="l"))
        self.expect(BUG, "--shard", "1/2", "run.launches")
        self.expect(PASSED, "--shard", "2/2", "run.launches")
        self.run_program("--write-baseline", "baseline.json", "run.launches")
        self.expect(PASSED, "--baseline", "baseline.json", "run.launches")

    def test_a_fix_leaves_the_recording_alone(self):
        racy = TILE.replace("barrier(CLK_LOCAL_MEM_FENCE);", "")
        self.record(program(racy, launch([128], [64], buffer(0, 512), {"kind": "local", "size": 256})))
        before = self.read("run.launches")
        self.expect(BUG, "--fix", "run.launches")
        self.assertEqual(self.read("run.launches"), before)


class EditedSources(Recorded):
    def setUp(self):
        super().setUp()
        self.text = COPY.replace("from[i]", "from[i + STEP]")
        self.record(program([unit(self.text, "-DSTEP=0")], copying(100)))
        self.write("k.cl", self.text)

    def test_the_file_is_verified_as_it_is_now(self):
        self.assertIn("as launched in run.launches", self.expect(PASSED, "--launches", "run.launches", "k.cl"))
        self.edit("k.cl", "i < n", "i <= n")
        self.assertIn("k.cl:3:", self.expect(BUG, "--launches", "run.launches", "k.cl"))

    def test_a_hook_takes_the_run_from_the_configuration(self):
        self.write("gpuproof.toml", 'launches = "run.launches"\n')
        self.write("gpu/k.cl", self.text.replace("i < n", "i <= n"))
        self.expect(PASSED, *HOOK, "k.cl")
        self.expect(BUG, *HOOK, "gpu/k.cl")

    def test_each_recorded_build_counts(self):
        self.record(*(program([unit(self.text, f"-DSTEP={step}")], copying(100)) for step in (0, 1)))
        verdicts = [kernel["verdict"] for kernel in self.kernels(BUG, "--launches", "run.launches", "k.cl")]
        self.assertEqual(verdicts, ["proved", "bug"])

    def test_a_kernel_that_was_not_launched_is_verified_for_any_launch(self):
        self.write("k.cl", self.text + "kernel void racy(global int *p) { *p = get_global_id(0); }\n")
        self.assertIn("kernel 'racy'", self.expect(BUG, "--launches", "run.launches", "k.cl"))

    def test_other_parameters_make_the_run_outdated(self):
        self.edit("k.cl", "int n)", "int n, int m)")
        report = self.expect(PASSED, "--launches", "run.launches", "k.cl")
        self.assertIn("record the run again", report)
        self.assertNotIn("as launched in", report)

    def test_a_missing_run_is_an_error(self):
        self.assertIn("absent.launches", self.expect(ERROR, "--launches", "absent.launches", "k.cl"))
