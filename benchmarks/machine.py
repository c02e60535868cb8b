"""Cores, and what Linux's /proc says of the machine and its processes."""

import os
import platform
import re
import resource
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from benchmarks.installing import Missing, program

_CORES = sorted(os.sched_getaffinity(0))
SERVER_CORE, LOAD_CORE = _CORES[0], _CORES[-1]


@contextmanager
def on_core(core: int) -> Iterator[None]:
    """Pins this thread meanwhile, and for good any process that it starts."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {core})
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


def allow_open_files(count: int) -> None:
    """For the processes that are started from now on."""
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    if most < count:
        raise Missing(f"a process may open {most:,} files here, and it takes {count:,}")
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, count), most))


def _family(pid: int) -> dict[int, list[str]]:
    """A process and its descendants, each with the fields of its `stat` that follow its name."""
    everyone = {}
    for name in filter(str.isdigit, os.listdir("/proc")):  # noqa: PTH208
        with suppress(OSError):
            everyone[int(name)] = Path("/proc", name, "stat").read_text().rpartition(")")[2].split()
    family = [pid]
    for parent in family:
        family += [child for child, fields in everyone.items() if fields[1] == str(parent)]
    return {member: everyone[member] for member in family}


def cpu_seconds(*pids: int) -> float:
    """User and kernel time of these processes and their descendants, living or not."""
    stats = [fields for pid in pids for fields in _family(pid).values()]
    return sum(int(ticks) for fields in stats for ticks in fields[11:15]) / os.sysconf("SC_CLK_TCK")


def peak_megabytes(pid: int) -> float:
    """The most that has been resident, summed over a process and its living descendants."""
    statuses = "".join(Path(f"/proc/{member}/status").read_text() for member in _family(pid))
    return sum(map(int, re.findall(r"VmHWM:\s*(\d+) kB", statuses))) / 1024


def forget_peak(pid: int) -> None:
    """Makes `peak_megabytes` start again from what is resident now."""
    for member in _family(pid):
        with suppress(OSError):
            Path(f"/proc/{member}/clear_refs").write_text("5")


def _fsync_milliseconds() -> float:
    times = []
    with tempfile.TemporaryFile(buffering=0) as file:
        for _ in range(25):
            file.write(bytes(4096))
            began = time.perf_counter()
            os.fsync(file.fileno())
            times.append(time.perf_counter() - began)
    return statistics.median(times) * 1000


def hardware() -> str:
    model = re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    software = f"Python {platform.python_version()}"
    with suppress(Missing):
        node = subprocess.check_output([program("node"), "--version"], text=True)
        software += f", Node {node.strip().removeprefix('v')}"
    return (
        f"{model[1] if model else platform.machine()}, {len(_CORES)} cores, {memory:.0f} GB; "
        f"fsync takes {_fsync_milliseconds():.2f} ms; "
        f"Linux {platform.release().partition('-')[0]}, {software}."
    )
