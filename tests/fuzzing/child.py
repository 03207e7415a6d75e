"""Runs an object's methods in a child process, so that a crash or a hang is a finding."""

import multiprocessing
from dataclasses import dataclass

SECONDS = 30


@dataclass
class Failure:
    """What came in the place of a result: an error's condition or class, `CRASH` or `HANG`."""

    condition: str
    message: str = ""

    @classmethod
    def of(cls, error):
        condition = error.getCondition() if hasattr(error, "getCondition") else None
        return cls(condition or type(error).__name__, str(error)[:500])

    def is_fault(self):
        """Whether no input could excuse it."""
        faults = ("INTERNAL_ERROR", "PanicException", "MemoryError", "CRASH", "HANG")
        return self.condition in faults or "[INTERNAL_ERROR]" in self.message


def serve(connection, make):
    subject = make()
    for method, arguments in iter(connection.recv, None):
        try:
            result = getattr(subject, method)(*arguments)
        except BaseException as error:  # A panic is not an `Exception`.
            result = Failure.of(error)
        connection.send(result)


class Child:
    """`make` builds the object. The process starts when it is needed, and again after a fault."""

    def __init__(self, make):
        self.make, self.process = make, None

    def call(self, method, *arguments):
        if not self.process:
            context = multiprocessing.get_context("spawn")
            self.connection, theirs = context.Pipe()
            self.process = context.Process(target=serve, args=(theirs, self.make), daemon=True)
            self.process.start()
            theirs.close()
        try:
            self.connection.send((method, arguments))
            if self.connection.poll(SECONDS):
                return self.connection.recv()
            failure = Failure("HANG", f"No answer in {SECONDS} seconds.")
        except (EOFError, ConnectionError):
            self.process.join()
            failure = Failure("CRASH", f"The exit code was {self.process.exitcode}.")
        self.close()
        return failure

    def close(self):
        if self.process:
            self.process.kill()
            self.process.join()
            self.connection.close()
            self.process = None
