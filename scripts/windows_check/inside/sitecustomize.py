"""Fills two gaps of Wine 8, in every Python that starts there. Windows itself has neither."""

import _winapi
from contextlib import suppress

# Wine aborts a program that calls this, and Python copies files another way where it is missing.
del _winapi.CopyFile2

with suppress(ImportError):
    import psutil

    def cpu_times(process: psutil.Process) -> tuple[float, float]:
        """Asked about another process, Wine gives the asker's own times. Those of threads are right."""
        threads = process.threads()
        return sum(thread.user_time for thread in threads), sum(thread.system_time for thread in threads)

    cpu_times.cache_activate = cpu_times.cache_deactivate = lambda _: None
    psutil.Process.cpu_times = cpu_times
