"""What a teacher should know after a run, beyond the marks."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from judge.cohort.attempts import Attempt
from judge.cohort.batch import grade_key
from judge.cohort.classroom import Classroom
from judge.cohort.inputs import Entered
from judge.cohort.outputs import why_not_graded
from judge.cohort.records import Place
from judge.cohort.standings import Standing
from judge.cohort.workers import Job
from judge.common.text import one_line, plural
from judge.course.seeds import seed_from_environment
from judge.gradebook.adjustments import Decision
from judge.gradebook.directory import as_person, as_student
from judge.gradebook.marks import Adjustment
from judge.gradebook.rosters import Roster


def on_the_class(
    room: Classroom, standings: Sequence[Standing], admitted: Mapping[str, Attempt], job: Job
) -> Iterator[str]:
    """None of these names a student."""
    students = [standing for standing in standings if not standing.is_from_roster]
    if absent := sum(standing.id not in admitted for standing in students):
        yield f"Not in this run, and kept as they were: {plural(absent, 'student')}."
    if stale := sum(s.grade.key not in {grade_key(job, a) for a in s.attempts} for s in students if s.grade):
        yield (
            f"Made with another seed, problem, settings or judge: {plural(stale, 'grade')}. "
            "Give their work as input to grade it again."
        )
    if seed_from_environment() not in (None, job.seed):
        yield "JUDGE_SEED was not used. A results folder keeps its seed, unless you pass --seed."
    undated = [standing.owner for standing in students if not (standing.owner.time or standing.is_late)]
    if room.settings.due and (count := sum(owner.site != "canvas" for owner in undated)):
        yield f"Counted as on time, since the time is not known: {plural(count, 'submission')}."
    if room.settings.late.percent_per_day and (count := sum(s.is_late and s.owner.site == "canvas" for s in students)):
        yield f"Canvas gives no times, so percent_per_day was not applied to {plural(count, 'submission')}."
    if not room.settings.due and any(vars(room.settings.late).values()) and any(s.owner.time for s in students):
        yield "Nothing was counted as late, since the settings have [late] but no `due`."


def on_students(
    standings: Sequence[Standing], entered: Entered, regraded: Collection[str], faults: Mapping[Place, str]
) -> Iterator[tuple[str, str]]:
    admitted, chosen = entered.admitted, entered.chosen
    for standing in (standing for standing in standings if not standing.is_from_roster):
        label, last = one_line(standing.owner.label), standing.attempts[-1]
        if standing.grade and (not last.work or last.place in faults):
            yield label, f"an earlier grade stands, since {last.file} has none: {why_not_graded(standing, faults)}"
        if standing.id in admitted and admitted[standing.id].number != last.number:
            yield label, f"this input's work is on record already, and {last.file} came after it"
        if standing.counted and standing.counted.was_a_tie:
            yield label, f"has several solutions, and {standing.counted.file} was graded on a tie; see not-graded.csv"
        if standing.id in chosen and standing.id not in regraded and standing.grade:
            yield label, "was not graded again, since the folder has no copy of their work; give it as input"


def on_adjustments(
    decisions: Sequence[Decision], given_now: Sequence[Decision], standings: Sequence[Standing], roster: Roster | None
) -> Iterator[tuple[str, str]]:
    by_target = {as_student(standing.id): standing for standing in standings}
    labels = {as_person(person): person.label for person in roster.people} if roster else {}
    labels |= {target: standing.owner.label for target, standing in by_target.items()}
    now = {decision.who for decision in given_now}
    for decision in (decision for decision in decisions if decision.adjustment != Adjustment()):
        label = one_line(labels.get(decision.who, decision.who.partition(" ")[2]))
        if decision.who not in labels:
            yield label, "has an adjustment, which waits until someone with this id is in the class"
        elif decision.adjustment.add and decision.who in by_target and not by_target[decision.who].mark.is_given:
            yield label, "has points to add, but no mark to add them to"
        elif given_now and decision.who not in now:
            yield label, "keeps an adjustment from an earlier file; a row with the id and empty cells takes it back"
