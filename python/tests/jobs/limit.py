"""A memory limit that leaves a job the same room on any machine."""

import resource
from pathlib import Path


def leave(mib):
    status = Path("/proc/self/status").read_text()
    used = int(status.partition("VmData:")[2].split()[0]) * 1024
    resource.setrlimit(resource.RLIMIT_DATA, (used + (mib << 20), resource.RLIM_INFINITY))
