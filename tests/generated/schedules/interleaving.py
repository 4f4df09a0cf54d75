"""Looks for one order of all threads' accesses in which each read gives what memory then holds.

That is NP-complete in general, so the caller promises two things. A cell never returns to a value that it has left, so a
value names its writer. And a cell that takes `Merge`s takes no stores. Then nearly every access that can go next may as
well go next. Only a store whose value somebody saw is a real choice, and the search tries each of those. From
a dead end it goes back to before the first state that it can prove hopeless.

Sets of accesses are integers, with a bit for each.
"""

import bisect
import collections
import dataclasses
import functools
import graphlib
import operator
from collections.abc import Callable

from harness.launch import Failure

PATIENCE = 500  # Dead ends, after which the search fails rather than hangs.


class Illegal(Failure):
    pass


@dataclasses.dataclass
class Merge:
    """An atomic whose result is unused. A value of the cell that it `shows_in` may have come after it.

    One that it is `proved_by` must have, unless that is the first value, or another atomic brought the same term.
    """

    cell: object
    term: int
    apply: Callable
    shows_in: Callable
    proved_by: Callable


@dataclasses.dataclass(eq=False)
class Access:
    """One indivisible step, with the values of the cells that it read and wrote. A barrier is a step with none."""

    name: str
    after: list
    reads: dict = dataclasses.field(default_factory=dict)
    writes: dict = dataclasses.field(default_factory=dict)
    merge: Merge | None = None

    def changes(self):
        return {cell: value for cell, value in self.writes.items() if self.reads.get(cell) != value}


def predecessors(accesses):
    """What must precede each access: its thread's past, the writers of what it read, the readers of what it replaced."""
    writers, readers = {}, collections.defaultdict(list)
    for access in accesses:
        for held in access.reads.items():
            readers[held].append(access)
        for held in access.changes().items():
            if writers.setdefault(held, access) is not access:
                raise Illegal(f"{held[0]} became {held[1]:#x} twice: by {writers[held].name} and by {access.name}")
    before = {access: list(access.after) for access in accesses}
    for access in accesses:
        for held in access.reads.items():
            before[access] += [writers[held]] if held in writers else []
            before[access] += (
                [other for other in readers[held] if other is not access] if held[0] in access.changes() else []
            )
    return before


def place_merges(before, start):
    merges, readers = collections.defaultdict(list), collections.defaultdict(list)
    for access in before:
        if access.merge:
            merges[access.merge.cell, access.merge.term].append(access)
        for cell, value in access.reads.items():
            readers[cell].append((access, value, access.writes.get(cell, value)))
    for (cell, _), alike in merges.items():
        merge = alike[0].merge
        earlier = [(reader, new) for reader, old, new in readers[cell] if not merge.shows_in(old)]
        for access in alike:
            before[access] += [reader for reader, _ in earlier]
        if len(alike) == 1 and not any(map(merge.shows_in, (start[cell], *(new for _, new in earlier)))):
            for reader in (reader for reader, old, _ in readers[cell] if merge.proved_by(old)):
                before[reader] += alike


class Constraints:
    """All that is known about the order of the accesses that are left, or Illegal if it has a cycle.

    A *run* is a value of a cell that was stored or is there now, and what atomics make of it. Runs cannot overlap.
    """

    def __init__(self, before, bit, left, memory):
        self.bit = bit
        self.before = {x: [y for y in earlier if bit[y] & left] for x, earlier in before.items() if bit[x] & left}
        self.stores = collections.defaultdict(int)  # By cell: the writes that do not read it.
        for access in self.before:
            for cell in access.writes.keys() - access.reads.keys():
                self.stores[cell] |= bit[access]
        self.close()
        while self.separate_runs(memory):
            self.close()
        self.followers = {access: [] for access in self.before}
        for access, earlier in self.before.items():
            for other in set(earlier):
                self.followers[other].append(access)

    def close(self):
        try:
            self.order = list(graphlib.TopologicalSorter(self.before).static_order())
        except graphlib.CycleError as error:
            raise Illegal("each must precede the next: " + "; ".join(a.name for a in error.args[1][:12])) from None
        self.past = {}  # The access and all that must precede it.
        for access in self.order:
            self.past[access] = functools.reduce(
                operator.or_, map(self.past.get, self.before[access]), self.bit[access]
            )
        self.rest = collections.defaultdict(list)  # By cell and value: the rest of its run.
        self.owed = collections.defaultdict(int)  # That, and all that must precede it.
        for access in reversed(self.order):
            for held in access.reads.items():
                self.rest[held].append(access)
                self.owed[held] |= self.past[access]
                if (made := (held[0], access.writes.get(*held))) != held and self.stores[held[0]]:
                    self.rest[held] += self.rest[made]
                    self.owed[held] |= self.owed[made]

    def separate_runs(self, memory):
        """A run that starts before any part of another ends before that one starts. Tells whether this is news."""
        has_news, by_cell = False, collections.defaultdict(list)
        for store in self.order:
            for cell in store.writes.keys() - store.reads.keys():
                by_cell[cell].append(store)
        for cell, stores in by_cell.items():
            for store in stores:
                reach = self.past[store] | self.owed[cell, store.writes[cell]]
                earlier = [other for other in reversed(stores) if other is not store and self.bit[other] & reach]
                known = self.past[store] ^ self.bit[store]
                for first, value in [*(([other], other.writes[cell]) for other in earlier), ([], memory[cell])]:
                    for access in self.rest[cell, value] + first:
                        if not self.bit[access] & known:
                            self.before[store].append(access)
                            known, has_news = known | self.past[access], True
        return has_news


