"""The kernels give HotSpot's checksums."""

from harness.programs import in_modes, modes, programs_in


@in_modes(programs_in("benchmarks"), modes())
def test_program(program, mode):
    assert program.output_in(mode) == program.expected()
