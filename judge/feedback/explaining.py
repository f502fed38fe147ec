"""Turn failures into findings: one for each distinct mistake, the most basic first."""

from collections.abc import Sequence
from dataclasses import replace

from judge.authoring import Case, Check, Diagnosis, Failure, Outcome, Problem
from judge.authoring.comparing import compare
from judge.common.text import one_line, visible
from judge.course.catalog import Suite
from judge.feedback import messages
from judge.feedback.reproducer import write_reproducer
from judge.feedback.shrinking import fails_afresh, shorten_history, shrink, told_afresh
from judge.grading.checking import Checked
from judge.grading.report import Finding, Verdict
from judge.grading.session import Session

_DIAGNOSIS_SECONDS = 15.0


class _OutOfTime(Exception):
    pass


class _Lab:
    def __init__(self, session: Session, checked: Checked) -> None:
        self.failures: Sequence[Failure] = list(checked.failures.values())
        self.diagnoses: Sequence[Diagnosis] = ()
        self._session = session
        self._keeps_state = checked.keeps_state
        self._seen: dict[tuple[str, bytes, bool], Outcome] = {}

    def observe(self, case: Case, *, trace: bool = False) -> Outcome:
        key = (case.function, case.payload, trace)
        if key not in self._seen:
            self._seen[key] = self._untainted().call(case, trace=trace)
        if self._seen[key].fault in ("total", "waiting", "load"):
            raise _OutOfTime  # silence is no evidence
        return self._seen[key]

    def run(self, case: Case) -> Failure | None:
        return self._untainted().run(case)

    def _untainted(self) -> Session:
        if self._keeps_state:
            self._session.reload()
        return self._session


def explain(
    problem: Problem, suite: Suite, session: Session, checked: Checked, counted: set[str]
) -> tuple[tuple[Finding, ...], dict[str, int]]:
    """The findings, and for each failed check the index of the finding that explains it."""
    session.allow_seconds(_DIAGNOSIS_SECONDS)
    lab, failures = _Lab(session, checked), checked.failures
    checks = [check for check in problem.checks if check.id in failures]
    # Advice that is worth no points waits until the points are earned.
    checks = [check for check in checks if check.id in counted] or checks
    checks.sort(key=lambda check: failures[check.id].verdict is not Verdict.MALFORMED_ANSWER)
    findings: list[Finding] = []
    index_of: dict[object, int] = {}
    finding_of = {}
    for check in checks:
        failure = failures[check.id]
        symptom = _symptom(failure)
        if symptom not in index_of:
            smallest, diagnosis = _investigate(failure, check, problem, suite, session, lab)
            identity = (
                diagnosis.code,
                diagnosis.subject,
                symptom if diagnosis.code == "runtime-error" else None,
            )
            if identity not in index_of:
                # A shrunk case that fails only in this well-used namespace would make a useless reproducer.
                if smallest.case is not failure.case and not fails_afresh(smallest, session):
                    smallest = failure
                index_of[identity] = len(findings)
                counts = check.id in counted
                if session.is_discreet and len(smallest.earlier) > 1:
                    findings.append(_without_cases(smallest, diagnosis, counts))
                else:
                    if session.is_discreet and smallest.verdict is not Verdict.LOAD_ERROR:
                        smallest = told_afresh(smallest, session, keep_output=not findings)
                    findings.append(_finding(smallest, diagnosis, problem, session, counts))
                lab.diagnoses = (*lab.diagnoses, diagnosis)
            index_of[symptom] = index_of[identity]
        finding_of[check.id] = index_of[symptom]
    return tuple(findings), finding_of


def _symptom(failure: Failure) -> object:
    """Equal for failures that plainly have one cause, so that it is investigated once."""
    outcome = failure.outcome
    if outcome.fault == "exception":
        return outcome.type, outcome.text if outcome.type == "NameError" else outcome.line
    if failure.mismatch and failure.mismatch.kind == "shape" and not failure.mismatch.place:
        return failure.case.function, type(outcome.answer)
    return failure.check


def _investigate(
    failure: Failure, check: Check, problem: Problem, suite: Suite, session: Session, lab: _Lab
) -> tuple[Failure, Diagnosis]:
    if failure.verdict is Verdict.LOAD_ERROR:
        return failure, messages.load_trouble(failure.outcome, session)[0]
    if failure.earlier:
        return shorten_history(failure, session), messages.STALE_STATE
    if failure.index and failure.outcome.fault not in ("changed-answer", "total", "waiting"):
        alone = replace(failure, case=failure.case.only(failure.index), index=0)
        if not fails_afresh(alone, session):
            return failure, messages.STALE_STATE
        failure = alone
    if problem.shrink:
        failure = shrink(failure, problem.shrink, lab.run)
    try:
        diagnosis = _known_mistake(failure, check, suite[check.id], lab)
        if not diagnosis and problem.diagnose:
            diagnosis = problem.diagnose(failure, lab)
    except _OutOfTime:
        diagnosis = None
    general = messages.general_diagnosis(failure)
    # Without a problem's own diagnosis, nothing says that two wrong functions share a cause.
    return failure, diagnosis or (general if problem.diagnose else replace(general, subject=failure.case.function))


def _known_mistake(failure: Failure, check: Check, cases: Sequence[Case], lab: _Lab) -> Diagnosis | None:
    for mistake in check.mistakes:
        for case in [failure.case, *cases]:
            outcome = lab.observe(case)
            try:
                predicted = mistake.model(*case.args[0])
            except ArithmeticError as error:
                borne_out = outcome.type == type(error).__name__
            else:
                borne_out = not outcome.fault and not compare(predicted, outcome.answer)
            if not borne_out:
                break
        else:
            return Diagnosis(mistake.code, mistake.title, mistake.hint, failure.case.function)
    return None


def _without_cases(failure: Failure, diagnosis: Diagnosis, counts: bool) -> Finding:
    """To show this failure would be to show a long run of the private cases."""
    message = f"A call that goes well alone went wrong after {len(failure.earlier)} other cases."
    return Finding(diagnosis.code, diagnosis.subject, diagnosis.title, message, diagnosis.hint, counts=counts)


def _finding(failure: Failure, diagnosis: Diagnosis, problem: Problem, session: Session, counts: bool) -> Finding:
    finding = Finding(diagnosis.code, diagnosis.subject, diagnosis.title, "", diagnosis.hint, counts=counts)
    if failure.verdict is Verdict.LOAD_ERROR:
        _, message, line = messages.load_trouble(failure.outcome, session)
    else:
        message = "\n".join(filter(None, [messages.facts(failure, problem, session.limits), diagnosis.evidence]))
        # Where slow code happened to be stopped is chance, and would distract from the evidence.
        line = 0 if failure.verdict is Verdict.TIME_LIMIT and diagnosis.evidence else failure.outcome.line
        finding = replace(
            finding,
            size=failure.case.size,
            reproducer=write_reproducer(failure, problem, session.limits),
            picture=problem.draw(failure) if problem.draw else "",
        )
    if line:
        where, text = session.submission.where(line), one_line(session.submission.line_text(line))
        finding = replace(finding, line=line, where=where, line_text=text)
    return replace(finding, message=visible(message))
