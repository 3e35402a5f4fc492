"""The sizes and arguments of a launch are kept as the device got them."""

import ctypes
from ctypes import c_byte, c_float, c_int, c_int64, c_uint

from opencl import READ_ONLY, USE_HOST_PTR, WRITE_ONLY, array, handles, sizes
from recorded import OnPocl, buffer, pointer, value


class Launches(OnPocl):
    def test_sizes_and_counts(self):
        def host(cl):
            kernel = cl.kernel("none")
            cl.launch(kernel, (8, 6), (4, 2), (16, 1))
            for _ in range(3):
                cl.launch(kernel, (12,), None)
            cl.check(cl.EnqueueTask(cl.queue, kernel, 0, None, None))
            cl.Finish(cl.queue)

        self.record(host)
        self.assertEqual(
            self.launches("none"),
            [
                {"count": 1, "globalSize": [1], "globalOffset": [0], "localSize": [1], "arguments": []},
                {"count": 1, "globalSize": [8, 6], "globalOffset": [16, 1], "localSize": [4, 2], "arguments": []},
                {"count": 3, "globalSize": [12], "globalOffset": [0], "arguments": []},
            ],
        )
        (device,) = self.recording["devices"]
        self.assertEqual(device["addressBits"], 64)
        self.assertGreaterEqual(device["maxWorkGroupSize"], self.kernels("none")[0]["maxWorkGroupSize"])
        self.assertLessEqual({"__ENDIAN_LITTLE__", "__OPENCL_VERSION__", "cl_khr_fp64"}, device["macros"].keys())

    def test_refused_calls(self):
        def host(cl):
            print(cl.enqueue(cl.kernel("none"), (10,), (4,)))
            kernel = cl.kernel("two", cl.buffer(4))
            print(cl.status(cl.SetKernelArg(kernel, 0, 1, b"x")), cl.status(cl.SetKernelArg(kernel, 9, 1, b"x")))
            print(cl.enqueue(kernel), cl.enqueue(kernel, (1, 1, 1, 1), None))
            print(cl.CreateKernel(cl.shared_program, b"absent", None), cl.buffer(0))
            print(cl.status(cl.BuildProgram(0, 0, None, None, None, None)))

        plain = self.finish(self.start(self.command(host), None))
        self.record(host)
        self.assertEqual(self.out, plain)
        self.assertEqual([launch["error"] for launch in self.launches("none") + self.launches("two")], [-54, -52])
        self.assertEqual(self.arguments("two"), [[buffer(0, 4), {"kind": "unset"}]])

    def test_a_clone_goes_its_own_way(self):
        def host(cl):
            kernel = cl.kernel("two", cl.buffer(4), cl.buffer(8))
            clone = cl.CloneKernel(kernel, None)
            cl.set(kernel, cl.buffer(16))
            cl.launch(kernel)
            cl.ReleaseKernel(kernel)
            cl.launch(clone)

        self.record(host)
        self.assertEqual(self.arguments("two"), [[buffer(0, 4), buffer(1, 8)], [buffer(0, 16), buffer(1, 8)]])

    def test_handles_that_are_given_out_again(self):
        def host(cl):
            seen = set()
            for size in range(4, 204, 4):
                memory = cl.buffer(size)
                kernel = cl.kernel("one", memory) if size % 8 else cl.kernel("two", memory, memory)
                cl.launch(kernel)
                seen |= {memory, kernel}
                cl.ReleaseKernel(kernel)
                cl.ReleaseMemObject(memory)
            assert len(seen) < 100

        self.record(host)
        self.assertEqual(self.arguments("one"), [[buffer(0, size)] for size in range(4, 204, 8)])
        self.assertEqual(self.arguments("two"), [[buffer(0, size)] * 2 for size in range(8, 204, 8)])

    def test_many_launches_are_folded_the_same_way_each_time(self):
        def host(cl):
            memory = cl.buffer(64)
            kernel = cl.kernel("counted")
            for step in range(20_000):
                cl.set(kernel, memory, c_int(3 * step), c_float(0.5))
                cl.check(cl.enqueue(kernel))
                if step % 100 == 99:
                    cl.Finish(cl.queue)

        self.record(host)
        first = self.file.read_text()
        (folded,) = self.kernels("counted")[0]["folded"]
        self.assertEqual(folded["count"], 20_000)
        self.assertEqual(folded["ranges"], [{"of": "value", "index": 1, "min": 0, "max": 59_997, "stride": 3}])
        self.assertEqual([sample["arguments"][1]["integer"] for sample in folded["samples"]], [0, 59_997])
        self.record(host)
        self.assertEqual(self.file.read_text(), first)


