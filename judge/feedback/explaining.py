"""Turn failures into findings: one for each distinct mistake, the most basic first."""

import contextlib
import logging
from dataclasses import replace
from functools import partial

from judge.authoring import Diagnosis, Failure, Fault, Verdict
from judge.common.text import one_line, visible
from judge.course.suite import Suite, SuiteCheck
from judge.feedback import hints, messages, patterns
from judge.feedback.differences import differences
from judge.feedback.hooks import Hooks
from judge.feedback.lab import OutOfTime, SessionLab
from judge.feedback.loading import load_trouble, why_undefined
from judge.feedback.reproducer import write_reproducer
from judge.feedback.shrinking import fails_afresh, shorten_history, shrink, shrink_generated, told_afresh
from judge.grading.checking import Checked
from judge.grading.faults import OUT_OF_TIME
from judge.grading.report import Finding
from judge.grading.session import Session

_DIAGNOSIS_SECONDS = 15.0
_ABOUT_THE_FILE = (Verdict.LOAD_ERROR, Verdict.FORBIDDEN)  # and not about any case
_COME_FIRST = (Verdict.FORBIDDEN, Verdict.MALFORMED_ANSWER)
_log = logging.getLogger(__name__)


def explain(
    hooks: Hooks, suite: Suite, session: Session, checked: Checked, counted: set[str]
) -> tuple[tuple[Finding, ...], dict[str, int]]:
    """The findings, and for each failed check the index of the finding that explains it."""
    session.allow_seconds(_DIAGNOSIS_SECONDS)
    hidden = {check.id for check in suite.checks.values() if check.hidden}
    lab, failures = SessionLab(session, checked, hidden), checked.failures
    checks = [check for check in suite.checks.values() if check.id in failures]
    # Advice that is worth no points waits until the points are earned.
    checks = [check for check in checks if check.id in counted] or checks
    checks.sort(key=lambda check: (check.hidden, failures[check.id].verdict not in _COME_FIRST))
    findings: list[Finding] = []
    index_of: dict[object, int] = {}
    finding_of = {}
    for check in checks:
        failure = failures[check.id]
        is_secret = check.hidden and failure.verdict not in _ABOUT_THE_FILE
        symptom = hints.HIDDEN if is_secret else _symptom(failure)
        if is_secret and symptom not in index_of:
            index_of[symptom] = len(findings)
            findings.append(_without_cases(hints.HIDDEN, "Its cases are not shown.", check.id in counted))
        if symptom not in index_of:
            smallest, diagnosis = _investigate(failure, check, hooks, session, lab)
            _log.debug("check %s: shrunk, and diagnosed as %s", check.id, diagnosis.code)
            identity = (
                diagnosis.code,
                diagnosis.subject,
                symptom if diagnosis.code == "runtime-error" else None,
                failure.case.steps if diagnosis.code in ("wrong-answer", "malformed-return") else "",
            )
            if identity not in index_of:
                # A shrunk case that fails only in this well-used namespace would make a useless reproducer.
                if smallest.case is not failure.case and not fails_afresh(smallest, session):
                    smallest = failure
                index_of[identity] = len(findings)
                counts = check.id in counted
                if session.is_discreet and len(smallest.earlier) > 1:
                    # To show it would be to show a long run of the private cases.
                    message = f"A call that goes well alone went wrong after {len(smallest.earlier)} other cases."
                    findings.append(_without_cases(diagnosis, message, counts))
                else:
                    if session.is_discreet and smallest.verdict not in _ABOUT_THE_FILE:
                        smallest = told_afresh(smallest, session, keep_output=not findings)
                    findings.append(_finding(smallest, diagnosis, hooks, session, counts))
                lab.diagnoses = (*lab.diagnoses, diagnosis)
            index_of[symptom] = index_of[identity]
        finding_of[check.id] = index_of[symptom]
    return tuple(findings), finding_of


def _symptom(failure: Failure) -> object:
    """Equal for failures that plainly have one cause, so that it is investigated once."""
    outcome = failure.outcome
    if outcome.fault is Fault.EXCEPTION:
        is_in_a_step = outcome.step and not outcome.line
        return outcome.type, outcome.text if outcome.type == "NameError" or is_in_a_step else outcome.line
    if failure.mismatch and failure.mismatch.kind == "shape" and not failure.mismatch.place:
        return failure.case.function, failure.case.steps, type(outcome.answer)
    return failure.check


def _investigate(
    failure: Failure, check: SuiteCheck, hooks: Hooks, session: Session, lab: SessionLab
) -> tuple[Failure, Diagnosis]:
    if failure.verdict in _ABOUT_THE_FILE:
        return failure, load_trouble(failure.outcome, session)[0]
    if failure.earlier:
        return shorten_history(failure, session), hints.STALE_STATE
    if failure.index and failure.outcome.fault not in (Fault.CHANGED_ANSWER, *OUT_OF_TIME):
        alone = replace(failure, case=failure.case.only(failure.index), index=0)
        if not fails_afresh(alone, session):
            return failure, hints.STALE_STATE
        failure = alone
    if failure.case.is_generated and hooks.simplest:
        failure = shrink_generated(failure, partial(hooks.simplest, check.id, failure.case), lab.run)
    elif hooks.shrink:
        failure = shrink(failure, hooks.shrink, lab.run)
    general = hints.general_diagnosis(failure)
    with contextlib.suppress(OutOfTime):
        diagnosis = hints.known_mistake(failure, hooks.mistakes.get(check.id, ()), check.cases, lab)
        if diagnosis := diagnosis or (hooks.diagnose and hooks.diagnose(failure, lab)):
            return failure, diagnosis
        general = patterns.recognised(failure, general, check.cases, lab)
    # Without a problem's own diagnosis, nothing says that two wrong functions share a cause.
    return failure, general if hooks.diagnose else replace(general, subject=failure.case.function or None)


def _without_cases(diagnosis: Diagnosis, message: str, counts: bool) -> Finding:
    return Finding(diagnosis.code, diagnosis.subject, diagnosis.title, message, diagnosis.hint, counts=counts)


def _finding(failure: Failure, diagnosis: Diagnosis, hooks: Hooks, session: Session, counts: bool) -> Finding:
    finding = Finding(diagnosis.code, diagnosis.subject, diagnosis.title, "", diagnosis.hint, counts=counts)
    if failure.verdict in _ABOUT_THE_FILE:
        _, message, line = load_trouble(failure.outcome, session)
    else:
        extent = differences(failure, hooks) if diagnosis.code == "wrong-answer" else ""
        details = [extent, why_undefined(failure.outcome, session), diagnosis.evidence]
        message = "\n".join(filter(None, [messages.facts(failure, hooks, session.limits), *details]))
        # Where slow code happened to be stopped is chance, and would distract from the evidence.
        line = 0 if failure.verdict is Verdict.TIME_LIMIT and diagnosis.evidence else failure.outcome.line
        finding = replace(
            finding,
            size=failure.case.size,
            reproducer=write_reproducer(failure, hooks, session.limits),
            picture=hooks.draw(failure) if hooks.draw else "",
        )
    if line:
        where, text = session.submission.where(line), one_line(session.submission.line_text(line))
        finding = replace(finding, line=line, where=where, line_text=text)
    return replace(finding, message=visible(message))
