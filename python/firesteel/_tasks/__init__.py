"""Runs Python functions as tasks, inline in the driver or in a pool of worker processes.

::

    closure = Closure(function)                      # pickled once; .bytes, Closure.from_bytes
    tasks = [Task(closure, (a, b), partition=0, large=False, pool=False, handler=None), ...]
    with Job(context) as job:                        # on the thread that the user called from
        results = job.run(tasks, name="collect")     # one stage; results in order
        results = job.run(tasks, barrier=True)       # all at once, under BarrierTaskContext
        result = job.run_one(task)                   # blocks; from any thread
        job.cancel()                                 # from any thread

A task calls a fresh copy of the function with its arguments, under a `TaskContext`. Its result is
always a copy. Its arguments, requests and replies are copied only on their way to or from a worker,
so send whatever user code could change as bytes, made by `dumps` and read by `loads`. `bytes`,
`bytearray`, a contiguous `memoryview` (which arrives as one of those) and Arrow buffers, at any
depth of a message, go straight from their memory to the socket and from it into their new object.

`handler` is called with no arguments at the start of each attempt, and gives the function that
answers, in the driver, each `request(message)` of that attempt. It may block, and may run jobs.
Whatever it raises ends the task, whatever user code catches, and is raised to the job's caller.

A failure in the task's own code is raised as a `PythonException`. `map` and `filter` take a user's
`StopIteration` for the end of their input, so call user code from a generator, which refuses it.
"""

from firesteel._tasks.job import Job
from firesteel._tasks.pickling import Closure, dumps, loads
from firesteel._tasks.task import Task, in_worker, may_draw_random_numbers, request, within_task

__all__ = [
    "Closure",
    "Job",
    "Task",
    "dumps",
    "in_worker",
    "loads",
    "may_draw_random_numbers",
    "request",
    "within_task",
]
