"""Where tasks run, what they see there, and what comes back from them."""

import importlib
import os
import random
import sys
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib.util import module_from_spec, spec_from_file_location

import pytest

from firesteel import BarrierTaskContext, SparkConf, SparkContext, SparkFiles, TaskContext
from firesteel._tasks import Closure, Job, Task, request
from firesteel.errors import IllegalArgumentException, SparkException


def in_task(sc, function):
    return sc.parallelize([0], 1).map(lambda _: function()).collect()[0]


def processes(rdd):
    return rdd.map(lambda _: os.getpid()).collect()


def test_the_setting_forces_a_placement(sc, placement):
    inline = [pid == os.getpid() for pid in processes(sc.parallelize(range(4), 4))]
    assert inline == [placement == "inline"] * 4


def test_an_unknown_placement_is_refused():
    conf = SparkConf().set("spark.firesteel.python.placement", "nowhere")
    with SparkContext(conf=conf) as sc, pytest.raises(IllegalArgumentException, match="nowhere"):
        in_task(sc, int)


def test_tiny_work_is_inline_and_large_work_is_not(spark):
    with Job() as job:
        assert job.run([Task(Closure(os.getpid))]) == [os.getpid()]
        assert job.run([Task(Closure(os.getpid), large=True)]) != [os.getpid()]


def test_the_other_tasks_go_to_workers_while_a_slow_one_runs_inline(spark, tmp_path):
    def first_waits_for_second(index):
        while index == 0 and not (tmp_path / "1").exists():
            time.sleep(0.005)
        (tmp_path / str(index)).touch(exist_ok=False)
        return os.getpid()

    with Job() as job:
        pids = job.run([Task(Closure(first_waits_for_second), (index,)) for index in range(3)])
    assert [pid == os.getpid() for pid in pids] == [True, False, False]


def test_tasks_leave_the_drivers_random_numbers_alone(spark):
    state = random.getstate()
    spark.sparkContext.parallelize([1, 2]).map(lambda _: random.random()).collect()
    assert random.getstate() == state


def test_workers_serve_one_context_after_another_with_a_fixed_hash_seed():
    seen = set()
    for _ in range(3):
        with SparkContext("local[1]"), Job() as job:
            seen.add(job.run_one(Task(Closure(lambda: (os.getpid(), hash("a"))), pool=True)))
    assert [hashed for _, hashed in seen] == [4644417185603328019]


def test_each_task_has_its_own_copy_of_the_closure(sc):
    seen = []

    def remember(number):
        seen.append(number)
        return len(seen)

    assert sc.parallelize(range(4), 2).map(remember).collect() == [1, 2, 1, 2]
    assert seen == []


def test_instances_come_back_with_the_drivers_own_class_which_stays_as_it_was(sc):
    offsets = [1]

    @dataclass
    class Point:
        x: int

        def moved(self):
            return Point(self.x + offsets[0])

    assert sc.parallelize([Point(1), Point(2)]).map(Point.moved).collect() == [Point(2), Point(3)]
    offsets[0] = 10
    assert Point(0).moved() == Point(10)
    assert sc.parallelize([Point(1)]).map(Point.moved).collect() == [Point(11)]


def test_functions_of_a_module_that_is_not_on_the_path_work(sc, saved, monkeypatch):
    spec = spec_from_file_location("off_the_path", saved("def double(x): return 2 * x", "m.py"))
    module = module_from_spec(spec)
    monkeypatch.setitem(sys.modules, spec.name, module)
    spec.loader.exec_module(module)
    assert sc.parallelize([1, 2]).map(module.double).collect() == [2, 4]


def test_tasks_follow_the_drivers_process(sc, tmp_path, monkeypatch, local_zone, saved):
    def state():
        return os.getcwd(), os.getenv("FLAVOUR"), time.localtime(0).tm_hour

    assert in_task(sc, state) == (os.getcwd(), None, 0)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FLAVOUR", "mint")
    local_zone("JST-9")
    assert in_task(sc, state) == (str(tmp_path), "mint", 9)
    monkeypatch.delenv("FLAVOUR")
    assert in_task(sc, state)[1] is None


def test_executor_variables_reach_the_tasks_only():
    with SparkContext(environment={"FLAVOUR": "lime"}) as sc:
        seen = in_task(sc, lambda: (os.getenv("FLAVOUR"), os.getenv("OMP_NUM_THREADS")))
    assert seen == ("lime", os.getenv("OMP_NUM_THREADS", "1"))
    assert "FLAVOUR" not in os.environ


def test_what_tasks_print_goes_to_standard_error(sc, capsys):
    stdout = sys.stdout
    sc.parallelize(["é", "b"], 1).foreach(lambda text: print(text, end="|"))
    assert in_task(sc, lambda: os.write(1, b"")) == 0
    assert capsys.readouterr() == ("", "é|b|")
    assert sys.stdout is stdout


