"""The profilers of Python tasks, which are not implemented."""

from firesteel._unimplemented import lacking_class

__all__ = ["BasicProfiler", "Profiler"]

BasicProfiler = lacking_class("BasicProfiler")
Profiler = lacking_class("Profiler")
