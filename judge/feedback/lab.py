"""Further questions to a submission, once its score is fixed."""

from collections.abc import Collection, Sequence

from judge.authoring import Case, Diagnosis, Failure, Fault, Outcome
from judge.grading.checking import Checked
from judge.grading.faults import OUT_OF_TIME
from judge.grading.session import Session


class OutOfTime(Exception):
    pass


class SessionLab:
    def __init__(self, session: Session, checked: Checked, hidden: Collection[str]) -> None:
        self.failures: Sequence[Failure] = [failure for id, failure in checked.failures.items() if id not in hidden]
        self.diagnoses: Sequence[Diagnosis] = ()
        self._session = session
        self._keeps_state = checked.keeps_state
        self._seen: dict[object, Outcome] = {}

    def observe(self, case: Case, *, trace: bool = False, listen: bool = False) -> Outcome:
        key = (case.function, case.steps, case.payload, case.is_typed, trace, listen)
        if key not in self._seen:
            self._seen[key] = self._untainted().call(case, trace=trace, listen=listen)
        if self._seen[key].fault in (*OUT_OF_TIME, Fault.LOAD):
            raise OutOfTime  # silence is no evidence
        return self._seen[key]

    def run(self, case: Case) -> Failure | None:
        return self._untainted().run(case)

    def _untainted(self) -> Session:
        if self._keeps_state:
            self._session.reload()
        return self._session
