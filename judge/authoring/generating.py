"""Cases drawn from Hypothesis strategies. A failing one is shrunk through them, so it keeps their constraints."""

import contextlib
import random
import threading
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import platformdirs

from judge.authoring.cases import Case
from judge.authoring.making import authors_place, call, scenario, stdio

_MOST_CASES = 10_000
_HYPOTHESIS_IN_USE = threading.RLock()


class _Abandoned(BaseException):
    """Carries an error past Hypothesis, which would take it for a failure to shrink."""


@dataclass(frozen=True)
class Generated:
    """Given a check's `rng`, it returns the cases."""

    make: Callable[..., Case]
    turns: Any  # a strategy for positional and keyword arguments
    count: int
    place: str

    def __call__(self, rng: random.Random) -> list[Case]:
        seed = rng.getrandbits(64)
        drawn: dict[object, Case] = {}

        def keep(case: Case) -> bool:
            drawn.setdefault(case.identity, case)
            return False

        try:
            self._search(seed, keep)
        except Exception as error:
            vars(error).setdefault("written_at", self.place)
            raise
        return list(drawn.values())

    def _search(self, seed: int, is_wanted: Callable[[Case], bool]) -> Case | None:
        """One seed meets the same cases in the same order. From the first that is wanted, it looks for simpler ones."""
        import hypothesis  # slow to import, and not every problem uses it

        def case_of(turn: Any) -> Case:
            case = self.make(*turn[0], **({"kwargs": turn[1]} if turn[1] else {}))
            code = replace(case.code, place=self.place, search=partial(self._search, seed))
            return replace(case, code=code, is_generated=True)

        def condition(turn: Any) -> bool:
            try:
                return is_wanted(case_of(turn))
            except Exception as error:
                raise _Abandoned(error) from None

        settings = hypothesis.settings(
            hypothesis.settings.get_profile("default"),
            max_examples=self.count,
            phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
            database=None,
            deadline=None,
            verbosity=hypothesis.Verbosity.quiet,
        )
        try:
            with _repeatable():
                return case_of(hypothesis.find(self.turns, condition, settings=settings, random=random.Random(seed)))
        except hypothesis.errors.NoSuchExample:
            return None
        except hypothesis.errors.Unsatisfiable:
            raise ValueError("the strategies' filters let no example through") from None
        except _Abandoned as carrier:
            raise carrier.args[0] from None


def generated(
    target: str | Callable[..., Any],
    /,
    *strategies: Any,
    count: int = 100,
    args: Any = None,
    kwargs: Mapping[str, Any] | None = None,
    **keywords: Any,
) -> Generated:
    """Up to `count` cases of a function's name, a scenario, or `stdio`, with the other keywords of `call`.

    Give a strategy or a fixed value for each argument. Where they depend on each other, `args` draws a tuple of all.
    """
    from hypothesis import strategies as st  # slow to import, and not every problem uses it

    def drawn(thing: Any) -> Any:
        if callable(thing):
            raise TypeError(f"{getattr(thing, '__name__', thing)} is a function; call it to get a strategy")
        return thing if isinstance(thing, st.SearchStrategy) else st.just(thing)

    if type(count) is not int or not 1 <= count <= _MOST_CASES:
        raise TypeError(f"count must be a whole number from 1 to {_MOST_CASES:,}")
    if args is not None and strategies:
        raise TypeError("give either a strategy for each argument, or args= for all of them")
    positional = st.tuples(*map(drawn, strategies)) if args is None else drawn(args)
    named = st.fixed_dictionaries({name: drawn(thing) for name, thing in (kwargs or {}).items()})
    if isinstance(target, str):
        make = partial(call, target, **keywords)
    else:
        make = partial(stdio, **keywords) if target is stdio else partial(scenario, target, **keywords)
    return Generated(make, st.tuples(positional, named), count, "{}, line {}".format(*authors_place()))


@contextlib.contextmanager
def _repeatable() -> Iterator[None]:
    """Hypothesis mixes in constants from whatever modules are loaded, and keeps files in the current folder."""
    from hypothesis.configuration import set_hypothesis_home_dir
    from hypothesis.internal.conjecture.providers import HypothesisProvider

    provider: Any = HypothesisProvider
    with _HYPOTHESIS_IN_USE:
        usual, provider._maybe_draw_constant = provider._maybe_draw_constant, lambda *_, **__: None
        set_hypothesis_home_dir(platformdirs.user_cache_path("gradient-judge") / "hypothesis")
        try:
            yield
        finally:
            provider._maybe_draw_constant = usual
            set_hypothesis_home_dir(None)
