"""Runs the benchmarks on four VMs, checks that their results agree, and prints a table of times and ratios."""

import argparse
import json
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
STEADY = sorted(path.stem for path in HERE.glob("*.java") if " extends Benchmark " in path.read_text())
START_UP = sorted(path.stem for path in HERE.glob("Start*.java"))
START_UP_RUNS = 11

# Each VM's heading, the JDK whose launcher starts it, and its flags.
VMS: dict[str, tuple[str, str, list[str]]] = {
    "zero": ("Zero", "image", ["-Xint"]),
    "shark": ("Shark", "image", []),
    "openjdk-zero": ("OpenJDK Zero", "jdk", ["-zero"]),
    "hotspot": ("HotSpot", "jdk", ["-server"]),
}
RATIOS = [("zero", "openjdk-zero"), ("shark", "hotspot")]


class Failure(Exception):
    """A benchmark that crashed, or on whose result the VMs disagree."""


@dataclass
class Measurement:
    result: str
    milliseconds: float


def output_of(command: list[str]) -> str:
    process = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True, check=False)
    if process.returncode != 0:
        raise Failure(f"exit status {process.returncode} from {command}")
    return process.stdout


def measure_steady(command: list[str], name: str, seconds: float) -> Measurement:
    checksum, nanoseconds = output_of([*command, "Benchmark", name, str(seconds)]).splitlines()[-1].split()
    return Measurement(checksum, int(nanoseconds) / 1e6)


def measure_start_up(command: list[str], name: str) -> Measurement:
    results, times = set(), []
    for _ in range(START_UP_RUNS):
        start = time.perf_counter()
        results.add(output_of([*command, name]))
        times.append(time.perf_counter() - start)
    if len(results) > 1:
        raise Failure(f"the output varies: {sorted(results)}")
    return Measurement(results.pop(), statistics.median(times) * 1e3)


def measure(commands: dict[str, list[str]], name: str, seconds: float) -> dict[str, float]:
    """Milliseconds for each VM."""
    measured = {
        vm: measure_steady(command, name, seconds) if name in STEADY else measure_start_up(command, name)
        for vm, command in commands.items()
    }
    results = {vm: measurement.result for vm, measurement in measured.items()}
    if len(set(results.values())) > 1:
        raise Failure(f"the results differ: {results}")
    return {vm: measurement.milliseconds for vm, measurement in measured.items()}


class Table:
    """A Markdown table that is printed as its rows arrive."""

    def __init__(self, vms: list[str]) -> None:
        self.vms = vms
        self.ratios = [(ours, theirs) for ours, theirs in RATIOS if ours in vms and theirs in vms]
        headings = [f"{VMS[vm][0]}, ms" for vm in vms]
        headings += [f"{VMS[ours][0]} / {VMS[theirs][0]}" for ours, theirs in self.ratios]
        self.widths = [len(heading) for heading in headings]
        self.print_cells("Benchmark", headings)
        self.print_cells("-" * 14, ["-" * (width - 1) + ":" for width in self.widths])

    def print_cells(self, name: str, cells: list[str]) -> None:
        padded = [name.ljust(14), *(cell.rjust(width) for cell, width in zip(cells, self.widths))]
        print("| " + " | ".join(padded) + " |", flush=True)

    def print_row(self, name: str, times: dict[str, float]) -> None:
        values = [times[vm] for vm in self.vms] + [times[ours] / times[theirs] for ours, theirs in self.ratios]
        self.print_cells(name, [f"{value:.2f}" for value in values])


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("places", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("names", nargs="*", metavar="BENCHMARK", help=f"default: all of {', '.join(STEADY + START_UP)}")
    parser.add_argument("--vm", action="append", choices=list(VMS), help="only this VM; can be repeated")
    parser.add_argument("--seconds", type=float, default=2, help="for each benchmark on each VM (default: 2)")
    arguments = parser.parse_intermixed_args()
    for name in arguments.names:
        if name not in STEADY + START_UP:
            parser.error(f"no benchmark is called {name}")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    places = json.loads(arguments.places.read_text())
    paths = ["-cp", places["classes"], f"-Djava.library.path={places['libraries']}"]
    commands = {
        vm: [f"{places[jdk]}/bin/java", *flags, *paths]
        for vm, (_, jdk, flags) in VMS.items()
        if not arguments.vm or vm in arguments.vm
    }

    table = Table(list(commands))
    steady, status = [], 0
    for name in arguments.names or STEADY + START_UP:
        try:
            times = measure(commands, name, arguments.seconds)
        except Failure as failure:
            print(f"{name}: {failure}", file=sys.stderr)
            status = 1
            continue
        table.print_row(name, times)
        if name in STEADY:
            steady.append(times)
    if len(steady) > 1 and status == 0:
        table.print_row("Steady, mean", {vm: statistics.geometric_mean(row[vm] for row in steady) for vm in commands})
    return status


if __name__ == "__main__":
    sys.exit(main())
