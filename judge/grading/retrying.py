"""What is tried after a case fails. A file is always run as written first.

1. Alone, on the newly loaded file. If it passes there, earlier calls left something behind.
2. With the rescues that suit the fault. If it passes there, after the same calls, they stay on.

The choice depends on the kind of fault and on the file, never on where the file happened to be stopped.
"""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace

from judge.authoring import Case, Failure, Fault, Verdict
from judge.grading.faults import MEANINGS
from judge.grading.session import Session
from judge.sandbox.worker.messages import Rescue

COSTLY = (Verdict.TIME_LIMIT, Verdict.MEMORY_LIMIT, Verdict.LOAD_ERROR)  # to meet again and again
_NOT_CALLED = (Fault.LOAD, Fault.WAITING)
_SHOWN_LINES = 5
_log = logging.getLogger(__name__)


def attempt(case: Case, session: Session, *, keep_output: bool = True) -> Failure | None:
    """The case's failure, if one stands. It has `earlier` cases if it fails only after them."""
    earlier = tuple(session.history)
    failure = session.run(case, keep_output=keep_output)
    if not failure or case.kind == "stdio":  # a program has run alone, and what it prints is its answer
        return failure
    # Twice, so that a slow file can still be loaded if its process is lost later.
    if earlier and failure.verdict not in COSTLY and session.can_reload(2):
        session.reload()
        alone = session.run(case)
        failure, earlier = (alone, ()) if alone else (replace(failure, earlier=earlier), earlier)
    failure = _rescue(failure, earlier, session)
    if failure and failure.outcome.fault and session.can_reload(2):
        session.reload()  # what an exception left half done is part of that failure, not a second one
    return failure


def _rescue(failure: Failure, earlier: Sequence[Case], session: Session) -> Failure | None:
    """`earlier` are the calls that may have had a part in the failure."""
    before, was_called = session.rescues, failure.outcome.fault not in _NOT_CALLED
    if not was_called:
        session.release_reserve()
    elif failure.verdict not in COSTLY and not session.can_reload(1):
        return failure
    suited = MEANINGS[failure.outcome.fault].rescues & ~_needless(session)
    # A stopped test may have been setting things up, so the other rescues also get a turn without that one.
    for rescues in dict.fromkeys([before | suited, before | (suited & ~Rescue.NO_TRIALS)]):
        if rescues == before:
            break
        _log.debug("trying again with these rescues: %s", ", ".join(str(rescue.name).lower() for rescue in rescues))
        session.reload(rescues)
        if session.load():
            break
        if not was_called:
            return session.run(failure.case)  # it loads now, which it did not before
        session.drop_needless_rescues(_needless(session))
        # Without the same calls first, the rescue would get the credit for what loading again has cured.
        if session.rescues == before or not _replayed(earlier, session):
            break
        again = session.run(failure.case)
        if not again:
            return None
        if again.verdict is failure.verdict:
            break
        if again.mismatch and failure.verdict in COSTLY:
            failure = again  # the time went on printing, and this is the mistake behind it
    session.reload(before)
    return failure


def _replayed(cases: Sequence[Case], session: Session) -> bool:
    return not any(failure and failure.verdict in COSTLY for failure in map(session.run, cases))


def _needless(session: Session) -> Rescue:
    """The rescues that are known to change nothing in this file."""
    needless = Rescue.NONE if "sleep" in session.submission.code else Rescue.NO_PAUSES
    for rescues, loading in session.loadings.items():
        if not loading.failure and not loading.silenced:
            needless |= rescues & Rescue.QUIET
        # A silenced statement does not run, so it cannot show whether it is a test.
        if not loading.failure and not loading.stopped_a_trial and not loading.silenced:
            needless |= rescues & Rescue.NO_TRIALS
    return needless


def notes(session: Session) -> Iterator[str]:
    """All that was not run as it is written."""
    where, silenced = session.submission.where, session.loading.silenced
    yield from filter(None, [session.submission.note])
    for skipped in session.skipped:
        yield f"Skipped {'part of ' * skipped.in_part}{where(skipped.line)}: {skipped.reason}."
    if silenced:
        places = "; ".join(map(where, silenced[:_SHOWN_LINES])) + "; and more" * (len(silenced) > _SHOWN_LINES)
        yield f"Your file failed with its debug output, so that was turned off, which costs no points: {places}."
    if Rescue.NO_PAUSES in session.rescues:
        yield "Your file took too long with its pauses, so short sleeps were skipped, which costs no points."
