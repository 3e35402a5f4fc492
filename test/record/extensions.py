"""Functions that a program gets by their names are followed, or else named as a gap."""

import base64
import os
from ctypes import byref, c_int, c_uint64

from opencl import handles, sizes
from recorded import OnPocl, buffer, pointer

MODULE = b"\x03\x02\x23\x07" + bytes(range(200))


class CommandBuffers(OnPocl):
    def test_a_command_counts_each_time_that_it_is_enqueued(self):
        def host(cl):
            kernel = cl.kernel("one", cl.buffer(16))
            used, unused = (cl.extension("clCreateCommandBufferKHR")(1, handles(cl.queue), None, None) for _ in "ab")
            for commands, size in (used, 4), (unused, 2):
                command = (commands, None, None, kernel, 1, None, sizes([size]), sizes([1]), 0, None, None, None)
                cl.check(cl.extension("clCommandNDRangeKernelKHR")(*command))
            cl.set(kernel, cl.buffer(400))
            cl.check(cl.extension("clFinalizeCommandBufferKHR")(used))
            for _ in range(2):
                cl.check(cl.extension("clEnqueueCommandBufferKHR")(0, None, used, 0, None, None))
                cl.Finish(cl.queue)

        self.record(host)
        (launch,) = self.launches("one")
        self.assertEqual((launch["count"], launch["globalSize"], launch["arguments"]), (2, [4], [buffer(0, 16)]))


class Mocked(OnPocl):
    def command(self, function):
        """The mock stands for the driver, and so goes below gpuproof's layer."""
        return ["sh", "-c", 'OPENCL_LAYERS=$0:$OPENCL_LAYERS exec "$@"', self.mock, *super().command(function)]

    mock = os.environ["MOCK_EXTENSIONS"]

    def test_the_users_own_layer_stays(self):
        def host(cl):
            assert cl.GetExtensionFunctionAddressForPlatform(cl.platform, b"clGetTemperatureMOCK")
            cl.launch(cl.kernel("none"))

        self.environment["OPENCL_LAYERS"] = self.mock
        self.finish(self.start(super().command(host)))
        self.assertIn('"name": "none"', self.file.read_text())

    def test_spirv(self):
        def host(cl):
            program = cl.CreateProgramWithIL(cl.context, MODULE, len(MODULE), None)
            cl.check(cl.SetProgramSpecializationConstant(program, 7, 4, byref(c_int(258))))
            cl.launch(cl.kernel("two", 0, 0, program=cl.build(program, "-cl-mad-enable")))
            program = cl.extension("clCreateProgramWithILKHR")(cl.context, MODULE, 8, None)
            cl.launch(cl.kernel("two", 0, 0, program=cl.build(program)))

        self.record(host)
        short, whole = self.units()
        self.assertEqual([base64.b64decode("".join(unit["base64"])) for unit in (short, whole)], [MODULE[:8], MODULE])
        self.assertEqual((whole["constants"], whole["options"]), ([{"id": 7, "bytes": "02010000"}], ["-cl-mad-enable"]))

    def test_a_built_in_kernel(self):
        def host(cl):
            program = cl.CreateProgramWithBuiltInKernels(cl.context, 1, handles(cl.device), b"two", None)
            cl.launch(cl.kernel("two", 0, 0, program=cl.build(program)))

        self.record(host, warning="there is no source for 'two': it is built into the device")
        self.assertEqual(self.units(), [{"kind": "none", "cause": "builtIn"}])

    def test_unified_memory(self):
        def host(cl):
            kept, freed = (cl.extension("clDeviceMemAllocINTEL")(cl.context, cl.device, 0, 640, 0, 0) for _ in "ab")
            cl.check(cl.extension("clMemFreeINTEL")(cl.context, freed))
            kernel = cl.kernel("three")
            for index, address in enumerate([kept + 40, freed + 40, 0]):
                cl.check(cl.extension("clSetKernelArgMemPointerINTEL")(kernel, index, address))
            cl.launch(kernel)

        self.record(host)
        self.assertEqual(self.arguments("three"), [[pointer(0, 600, 40), {"kind": "systemPointer"}, {"kind": "null"}]])

    def test_the_address_of_a_buffer(self):
        def host(cl):
            memory, address = cl.buffer(100), c_uint64()
            cl.check(cl.GetMemObjectInfo(memory, 0x5001, 8, byref(address), None))
            kernel = cl.kernel("two", memory)
            cl.check(cl.extension("clSetKernelArgDevicePointerEXT")(kernel, 1, address.value + 4))
            cl.launch(kernel)

        self.record(host)
        self.assertEqual(self.arguments("two"), [[buffer(0, 100), pointer(0, 96, 4)]])

    def test_functions_that_are_not_followed(self):
        def host(cl):
            for name in "clEnqueueKernelGraphMOCK", "clGetTemperatureMOCK", "clUpdateMutableCommandsKHR":
                cl.check(cl.extension(name)(0, 0, 0, 0))
            program = cl.extension("clCreateProgramWithMagicMOCK")(cl.context, None, 0, None)
            cl.launch(cl.kernel("two", 0, 0, program=cl.build(program)))

        self.record(host, warning="launches may be missing: the program asked for 'clEnqueueKernelGraphMOCK'")
        self.assertEqual(
            [gap["function"] for gap in self.recording["gaps"]],
            ["clCreateProgramWithMagicMOCK", "clEnqueueKernelGraphMOCK", "clUpdateMutableCommandsKHR"],
        )
        self.assertEqual(self.units(), [{"kind": "none", "cause": "unseen"}])
