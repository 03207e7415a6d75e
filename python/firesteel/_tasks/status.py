"""What is remembered of jobs and stages, for the status tracker."""


class JobRecord:
    __slots__ = ("group", "id", "stages", "status")

    def __init__(self, group: str | None) -> None:
        self.id = 0
        self.group = group
        self.status = "RUNNING"
        self.stages: list[StageRecord] = []


class StageRecord:
    __slots__ = ("active", "completed", "failed", "id", "name", "tasks")

    def __init__(self, identity: int, name: str, tasks: int) -> None:
        self.id = identity
        self.name = name
        self.tasks = tasks
        self.active = self.completed = self.failed = 0