def test_the_task_context_tells_the_partition_and_the_local_properties(sc):
    def facts(_):
        task = TaskContext.get()
        return task.partitionId(), task.attemptNumber(), task.getLocalProperty("who"), task.cpus()

    sc.setLocalProperty("who", "me")
    assert sc.parallelize([0, 0], 2).map(facts).collect() == [(0, 0, "me", 1), (1, 0, "me", 1)]
    assert TaskContext.get() is None
    assert in_task(sc, TaskContext.get).getLocalProperty("who") == "me"


def test_barrier_tasks_meet(sc):
    def gather():
        task = BarrierTaskContext.get()
        task.barrier()
        return [task.allGather(f"{round}:{task.partitionId()}") for round in range(2)]

    tasks = [Task(Closure(gather), partition=index) for index in range(3)]
    with Job() as job:
        assert job.run(tasks[:2], barrier=True) == [[["0:0", "0:1"], ["1:0", "1:1"]]] * 2
        with pytest.raises(SparkException, match="3 tasks at once"):
            job.run(tasks, barrier=True)


def test_requests_carry_buffers_of_any_size(sc):
    payloads = [random.Random(size).randbytes(size) for size in (0, 1, 65_535, 65_536, 3_000_000)]

    def echo(count):
        return [bytes(request({"index": index})[0]) for index in range(count)]

    def handler():
        return lambda message: [memoryview(payloads[message["index"]])]

    with Job() as job:
        assert job.run_one(Task(Closure(echo), (len(payloads),), handler=handler)) == payloads


def test_a_handler_can_run_a_job_with_every_slot_taken(placement):
    def handler():
        return lambda number: sc.parallelize(range(number)).sum()

    with SparkContext("local[1]") as sc, Job() as job:
        assert job.run_one(Task(Closure(request), (5,), handler=handler)) == 10


def test_jobs_of_many_threads_share_the_slots(sc, tmp_path):
    def running_beside(number):
        mark = tmp_path / str(number)
        mark.touch()
        time.sleep(0.01)
        running = len(os.listdir(tmp_path))
        mark.unlink()
        return number, running

    def job(first):
        return sc.parallelize(range(first, first + 3), 3).map(running_beside).collect()

    with ThreadPoolExecutor(6) as threads:
        seen = [pair for pairs in threads.map(job, range(0, 18, 3)) for pair in pairs]
    assert [number for number, _ in seen] == list(range(18))
    assert max(running for _, running in seen) <= 2


def test_a_task_can_read_its_input_and_count_from_a_thread_of_its_own(sc):
    count = sc.accumulator(0)

    def consume(numbers):
        thread = threading.Thread(target=lambda: count.add(sum(numbers)))
        thread.start()
        thread.join()

    sc.parallelize(range(10), 4).coalesce(2).foreachPartition(consume)
    assert count.value == 45


def test_added_files_are_copies_that_go_with_the_context(sc, saved):
    sc.addFile(saved("first", "notes.txt"))
    saved("second", "notes.txt")
    sc.addFile(os.path.dirname(saved("deep", "folder/inner.txt")), recursive=True)

    def read(name):
        with open(SparkFiles.get(name)) as file:
            return file.read()

    assert sc.parallelize(["notes.txt", "folder/inner.txt"]).map(read).collect() == [
        "first",
        "deep",
    ]
    with pytest.raises(IllegalArgumentException, match="is taken"):
        sc.addFile(saved("other", "elsewhere/notes.txt"))
    with pytest.raises(SparkException, match="does not exist"):
        sc.addFile("missing.txt")
    root = SparkFiles.getRootDirectory()
    sc.stop()
    assert not os.path.exists(root)


@pytest.mark.parametrize("answer", [1, 2])
def test_added_modules_can_be_imported_afresh_by_each_context(sc, saved, tmp_path, answer):
    with zipfile.ZipFile(tmp_path / "library.zip", "w") as archive:
        archive.writestr("zipped/__init__.py", f"ANSWER = {answer}")
    sc.addPyFile(tmp_path / "library.zip")
    sc.addPyFile(saved(f"ANSWER = {answer}", "plain.py"))
    sc.addArchive(f"{tmp_path}/library.zip#unpacked")
    names = sc.parallelize(["zipped", "plain"])
    try:
        assert (
            names.map(lambda name: importlib.import_module(name).ANSWER).collect() == [answer] * 2
        )
    finally:
        sys.modules.pop("zipped", None)
        sys.modules.pop("plain", None)
    assert in_task(sc, lambda: os.listdir(SparkFiles.get("unpacked"))) == ["zipped"]