class State:
    """Part of an interleaving: the accesses that are left, the memory, and those that wait for nothing but memory."""

    def __init__(self, known, left, memory, ready=None):
        self.known, self.left, self.memory, self.tried = known, left, dict(memory), set()
        self.ready = [access for access in known.order if not known.before[access]] if ready is None else ready

    def can_go(self, access):
        known, memory = self.known, self.memory
        return all(memory[cell] == value for cell, value in access.reads.items()) and not any(
            known.owed[cell, memory[cell]] & self.left for cell in access.writes if cell not in access.reads
        )

    def is_choice(self, access):
        return not access.reads and any(self.known.owed[held] for held in access.writes.items())

    def advance(self, chosen):
        """Makes the chosen access, and then all that are no choice and can go."""
        known, has_moved = self.known, True
        while has_moved:
            queue, self.ready, has_moved = list(self.ready), [], False
            for access in queue:
                if access is not chosen and (self.is_choice(access) or not self.can_go(access)):
                    self.ready.append(access)
                    continue
                self.memory.update(access.writes)
                if merge := access.merge:
                    self.memory[merge.cell] = merge.apply(self.memory[merge.cell])
                self.left, has_moved = self.left ^ known.bit[access], True
                queue += [x for x in known.followers[access] if known.past[x] & self.left == known.bit[x]]
        return self

    def deadlocks(self, store):
        """Whether the store's run would wait, through the runs that are under way, for a store to the same cell."""
        known, left = self.known, self.left ^ self.known.bit[store]
        busy = [(known.stores[c], known.owed[c, self.memory[c]]) for c in known.stores if c not in store.writes]
        for held in store.writes.items():
            debt, counted = known.owed[held] & left, 0
            while debt != counted:
                counted = debt
                debt |= functools.reduce(operator.or_, (owed for stores, owed in busy if stores & debt), 0) & left
            if debt & known.stores[held[0]]:
                return True
        return False

    def next_try(self):
        """The state after an untried store, if there is one. That whose runs can end soonest goes first."""

        def debt(store):
            return max((self.known.owed[held] & self.left).bit_count() for held in store.writes.items())

        for store in sorted((x for x in self.ready if x not in self.tried and self.can_go(x)), key=debt):
            self.tried.add(store)
            if not self.deadlocks(store):
                return State(self.known, self.left, self.memory, self.ready).advance(store)

    def is_hopeless(self):
        """Otherwise, the state learns what its choices so far imply."""
        try:
            self.known = Constraints(self.known.before, self.known.bit, self.left, self.memory)
        except Illegal:
            return True
        self.ready = [access for access in self.known.order if not self.known.before[access]]
        return False


def describe(access, memory):
    wrong = [(cell, value) for cell, value in access.reads.items() if memory[cell] != value]
    return access.name + "".join(
        f", which saw {value:#x} in {cell}, not {memory[cell]:#x}" for cell, value in wrong[:2]
    )


def require_legal(accesses, start, end):
    """Raises Illegal unless some order of the accesses leads from the cells at the start to those at the end."""
    before = predecessors([*accesses, Access("the end", list(accesses), end)])
    place_merges(before, start)
    bit, everything = {access: 1 << index for index, access in enumerate(before)}, (1 << len(before)) - 1
    path = [State(Constraints(before, bit, everything, start), everything, start).advance(None)]
    for _ in range(PATIENCE):
        while path[-1].left and (state := path[-1].next_try()):
            path.append(state)
        stuck = path.pop()
        if not stuck.left:
            return
        del path[bisect.bisect_left(path, True, key=State.is_hopeless) :]
        if not path:
            raise Illegal("no order goes on from: " + "; ".join(describe(x, stuck.memory) for x in stuck.ready[:6]))
    raise Failure("the search for an order gave up")
