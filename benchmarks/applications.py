"""Builds the application benchmarks into a suite for `thresher compare --suite`.

Usage: applications.py packages         prints the Debian packages that they need
       applications.py conda            prints those of conda-forge, each of which belongs in build/conda/NAME
       applications.py build FOLDER     compiles them there, with all of javac's warnings as errors
"""

import re
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
SOURCES = HERE / "applications"
# So that the checksums do not depend on the machine.
PROPERTIES = ["-Dfile.encoding=UTF-8", "-Duser.language=en", "-Duser.country=US", "-Duser.timezone=UTC",
              "-Djava.awt.headless=true"]


def applications() -> list[Path]:
    return [source for source in sorted(SOURCES.glob("*.java")) if " extends Application " in source.read_text()]


def needs(source: Path, key: str) -> list[str]:
    return " ".join(re.findall(rf"^// {key}:(.*)$", source.read_text(), re.MULTILINE)).split()


def home_of(source: Path) -> Path:
    return next((HERE.parent / "build/conda" / name for name in needs(source, "conda")), Path("/usr/share/java"))


def jars_of(source: Path) -> list[str]:
    return [str(home_of(source) / jar) for jar in needs(source, "classpath")]


def description_of(source: Path) -> str:
    return " ".join(source.read_text().split("/**")[1].split("*/")[0].replace("*", " ").split())


def quoted(argument: str) -> str:
    """As the launcher reads an argument file."""
    return '"' + argument.replace("\\", "\\\\").replace('"', '\\"') + '"'


def build(folder: Path) -> None:
    classes = folder / "classes"
    scratch = folder / "scratch"
    scratch.mkdir(parents=True, exist_ok=True)
    jars = [jar for source in applications() if not needs(source, "conda") for jar in jars_of(source)]
    # The two categories that are left out are about the libraries' jars, and not about these sources.
    subprocess.run(["javac", "--release", "17", "-encoding", "UTF-8", "-proc:none", "-Xlint:all,-path,-classfile",
                    "-Werror", "-cp", ":".join(jars), "-d", classes, HERE / "Benchmark.java", *SOURCES.glob("*.java")],
                   check=True)
    installed = [source for source in applications() if home_of(source).is_dir()]
    for source in applications():
        if source not in installed:
            print(f"{source.stem} is left out: there is no {home_of(source)}", file=sys.stderr)
    for source in installed:
        options = [*PROPERTIES, f"-Djava.io.tmpdir={scratch}", f"-Duser.home={scratch}", *needs(source, "flags"),
                   "-cp", ":".join([str(classes), *jars_of(source)])]
        (folder / f"{source.stem}.options").write_text("".join(quoted(option) + "\n" for option in options))
    (folder / "list.txt").write_text("".join(f"steady {each.stem} {description_of(each)}\n" for each in installed))


def main() -> None:
    match sys.argv[1:]:
        case ["packages" | "conda" as key]:
            print("\n".join(package for source in applications() for package in needs(source, key)))
        case ["build", folder]:
            build(Path(folder).resolve())
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
