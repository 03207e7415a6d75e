"""Tasks that raise, die or are cancelled, and drivers that are interrupted, forked or killed."""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import textwrap
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from firesteel import InheritableThread, SparkContext, TaskContext, inheritable_thread_target
from firesteel._tasks import Closure, Job, Task, request
from firesteel.errors import PySparkNotImplementedError, PythonException, SparkException
from firesteel.errors._py4j import Py4JJavaError

pool_only = pytest.mark.parametrize("placement", ["pool"], indirect=True)


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def is_running(pid):
    """An orphan that has ended may stay listed for as long as nothing waits for it."""
    command = ["ps", "-o", "stat=", "-p", str(pid)]
    state = subprocess.run(command, capture_output=True, text=True, check=False).stdout.strip()
    return state[:1] not in ("", "Z")


@pytest.fixture
def driver(saved, placement):
    """A function that starts a script, in which `sc` is defined, with the `firesteel` command."""
    started = []

    def start(script, *options):
        text = "import os, sys, time, pyspark\nsc = pyspark.SparkContext('local[2]')\n"
        setting = f"spark.firesteel.python.placement={placement}"
        path = saved(text + textwrap.dedent(script), "script.py")
        process = subprocess.Popen(
            [sys.executable, "-u", "-m", "firesteel", "--conf", setting, *options, path],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            env={**os.environ, "TMPDIR": os.path.dirname(path)},
        )
        started.append(process)
        return process

    yield start
    for process in started:
        with process:
            process.kill()


def test_an_exception_comes_back_once_with_the_users_own_frames(sc):
    def reciprocal(number):
        return 1 / number

    with pytest.raises(PythonException) as caught:
        sc.parallelize([0, 0], 2).map(reciprocal).collect()
    error, text = caught.value, str(caught.value)
    assert isinstance(error, Py4JJavaError)
    assert (error.getCondition(), error.getSqlState()) == ("PYTHON_EXCEPTION", "38000")
    assert (error.__cause__, error.__context__) == (None, None)
    assert (text.count("  File "), text.count("ZeroDivisionError")) == (1, 1)
    assert f'{__file__}", line' in text
    assert "return 1 / number" in text
    assert str(pickle.loads(pickle.dumps(error))) == text


@pytest.mark.parametrize("kind", [StopIteration, SystemExit, GeneratorExit, MemoryError])
def test_no_exception_passes_for_the_end_of_the_data(sc, kind):
    def give_up(_):
        raise kind

    with pytest.raises(PythonException, match=kind.__name__):
        sc.parallelize([1, 2]).map(give_up).collect()


def test_an_exception_need_not_be_picklable(sc):
    def fail(_):
        raise ValueError(threading.Lock())

    with pytest.raises(PythonException, match=r"ValueError: <unlocked _thread\.lock"):
        sc.parallelize([1]).foreach(fail)


def test_what_cannot_be_pickled_is_named(sc):
    class Client:
        def __init__(self):
            self.guard = threading.Lock()

    client = Client()
    with pytest.raises(pickle.PicklingError, match=r"(?s)_thread\.lock.*`client`.*`guard`"):
        sc.parallelize([1]).map(lambda _: client).collect()
    with pytest.raises(PythonException, match=r"_thread\.lock"):
        sc.parallelize([1]).map(lambda _: threading.Lock()).collect()


@pool_only
def test_a_message_that_cannot_be_loaded_is_an_error_and_the_next_task_runs(sc):
    class Poison:
        def __reduce__(self):
            return int, ("poison",)

    with Job() as job:
        with pytest.raises(PythonException, match="'poison'"):
            job.run([Task(Closure(print), (Poison(), bytes(5_000_000)))])
        with pytest.raises(PythonException, match="'poison'"):
            job.run([Task(Closure(lambda: (Poison(), bytes(5_000_000))))])
        assert job.run([Task(Closure(abs), (-1,))]) == [1]


def test_a_handlers_error_passes_the_users_except_clause(sc):
    def stubborn():
        try:
            return request(0)
        except Exception:
            return "swallowed"

    with Job() as job, pytest.raises(ZeroDivisionError):
        job.run([Task(Closure(stubborn), handler=lambda: lambda number: 1 / number)])


def test_the_context_and_rdds_are_for_the_driver_only(sc):
    numbers = sc.parallelize([1])
    with pytest.raises(pickle.PicklingError, match="CONTEXT_ONLY_VALID_ON_DRIVER"):
        numbers.map(lambda _: sc.parallelize([1])).collect()
    with pytest.raises(pickle.PicklingError, match="RDD_TRANSFORM_ONLY_VALID_ON_DRIVER"):
        numbers.map(lambda _: numbers.count()).collect()
    with pytest.raises(PythonException, match="CONTEXT_ONLY_VALID_ON_DRIVER"):
        numbers.foreach(lambda _: SparkContext.getOrCreate())


def test_what_needs_a_jvm_is_refused_by_name(spark):
    with pytest.raises(PySparkNotImplementedError, match=r"SparkContext\._jsc"):
        spark.sparkContext._jsc.hadoopConfiguration()
    with pytest.raises(PySparkNotImplementedError, match="gateway"):
        SparkContext(gateway=object())


def test_the_master_can_allow_a_task_to_raise_more_than_once(placement):
    with SparkContext("local[2, 3]") as sc:
        third_time = sc.parallelize([1], 1).map(
            lambda x: x // (TaskContext.get().attemptNumber() // 2)
        )
        assert third_time.collect() == [1]


