"""Just enough of OpenCL for the host programs of these tests, straight on the loader."""

import ctypes
from ctypes import byref, c_char_p, c_int, c_size_t, c_void_p

READ_WRITE, WRITE_ONLY, READ_ONLY, USE_HOST_PTR = 1, 2, 4, 8

# Most tests share it, so that PoCL compiles it once.
SOURCE = """
kernel void none() {}
kernel void one(global int *a) { if (a) a[get_global_id(0)] = 7; }
kernel void two(global int *a, global int *b) {}
kernel void three(global int *a, global int *b, global int *c) {}
kernel void counted(global int *a, int n, float time) {}
kernel void wild(ulong address) { *(global volatile int *)address = 1; }
typedef struct { long a, b, c; } Triple;
kernel void values(char c, int4 v, Triple t, local int *scratch) {}
kernel void sampled(read_only image2d_t image, sampler_t sampler) {}
kernel void lined(write_only image1d_buffer_t image, global int *a) {}
"""


def array(kind, values):
    return None if values is None else (kind * len(values))(*values)


def sizes(values):
    return array(c_size_t, values)


def handles(*values):
    return array(c_void_p, values)


class Host:
    """`host.Name(...)` calls `clName`. Integers are passed and returned as whole words."""

    def __init__(self):
        self.library = ctypes.CDLL("libOpenCL.so.1")
        platform, device = c_void_p(), c_void_p()
        self.check(self.GetPlatformIDs(1, byref(platform), None))
        self.check(self.GetDeviceIDs(platform, 0xFFFFFFFF, 1, byref(device), None))
        self.platform, self.device = platform.value, device.value
        self.context = self.CreateContext(None, 1, handles(self.device), None, None, None)
        self.queue = self.CreateCommandQueue(self.context, self.device, 0, None)
        self.shared_program = None

    def __getattr__(self, name):
        return self.function(ctypes.cast(getattr(self.library, "cl" + name), c_void_p).value)

    def extension(self, name):
        return self.function(self.GetExtensionFunctionAddressForPlatform(self.platform, name.encode()))

    @staticmethod
    def function(address):
        call = ctypes.CFUNCTYPE(c_void_p)(address)
        return lambda *arguments: call(*(c_void_p(a) if isinstance(a, int) else a for a in arguments)) or 0

    @staticmethod
    def status(result):
        return c_int(result).value

    def check(self, result):
        assert self.status(result) == 0, self.status(result)

    def source(self, text):
        return self.CreateProgramWithSource(self.context, 1, array(c_char_p, [text.encode()]), None, None)

    def build(self, program, options=""):
        self.check(self.BuildProgram(program, 0, None, options.encode(), None, None))
        return program

    def kernel(self, name, *arguments, program=None):
        if not program:
            program = self.shared_program = self.shared_program or self.build(self.source(SOURCE))
        kernel = self.CreateKernel(program, name.encode(), None)
        self.set(kernel, *arguments)
        return kernel

    def set(self, kernel, *arguments):
        """An integer is a handle."""
        for index, argument in enumerate(arguments):
            value = c_void_p(argument) if isinstance(argument, int) else argument
            self.check(self.SetKernelArg(kernel, index, ctypes.sizeof(value), byref(value)))

    def buffer(self, size, flags=READ_WRITE, host=None):
        return self.CreateBuffer(self.context, flags, size, host, None)

    def sub_buffer(self, buffer, origin, size):
        return self.CreateSubBuffer(buffer, 0, 0x1220, sizes([origin, size]), None)

    def enqueue(self, kernel, size=(1,), local=(1,), offset=None):
        result = self.EnqueueNDRangeKernel(
            self.queue, kernel, len(size), sizes(offset), sizes(size), sizes(local), 0, None, None
        )
        return self.status(result)

    def launch(self, *arguments, **options):
        self.check(self.enqueue(*arguments, **options))
        self.check(self.Finish(self.queue))

    def first_word(self, buffer):
        word = c_int()
        self.check(self.EnqueueReadBuffer(self.queue, buffer, 1, 0, 4, byref(word), 0, None, None))
        return word.value

    def binary_of(self, program):
        size = c_size_t()
        self.check(self.GetProgramInfo(program, 0x1165, 8, byref(size), None))
        binary = ctypes.create_string_buffer(size.value)
        self.check(self.GetProgramInfo(program, 0x1166, 8, handles(ctypes.addressof(binary)), None))
        return binary.raw

    def from_binary(self, binary):
        return self.CreateProgramWithBinary(
            self.context, 1, handles(self.device), sizes([len(binary)]), array(c_char_p, [binary]), None, None
        )
