"""Further questions to a submission, once its score is fixed."""

from collections.abc import Sequence

from judge.authoring import Case, Diagnosis, Failure, Fault, Outcome
from judge.grading.checking import Checked
from judge.grading.faults import OUT_OF_TIME
from judge.grading.session import Session


class OutOfTime(Exception):
    pass


class SessionLab:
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
        if self._seen[key].fault in (*OUT_OF_TIME, Fault.LOAD):
            raise OutOfTime  # silence is no evidence
        return self._seen[key]

    def run(self, case: Case) -> Failure | None:
        return self._untainted().run(case)

    def _untainted(self) -> Session:
        if self._keeps_state:
            self._session.reload()
        return self._session
