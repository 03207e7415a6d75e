"""Runs a program again and again, and ends it at each of its changes to the file system in turn.

The program is not modified. A seccomp filter makes the kernel hold each of its threads before any
call that changes a file, until a supervisor lets the call go on, fails it or kills the process.
The supervisor is this file run as a script. It imports firesteel once and forks for each run.
"""

import ctypes
import fcntl
import itertools
import json
import os
import platform
import select
import signal
import socket
import stat
import struct
import subprocess
import sys
import traceback
from typing import NamedTuple

# Each kind of change, with the numbers of its calls on x86-64 and on Arm.
CHANGES = {
    "open": ([257], [56]),
    "write": ([1, 18, 20, 296], [64, 66, 68, 70]),
    "truncate": ([76, 77], [45, 46]),
    "mkdir": ([83, 258], [34]),
    "link": ([86, 265, 88, 266], [37, 36]),
    "rename": ([82, 264], [38]),
    "exchange": ([316], [276]),
    "remove": ([84, 87, 263], [35]),
    "chmod": ([90, 91, 268], [52, 53]),
    "sync": ([74, 75], [82, 83]),
}
ARM = platform.machine() == "aarch64"
KINDS = {number: kind for kind, numbers in CHANGES.items() for number in numbers[ARM]}
SECCOMP = 277 if ARM else 317
RECEIVE, SEND = 0xC0502100, 0xC0182101


class Run(NamedTuple):
    """The kinds of the changes that a program tried, and its exit code or minus its signal."""

    changes: list
    code: int


class Supervisor:
    def __init__(self):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen([sys.executable, __file__], text=True, **pipes)

    def close(self):
        self.process.communicate()

    def run(self, program, *, stop=0, error=None, refuse=None):
        """Runs Python source text, and kills it just before its change number `stop`.

        With an `error` number, that change fails instead. `refuse` has an error number for each
        kind of change that the file system is to lack.
        """
        print(json.dumps([program, stop, error, refuse or {}]), file=self.process.stdin, flush=True)
        return Run(*json.loads(self.process.stdout.readline()))

    def each_step(self, program, prepare, **faults):
        """Yields a run that is stopped at each change in turn, and last one that is not stopped.

        `prepare` is called before each.
        """
        for stop in itertools.count(1):
            prepare()
            run = self.run(program, stop=stop, **faults)
            if len(run.changes) < stop:
                assert run.code == 0, "the program fails by itself"
                assert stop > 1, "the program changes nothing"
                yield run
                return
            assert faults.get("error") or run.code == -signal.SIGKILL
            yield run


def hold_changes():
    """Installs the filter, and gives the descriptor on which held calls arrive."""
    load_number, equals, answer, allow, notify = 0x20, 0x15, 0x06, 0x7FFF0000, 0x7FC00000
    tests = [(equals, len(KINDS) - at, 0, number) for at, number in enumerate(KINDS)]
    steps = [(load_number, 0, 0, 0), *tests, (answer, 0, 0, allow), (answer, 0, 0, notify)]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    libc = ctypes.CDLL(None, use_errno=True)
    no_new_privileges, set_filter, new_listener = 38, 1, 8
    libc.prctl(no_new_privileges, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    described = struct.pack("HP", len(steps), ctypes.addressof(code))
    listener = libc.syscall(*map(ctypes.c_long, (SECCOMP, set_filter, new_listener)), described)
    if listener < 0:
        raise OSError(ctypes.get_errno(), "seccomp")
    return listener


def is_change(kind, thread, arguments):
    if kind == "open":
        return arguments[2] & (os.O_CREAT | os.O_TRUNC)
    if kind == "write":
        descriptor = arguments[0] & 0xFFFFFFFF
        return descriptor > 2 and stat.S_ISREG(os.stat(f"/proc/{thread}/fd/{descriptor}").st_mode)
    return True


def supervise(child, listener, stop, error, refuse):
    changes, ended = [], os.pidfd_open(child)
    while ended not in select.select([listener, ended], [], [])[0]:
        try:
            call = bytearray(80)
            fcntl.ioctl(listener, RECEIVE, call)
            key, thread, _, number, _, _, *arguments = struct.unpack("QIIiIQ6Q", call)
            kind = KINDS[number]
            failure = refuse.get(kind, 0)
            if not failure and is_change(kind, thread, arguments):
                changes.append(kind)
                if len(changes) == stop and not error:
                    os.kill(child, signal.SIGKILL)
                    break
                failure = error if len(changes) == stop else 0
            fcntl.ioctl(listener, SEND, struct.pack("QqiI", key, 0, -failure, not failure))
        except FileNotFoundError:
            continue  # The thread has ended, or a signal has woken it.
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    os.close(ended)
    os.close(listener)
    return changes, code


def run_child(program, channel):
    try:
        os.dup2(2, 1)
        socket.send_fds(channel, [b"."], [hold_changes()])
        exec(program, {"__name__": "__main__"})
        os._exit(0)
    except BaseException:
        traceback.print_exc()
        os._exit(1)


def serve():
    sys.dont_write_bytecode = True
    from firesteel.sql import SparkSession  # noqa: F401

    for request in sys.stdin:
        program, *faults = json.loads(request)
        ours, theirs = socket.socketpair()
        with ours:
            with theirs:
                if (child := os.fork()) == 0:
                    run_child(program, theirs)
            [listener] = socket.recv_fds(ours, 1, 1)[1]
        print(json.dumps(supervise(child, listener, *faults)), flush=True)


if __name__ == "__main__":
    serve()
