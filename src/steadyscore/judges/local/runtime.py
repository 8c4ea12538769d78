"""What the host machine gives the embedded judge: ONNX Runtime, and CPU time."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from steadyscore.core.errors import JudgeUnusable
from steadyscore.core.option_names import format_option

CGROUP_ROOT = Path("/sys/fs/cgroup")
CGROUP_MEMBERSHIP = Path("/proc/self/cgroup")


def import_onnxruntime() -> Any:
    """Call this before a download, so that a machine without a build learns so first."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # it reports to Microsoft unless this is set before it starts
    try:
        import onnxruntime  # type: ignore[import-untyped]
    except ImportError as error:
        raise JudgeUnusable(
            f"The embedded judge needs onnxruntime, which cannot be imported ({error}). It has no build for Intel Macs "
            f"or Alpine Linux: there, choose another judge, such as {format_option('judge', 'openai:MODEL')} or "
            f"{format_option('judge', 'ollama:MODEL')}."
        ) from None
    onnxruntime.disable_telemetry_events()
    return onnxruntime


def get_thread_count() -> int:
    """Return OMP_NUM_THREADS, which Dask also sets, or else the number of cores within the container's CPU quota."""
    if (requested := os.environ.get("OMP_NUM_THREADS", "")).isdecimal() and int(requested):
        return int(requested)
    return min([os.process_cpu_count() or 1, *map(math.ceil, _read_cpu_quotas())])


def _read_cpu_quotas() -> Iterator[float]:
    """Yield the quota, in cores, of this process's cgroup and of each ancestor that has one."""
    try:
        memberships = [line.split(":", 2) for line in CGROUP_MEMBERSHIP.read_text().splitlines()]
    except OSError:
        return
    for _, controllers, path in memberships:
        if controllers and "cpu" not in controllers.split(","):
            continue
        # Only version 1 names controllers. A container may see its own cgroup mounted at the root.
        files = ("cpu.cfs_quota_us", "cpu.cfs_period_us") if controllers else ("cpu.max",)
        relative = Path(path.lstrip("/"))
        for directory in (relative, *relative.parents):
            with suppress(OSError, ValueError):  # "max" means no quota, as does -1
                texts = [(CGROUP_ROOT / controllers / directory / name).read_text() for name in files]
                quota, period = map(int, " ".join(texts).split())
                if quota > 0:
                    yield quota / period
