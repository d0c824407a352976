"""Measures a `Session` beside stating and solving the problem afresh. It needs a release build and a quiet machine."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

import trimtab
from trimtab.specs import BalanceSpec, CapacitySpec, GroupCountSpec

Result = TypeVar("Result")
DIMENSIONS = ("cpu", "disk")
TASKS_PER_HOST = 50
CHURN = 20
TIME_LIMIT = 10


def timed(run: Callable[[], Result]) -> tuple[float, Result]:
    began = time.perf_counter()
    result = run()
    return time.perf_counter() - began, result


class Fleet:
    """Tasks in jobs of three, which are spread over racks, on hosts that are 70% full. It keeps its own columns."""

    def __init__(self, tasks: int, formula: str) -> None:
        self.random, self.hosts, self.formula = np.random.default_rng(0), tasks // TASKS_PER_HOST, formula
        self.ids = np.arange(tasks)
        self.sizes = {dimension: self.draw(tasks) for dimension in DIMENSIONS}
        self.capacity = self.sizes["cpu"].sum() / self.hosts / 0.7
        self.places = self.random.integers(0, self.hosts, tasks)
        self.row_of, self.next_id = dict(enumerate(range(tasks))), tasks

    def draw(self, count: int) -> Any:
        return self.random.lognormal(0, 0.5, count)

    def problem(self) -> trimtab.Problem:
        return trimtab.Problem.from_arrays(
            object_name="task",
            container_name="host",
            objects=self.ids,
            containers=self.hosts,
            indices=self.places,
            partitions={"job": self.ids // 3},
            scopes={"rack": np.arange(self.hosts) // 20},
            object_dimensions=self.sizes,
            container_dimensions=dict.fromkeys(DIMENSIONS, self.capacity),
            constraints=[
                *(CapacitySpec(dimension=dimension) for dimension in DIMENSIONS),
                GroupCountSpec(scope="rack", partition_name="job"),
            ],
            goals=[BalanceSpec(dimension=dimension, formula=self.formula) for dimension in DIMENSIONS],  # type: ignore[arg-type]
        )

    def change(self, count: int) -> tuple[dict[str, Any], Any, dict[str, Any]]:
        """So many sizes change by about a tenth, and some tasks give way to new ones. Gives the edits."""
        rows = self.random.choice(len(self.ids), count + CHURN, replace=False)
        changed, replaced = rows[:count], rows[count:]
        self.sizes["cpu"][changed] *= self.random.lognormal(0, 0.1, count)
        gone, new = self.ids[replaced], np.arange(self.next_id, self.next_id + CHURN)
        self.ids[replaced], self.places[replaced], self.next_id = new, -1, self.next_id + CHURN
        for row, old, task in zip(replaced.tolist(), gone.tolist(), new.tolist(), strict=True):
            del self.row_of[old]
            self.row_of[task] = row
        for sizes in self.sizes.values():
            sizes[replaced] = self.draw(CHURN)
        arrivals = {"task": new, "job": new // 3, **{name: sizes[replaced] for name, sizes in self.sizes.items()}}
        return {"task": self.ids[changed], "cpu": self.sizes["cpu"][changed]}, gone, arrivals

    def follow(self, moves: trimtab.Table) -> None:
        self.places[[self.row_of[task] for task in moves.columns["object"]]] = moves.columns["to"]


def settled(fleet: Fleet) -> trimtab.Session:
    fleet.places = np.array(trimtab.solve(fleet.problem(), time_limit=TIME_LIMIT).assignment.indices)
    session = trimtab.Session(fleet.problem())
    session.commit(step := session.solve(time_limit=TIME_LIMIT))
    fleet.follow(step.moves)
    return session


def tick(fleet: Fleet, session: trimtab.Session) -> tuple[float, int]:
    """The seconds that it takes to edit, solve and read back, and the number of moves."""
    changed, gone, arrivals = fleet.change(len(fleet.ids) // 1000)
    began = time.perf_counter()
    session.update(changed)
    session.remove(gone)
    session.add(arrivals)
    session.commit(step := session.solve())
    fleet.follow(step.moves)
    assert step.ok
    return time.perf_counter() - began, len(step.moves)


def speed(tasks: int, formula: str) -> None:
    shuffled = sum(trimtab.score((fleet := Fleet(tasks, formula)).problem()).goals.values())
    session = settled(fleet)
    print(f"The goals cost {shuffled:.4g} at random, and {session.score().objective[0]:.4g} once solved.", flush=True)
    seconds, moves = np.mean([tick(fleet, session) for _ in range(200)], axis=0)
    rebuild, fresh = timed(lambda: trimtab.solve(fleet.problem(), time_limit=TIME_LIMIT))
    calm = trimtab.solve(fleet.problem(), time_limit=TIME_LIMIT, min_gain=session.solve().min_gain)
    print(f"Afresh at the same price, {len(calm.moves)} moves reach {calm.final_score.objective[0]:.4g}.")
    print(f"Rebuilding and solving takes {rebuild:.2f} s and {len(fresh.moves)} moves.")
    print(f"A tick takes {1e3 * seconds:.1f} ms and {moves:.0f} moves: {rebuild / seconds:.0f} times faster.")
    print(f"The objective is {session.score().objective[0]:.4g}, and afresh {fresh.final_score.objective[0]:.4g}.")
    rows = ({"task": -at, "job": at, **dict(zip(DIMENSIONS, fleet.draw(2), strict=True))} for at in range(1, 1001))
    median, worst = np.percentile([timed(lambda row=row: session.place(row))[0] for row in rows], [50, 99])  # type: ignore[misc]
    print(f"Placing takes {1e3 * median:.2f} ms, and {1e3 * worst:.2f} at p99: {rebuild / worst:.0f} times faster.")
    assert session.score().feasible


def memory(tasks: int, formula: str) -> None:
    session = settled(fleet := Fleet(tasks, formula))
    for ticks in range(1, 10_001):
        tick(fleet, session)
        if ticks % 1000 == 0:
            own, afresh = session.score().objective[0], trimtab.score(fleet.problem()).objective[0]
            resident = int(Path("/proc/self/statm").read_text().split()[1]) / 256
            print(f"{ticks} ticks: {resident:.0f} MiB; objective {own:.12g}, and afresh {afresh:.12g}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["speed", "memory"])
    parser.add_argument("tasks", type=int)
    parser.add_argument("--formula", default="LINEAR", help="of the goals for balance")
    arguments = parser.parse_args()
    {"speed": speed, "memory": memory}[arguments.measure](arguments.tasks, arguments.formula)
