"""The cheapest set of chords, by dynamic programming in reading order.

A set costs a click for each chord, each flag, each *chain* (chords that lead to one another, and
so need one dig to start them) and each target that it leaves. All that matters to the chords still
to come is which of their mines and targets are touched, and which of them each chain reaches.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import islice

from minesweeper.solver.clicks.chords import ChordTable

STEPS = 45_000  # counted, not timed, so that a board has one answer on every machine
RIVALS = 4  # that each state is compared with
# What a flag, a target not yet opened and a chain are likely to save later. Tuned on Expert.
FLAG_WORTH, TARGET_WORTH, CHAIN_WORTH = 0.45, 0.6, 0.3

Chains = tuple[int, ...]
State = tuple[int, Chains]  # what is touched, and what each chain reaches
States = dict[State, tuple[int, int]]  # to the clicks more than 3BV, and the chords


def cheapest(table: ChordTable) -> tuple[int, bool]:
    """The chords, and whether no set is cheaper: to stay within its steps it may drop states."""
    touched_later, later = {}, 0
    for cell, chord in reversed(table.chords.items()):
        touched_later[cell] = later
        later |= chord.touches
    states: States = {(0, ()): (0, 0)}
    steps, exact = STEPS // (1 + later.bit_length() // 1_000), True  # long integers are slow
    for done, cell in enumerate(table.chords):
        following = _decide(table, states, cell, touched_later[cell])
        worth_keeping = _worth_keeping(table, following)
        width = max(steps // (len(table.chords) - done), 1)
        states = {it: following[it] for it in islice(worth_keeping, width)}
        exact = exact and not any(worth_keeping)
        steps -= len(states)
    cost, chosen = min(states.values())
    return chosen if cost < 0 else 0, exact


def _worth_keeping(table: ChordTable, states: States) -> Iterator[State]:
    """The most promising first, without those that another is sure to match."""
    mines, targets = table.mines, table.targets
    best_touched, best_chains = best = min(states, key=states.__getitem__)

    def promise(state: State) -> float:
        touched, chains = state
        worth = FLAG_WORTH * (touched & mines).bit_count() + CHAIN_WORTH * len(chains)
        return states[state][0] - worth + TARGET_WORTH * (touched & targets).bit_count()

    @cache
    def most_saved_by(chains: Chains) -> int:
        return sum(map(table.most_chains, (Counter(chains) - Counter(best_chains)).elements()))

    alike: dict[Chains, list[tuple[int, int]]] = defaultdict(list)
    for state in sorted(states, key=promise):
        (touched, chains), cost = state, states[state][0]
        assets, rivals = touched ^ targets, alike[chains]  # each may yet save a click
        behind = cost - states[best][0] - ((best_touched ^ touched) & assets).bit_count()
        if behind > 0 and behind >= most_saved_by(chains):
            continue
        if all(other + ((it ^ touched) & assets).bit_count() > cost for it, other in rivals):
            if len(rivals) < RIVALS:
                rivals.append((touched, cost))
            yield state


def _decide(table: ChordTable, states: States, cell: int, later: int) -> States:
    """Each state with and without a chord on this cell."""
    (touches, reaches), bit = table.chords[cell], 1 << cell
    mines, targets = touches & table.mines, touches & table.targets
    price = 2 + mines.bit_count() - targets.bit_count()  # 2: the chord, and its chain

    def onward(chains: Chains) -> Chains:
        return tuple(sorted(it & ~bit for it in chains if it != bit))

    @cache
    def outcomes(chains: Chains) -> tuple[Chains, Chains, int]:
        joined, apart = reaches & -bit, []
        for chain in chains:
            if chain & bit:
                joined |= chain
            else:
                apart.append(chain)
        return onward(chains), onward((*apart, joined)), price - len(chains) + len(apart)

    following: States = {}
    for (touched, chains), value in states.items():
        without, with_it, extra = outcomes(chains)
        state = touched & later, without
        following[state] = min(value, following.get(state, value))
        extra += (touched & targets).bit_count() - (touched & mines).bit_count()
        state, value = ((touched | touches) & later, with_it), (value[0] + extra, value[1] | bit)
        following[state] = min(value, following.get(state, value))
    return following