@pool_only
def test_a_killed_workers_task_is_retried_and_counted_once(sc):
    count = sc.accumulator(0)

    def die_once(number):
        count.add(1)
        if number == 3 and TaskContext.get().attemptNumber() == 0:
            os.kill(os.getpid(), signal.SIGKILL)
        return number

    assert sc.parallelize(range(6), 3).map(die_once).collect() == list(range(6))
    assert count.value == 6


@pool_only
def test_a_barrier_stage_that_loses_a_worker_starts_again_whole(sc):
    def die_once():
        task = TaskContext.get()
        if (task.partitionId(), task.attemptNumber()) == (1, 0):
            os._exit(1)
        return task.allGather(str(task.attemptNumber()))

    with Job() as job:
        tasks = [Task(Closure(die_once), partition=index) for index in range(2)]
        assert job.run(tasks, barrier=True) == [["1", "1"]] * 2


@pool_only
def test_a_task_that_always_kills_its_worker_ends_in_an_error(sc):
    with pytest.raises(SparkException, match=r"4 times.*exited with code 7"):
        sc.parallelize([7], 1).foreach(os._exit)
    assert sc.parallelize([1, 2]).sum() == 3


@pool_only
def test_a_failure_stops_the_other_tasks(sc):
    with pytest.raises(PythonException, match="non-negative"):
        sc.parallelize([600, -1], 2).foreach(time.sleep)


@pytest.mark.parametrize(
    "cancel",
    [
        lambda sc: sc.cancelJobGroup("group"),
        lambda sc: sc.cancelJobsWithTag("tag"),
        SparkContext.cancelAllJobs,
    ],
)
def test_cancelling_stops_running_tasks_and_the_context_goes_on(sc, cancel, tmp_path):
    def spin(_):
        (tmp_path / "started").touch()
        while True:
            time.sleep(0.001)

    sc.setJobGroup("group", "spinning")
    sc.addJobTag("tag")
    tracker = sc.statusTracker()
    with ThreadPoolExecutor() as threads:
        job = threads.submit(inheritable_thread_target(sc.parallelize(range(4), 4).foreach), spin)
        wait_for((tmp_path / "started").exists)
        sc.cancelJobGroup("another")
        [job_id], [stage_id] = tracker.getActiveJobsIds(), tracker.getActiveStageIds()
        running = tracker.getJobInfo(job_id)
        cancel(sc)
        with pytest.raises(SparkException, match="cancelled"):
            job.result()
    assert running == (job_id, [stage_id], "RUNNING")
    assert tracker.getJobInfo(job_id).status == "FAILED"
    assert sc.parallelize([1, 2], 2).sum() == 3
    latest, _ = tracker.getJobIdsForGroup("group")
    assert tracker.getStageInfo(*tracker.getJobInfo(latest).stageIds)[3:] == (2, 0, 2, 0)


def test_stopping_the_context_ends_a_task_that_swallows_an_interruption(sc, tmp_path):
    def stubborn(_):
        for _ in range(2):
            with contextlib.suppress(BaseException):
                (tmp_path / "started").touch()
                while True:
                    time.sleep(0.001)

    with ThreadPoolExecutor() as threads:
        job = threads.submit(sc.parallelize([0], 1).foreach, stubborn)
        wait_for((tmp_path / "started").exists)
        sc.stop()
        with pytest.raises(SparkException, match="shut down"):
            job.result()


def test_only_an_inheritable_thread_has_its_parents_properties(spark):
    sc, seen = spark.sparkContext, []
    sc.addJobTag("parent")

    def look():
        seen.append(sc.getJobTags())
        sc.addJobTag("child")

    for kind in (threading.Thread, InheritableThread):
        thread = kind(target=look)
        thread.start()
        thread.join()
    assert (seen, sc.getJobTags()) == ([set(), {"parent"}], {"parent"})


def test_a_script_needs_no_main_guard_and_its_py_files_reach_the_tasks(driver, saved):
    script = """
        import enum, library
        class Colour(enum.Enum):
            RED = 1
        print(sc.parallelize([0]).map(lambda x: Colour(library.next_of(x))).first() is Colour.RED)
    """
    library = saved("import pyspark\ndef next_of(x): return x + 1", "elsewhere/library.py")
    assert driver(script, "--py-files", library).stdout.read() == "True\n"


def test_ctrl_c_stops_the_tasks_and_the_context_goes_on(driver):
    process = driver("""
        import signal
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            sc.parallelize([0, 1], 2).foreach(lambda x: (x or print("started"), time.sleep(600)))
        except KeyboardInterrupt:
            print(sc.parallelize([1, 2], 2).sum())
    """)
    assert process.stdout.readline() == "started\n"
    process.send_signal(signal.SIGINT)
    assert process.stdout.read() == "3\n"


@pool_only
@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a worker needs the GIL to end")
def test_no_worker_outlives_a_killed_driver_even_while_it_holds_the_gil(driver):
    process = driver("""
        def hold_the_gil(_):
            print(os.getpid())
            sum(range(10**12))
        sc.parallelize([0, 1], 2).foreach(hold_the_gil)
    """)
    workers = [int(process.stdout.readline()) for _ in range(2)]
    process.kill()
    wait_for(lambda: not any(map(is_running, workers)))


@pool_only
def test_a_forked_child_has_workers_of_its_own(driver):
    process = driver("""
        import warnings
        warnings.simplefilter("ignore")
        shared = sc.broadcast(0)
        def worker():
            return sc.parallelize([0], 1).map(lambda _: os.getpid() + shared.value).first()
        before = worker()
        if os.fork() == 0:
            print(worker() == before)
            sys.exit()
        os.wait()
        shared.unpersist()
        print(worker() == before)
    """)
    assert process.stdout.read() == "False\nTrue\n"
