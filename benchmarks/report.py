"""Turns the JSON of `thresher compare` into the manual's tables and the README's chart. It computes no statistics.

Usage: report.py [FOLDER]      first replaces benchmarks/results by the reports in FOLDER
"""

import json
import re
import sys
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
RESULTS = ROOT / "benchmarks/results"

Json = Any


@dataclass
class Headline:
    title: str
    ratios: dict[str, Json]  # by release


def adopt(folder: Path) -> None:
    """Of each command line it keeps only the duration, since the rest names folders of one machine."""
    RESULTS.mkdir(exist_ok=True)
    for old in RESULTS.glob("*.json"):
        old.unlink()
    for path in folder.glob("*.json"):
        report = json.loads(path.read_text())
        for comparison in report["comparisons"]:
            arguments = comparison.pop("arguments")
            if comparison["steady"]:
                comparison["duration"] = float(arguments[-1])
        (RESULTS / path.name).write_text(json.dumps(report, separators=(",", ":")) + "\n")


def load(suite: str) -> dict[str, Json]:
    paths = sorted(RESULTS.glob(f"{suite}-*.json"))
    return {path.stem.split("-")[1]: json.loads(path.read_text()) for path in paths}


def format_ratio(ratio: Json) -> str:
    return f"{ratio['value']:.2f}" + ("" if ratio["error"] is None else f" ± {ratio['error']:.2f}")


def table(titles: list[str], rows: list[list[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [titles, ["---"] * len(titles), *rows])


def headlines() -> list[Headline]:
    def means(suite: str, vm: str, figure: str) -> dict[str, Json]:
        return {release: report["meansOverHotSpot"][vm][figure] for release, report in load(suite).items()}

    def worst(report: Json) -> Json:
        ratios = [each["vms"][0]["overHotSpot"]["seconds"] for each in report["comparisons"]]
        return max(ratios, key=lambda ratio: float(ratio["value"]))

    return [
        Headline("Applications, first result, warm cache", means("cached", "warm", "firstSeconds")),
        Headline("Applications, first result, empty cache", means("applications", "shark", "firstSeconds")),
        Headline("Applications, steady", means("applications", "shark", "seconds")),
        Headline("The worst application, steady", {name: worst(each) for name, each in load("applications").items()}),
        Headline("Applications, peak memory", means("applications", "shark", "peakBytes")),
        Headline("Kernels, steady", means("kernels", "shark", "seconds")),
    ]


def headline_table() -> str:
    lines = headlines()
    return table(["Thresher / HotSpot", *(f"JDK {release}" for release in lines[0].ratios)],
                 [[line.title, *map(format_ratio, line.ratios.values())] for line in lines])


def method() -> str:
    reports = load("applications")
    first = next(iter(reports.values()))
    sample = first["comparisons"][0]
    return table(["Machine", "JDKs", "Runs of each VM", "Seconds of each application"],
                 [[first["processor"], "; ".join(report["jdk"] for report in reports.values()),
                   str(len(sample["vms"][0]["runs"])), f"{sample['duration']:g}"]])


def cell(comparison: Json, figure: str, scale: float) -> str:
    """Such as "30.2 / 27.1 = 1.11 ± 0.05"."""
    ours, theirs = comparison["vms"]
    decimals = 0 if theirs[figure] * scale >= 100 else 1 if theirs[figure] * scale >= 10 else 2
    times = " / ".join(f"{vm[figure] * scale:,.{decimals}f}" for vm in (ours, theirs))
    return f"{times} = {format_ratio(ours['overHotSpot'][figure])}"


def application_tables() -> str:
    parts = []
    for release, report in load("applications").items():
        cached = {each["name"]: each for each in load("cached")[release]["comparisons"]}
        parts.append(table(
            [f"JDK {release}", "First result, warm cache, ms", "First result, empty cache, ms", "Steady, ms",
             "Memory, MiB"],
            [[each["name"], cell(cached[each["name"]], "firstSeconds", 1e3), cell(each, "firstSeconds", 1e3),
              cell(each, "seconds", 1e3), cell(each, "peakBytes", 2**-20)] for each in report["comparisons"]]))
    return "\n".join(parts)


def kernel_table() -> str:
    reports = load("kernels")
    rows = zip(*(report["comparisons"] for report in reports.values()))
    return table(["Kernel", *(f"JDK {release}, ms" for release in reports)],
                 [[row[0]["name"], *(cell(each, "seconds", 1e3) for each in row)] for row in rows])


def chart() -> str:
    bars = [(line.title if index == 0 else "", release, ratio)
            for line in headlines() for index, (release, ratio) in enumerate(line.ratios.items())]
    left, width, pitch, gap = 310, 330, 18, 10
    scale = width / max(1.0, *(ratio["value"] + (ratio["error"] or 0) for _, _, ratio in bars))
    shapes = []
    y = 34
    for title, release, ratio in bars:
        y += gap if title else 0
        end, error = left + scale * ratio["value"], scale * (ratio["error"] or 0)
        colour = "#1f6fb2" if ratio["value"] <= 1 else "#b3541e"
        shapes += [f'<text x="10" y="{y + 12}">{escape(title)}</text>',
                   f'<text x="{left - 6}" y="{y + 12}" text-anchor="end" fill="#555">JDK {release}</text>',
                   f'<rect x="{left}" y="{y}" width="{end - left:.0f}" height="15" fill="{colour}"/>',
                   f'<path d="M{max(left, end - error):.0f} {y + 7.5}H{end + error:.0f}" stroke="#000"/>',
                   f'<text x="{left + width + 12}" y="{y + 12}">{format_ratio(ratio)}</text>']
        y += pitch
    size = f'width="740" height="{y + gap}"'
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">',
        f'<rect {size} fill="#fff"/>',
        '<text x="10" y="20" font-weight="bold">Thresher over HotSpot: shorter is better</text>',
        *shapes,
        f'<path d="M{left + scale:.0f} 38V{y}" stroke="#333" stroke-dasharray="4 3"/>',
        f'<text x="{left + scale:.0f}" y="33" text-anchor="middle">HotSpot</text>',
        "</svg>\n"])


def fill(page: Path, **tables: str) -> None:
    """Replaces what stands between the comments <!-- figures: NAME --> and <!-- end -->."""
    page.write_text(re.sub(r"(<!-- figures: (\w+) -->\n).*?(<!-- end -->)",
                           lambda match: f"{match[1]}\n{tables[match[2]]}\n{match[3]}",
                           page.read_text(), flags=re.DOTALL))


def main() -> None:
    if len(sys.argv) > 1:
        adopt(Path(sys.argv[1]))
    (ROOT / "docs/speed.svg").write_text(chart())
    fill(ROOT / "docs/performance.md", method=method(), means=headline_table(), applications=application_tables(),
         kernels=kernel_table())


if __name__ == "__main__":
    main()
