// The other work-item of a pair may not be enabled, so this must not be proved.
// expect: unknown
// expect-message: __enabled
// gpuproof: block=4 grid=1
__kernel void enabled_in_other(void) {
  if (get_local_id(0) == 2)
    __assert(__uniform_bool(__enabled())); // expect-here
}
