"""Each program here prints on Thresher what it prints on HotSpot, in every mode."""

from harness import build
from harness.programs import in_modes, modes, programs_in

# See "Limits of the emulator" in docs/porting.md.
UNFIT = ["TruncatedMappings"] if build.IS_QEMU and build.TARGET in ("armhf", "s390x") else []


@in_modes([each for each in programs_in("java") if each.name not in UNFIT],
          modes("stressed" if build.PREFIX else "drafted"))
def test_program(program, mode):
    assert program.output_in(mode) == program.expected()