class Arguments(OnPocl):
    def test_values(self):
        def host(cl):
            kernel = cl.kernel("values", c_byte(-3), array(c_int, [1, 2, 3, 4]), array(c_int64, [5, 0, -1]))
            cl.check(cl.SetKernelArg(kernel, 3, 96, None))
            cl.launch(kernel)
            cl.launch(cl.kernel("one", 0))

        self.record(host)
        vector = {"kind": "value", "bytes": "01000000020000000300000004000000"}
        triple = {"kind": "value", "bytes": "05" + "00" * 15 + "ff" * 8}
        self.assertEqual(self.arguments("values"), [[value(1, -3), vector, triple, {"kind": "local", "size": 96}]])
        self.assertEqual(self.arguments("one"), [[value(8, 0)]])

    def test_sub_buffers(self):
        def host(cl):
            whole = cl.buffer(4096, READ_ONLY)
            cl.launch(cl.kernel("three", cl.sub_buffer(whole, 1024, 100), cl.buffer(8, WRITE_ONLY), whole))

        self.record(host)
        part, whole = buffer(0, 100, 1024, access="readOnly"), buffer(0, 4096, access="readOnly")
        self.assertEqual(self.arguments("three"), [[part, buffer(1, 8, access="writeOnly"), whole]])

    def test_buffers_on_the_hosts_memory(self):
        def host(cl):
            memory = ctypes.create_string_buffer(8192)
            start = ctypes.addressof(memory) + 128 & ~127
            low, high, bridge = (cl.buffer(1024, USE_HOST_PTR, start + at) for at in (0, 1024, 512))
            cl.launch(cl.kernel("two", high, low))
            cl.launch(cl.kernel("three", high, low, bridge))

        self.record(host)
        self.assertEqual(self.arguments("two"), [[buffer(0, 1024), buffer(1, 1024)]])
        self.assertEqual(self.arguments("three"), [[buffer(0, 1024, 1024), buffer(0, 1024), buffer(0, 1024, 512)]])

    def test_shared_virtual_memory(self):
        def host(cl):
            first, second = (cl.SVMAlloc(cl.context, 1, size, 0) for size in (1024, 256))
            kernel = cl.kernel("three", cl.buffer(512, USE_HOST_PTR, first))
            cl.check(cl.SetKernelArgSVMPointer(kernel, 1, first + 24))
            cl.check(cl.SetKernelArgSVMPointer(kernel, 2, second))
            cl.launch(kernel)
            kernel = cl.kernel("values", c_byte(), array(c_int, [0] * 4), array(c_int64, [9, second + 56, 0]))
            cl.check(cl.SetKernelArg(kernel, 3, 4, None))
            cl.launch(kernel)

        self.record(host)
        self.assertEqual(self.arguments("three"), [[buffer(0, 512), pointer(0, 1000, 24), pointer(1, 256)]])
        held = [{"byte": 8, "to": {"allocation": 0, "offset": 56, "size": 200}}]
        self.assertEqual(self.arguments("values")[0][2], {"kind": "value", "bytes": "09" + "00" * 23, "pointers": held})

    def test_images_and_samplers(self):
        def host(cl):
            rgba_float = array(c_uint, [0x10B5, 0x10DE])
            image = cl.CreateImage(cl.context, READ_ONLY, rgba_float, sizes([0x10F1, 5, 3, *[0] * 6]), None, None)
            cl.launch(cl.kernel("sampled", image, cl.CreateSampler(cl.context, 1, 0x1133, 0x1141, None)))
            memory = cl.buffer(4096)
            line = cl.CreateImage(cl.context, WRITE_ONLY, rgba_float, handles(0x10F6, 10, *[0] * 6, memory), None, None)
            cl.launch(cl.kernel("lined", line, memory))

        self.record(host)
        ((image, sampler),) = self.arguments("sampled")
        expected = {"type": "2d", "width": 5, "height": 3, "depth": 1, "pixelSize": 16, "access": "readOnly"}
        self.assertLessEqual((expected | {"channelOrder": 0x10B5, "channelType": 0x10DE}).items(), image.items())
        self.assertEqual(sampler, {"kind": "sampler", "normalized": True, "addressing": "repeat", "linear": True})
        ((line, memory),) = self.arguments("lined")
        self.assertLessEqual({"type": "1dBuffer", "width": 10, "allocation": 0, "size": 160}.items(), line.items())
        self.assertEqual(memory, buffer(0, 4096))
