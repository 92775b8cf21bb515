"""Build every .pyx under src/ as an extension module of the same name, with the C files beside it."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build import build
from setuptools.command.build_ext import build_ext
from setuptools.modified import newer_group

# Cython's support code for typed arrays is most of each module. Built once, it halves the time to install.
SUPPORT = "gridwave._cython_support"
STEP = Path("src/gridwave/methods/step.h")
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": False,
    "wraparound": False,
    "initializedcheck": False,
    "cdivision": True,
    "auto_pickle": False,
    "binding": False,
}


def compiler_flags() -> list[str]:
    if sys.platform == "win32":
        return ["/O2"]
    # No -march: a wheel runs on any CPU of its architecture, and kernels choose vector code at run time.
    # No fused multiply-add either, so that every machine and every vector path rounds alike.
    flags = ["-ffp-contract=off", "-Wno-unused-function"]  # Cython writes converters that nothing calls
    # Nothing reads errno or traps, so a comparison of floats needs no branch. These change no value.
    flags += ["-fno-math-errno", "-fno-trapping-math"]
    is_for_checks = any(flag in os.environ.get("CFLAGS", "") for flag in ("-fsanitize", "-O0"))
    return flags if is_for_checks else [*flags, "-O3", "-g0"]


def extension(source: Path) -> Extension:
    headers = {*source.parent.glob("*.h"), *Path("src/gridwave/grid").glob("*.h"), STEP}
    return Extension(
        ".".join(source.with_suffix("").parts[1:]),
        [path.as_posix() for path in (source, *sorted(source.parent.glob("*.c")))],
        include_dirs=["src"],
        depends=sorted(header.as_posix() for header in headers),
        extra_compile_args=compiler_flags(),
    )


class BuildKernels(build_ext):
    """Compile the kernels that have changed, and count them off as they start."""

    def run(self) -> None:
        if self.editable_mode:  # pip gives it an empty folder, in which every kernel would compile again
            usual = build(self.distribution)
            usual.ensure_finalized()
            self.build_lib = usual.build_platlib
        super().run()

    def build_extensions(self) -> None:
        self.changed = [
            each.name
            for each in self.extensions
            if newer_group([*each.sources, *each.depends], self.get_ext_fullpath(each.name), "newer")
        ]
        super().build_extensions()

    def build_extension(self, ext: Extension) -> None:
        if ext.name in self.changed:
            place = f"{self.changed.index(ext.name) + 1}/{len(self.changed)}"
            print(f"[{place}] Compiling {ext.name}\n", end="", flush=True)  # threads must not mix their lines
        super().build_extension(ext)


support = Extension(SUPPORT, [], extra_compile_args=compiler_flags())
setup(
    ext_modules=cythonize(
        [support, *map(extension, sorted(Path("src").rglob("*.pyx")))],
        build_dir="build/cython",
        include_path=["src"],
        compiler_directives=DIRECTIVES,
        shared_utility_qualified_name=SUPPORT,
        nthreads=os.cpu_count() if sys.platform == "linux" else 0,  # elsewhere a worker would run this file
    ),
    cmdclass={"build_ext": BuildKernels},
    options={"build_ext": {"parallel": os.cpu_count()}},
)
