"""A cohort at a glance. It holds one small row for each student, never the reports."""

import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from judge.common.text import plural
from judge.formats.escaping import for_log, for_markdown
from judge.formats.markdown import table
from judge.gradebook.marks import Mark
from judge.grading.report import Status
from judge.intake.students import Leftover

_TOP = 10
_LISTED_IN_A_TERMINAL = 15


@dataclass(frozen=True, slots=True)
class Row:
    id: str
    name: str
    mark: Mark
    late: bool = False
    file: str = ""
    page: str = ""
    no_grade: str = ""  # why the judge gave none
    score: int | None = None  # the judge's. What follows is there only with it
    accepted: bool = False
    goal_scores: tuple[int | None, ...] = ()
    statuses: tuple[Status | None, ...] = ()
    mistakes: tuple[str, ...] = ()
    relative_cpu: float | None = None  # of an accepted solution, against the problem's own
    metric: float | None = None
    isolation: str = ""
    fingerprint: str = ""

    @property
    def label(self) -> str:
        return self.id if self.name == self.id else f"{self.name} ({self.id})"


@dataclass(frozen=True)
class Section:
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[object]]
    note: str = ""


@dataclass(frozen=True)
class Summary:
    problem: str
    goals: dict[str, int]  # each goal's points
    students: Sequence[Row]
    newly_graded: int
    other_files: int = 0
    alike: Sequence[tuple[str, Sequence[Row]]] = ()
    moved: Sequence[tuple[Row, float | None]] = ()  # with the mark before
    roster_notes: Sequence[tuple[str, str]] = ()
    student_notes: Sequence[tuple[str, str]] = ()
    notices: Sequence[str] = ()  # these name no student
    uploads: Mapping[str, str] = field(default_factory=dict)  # files for the course site, with what to do with each

    @cached_property
    def rows(self) -> list[Row]:
        """The students whom the judge has graded."""
        return [row for row in self.students if row.score is not None]

    @cached_property
    def ungraded(self) -> list[Leftover]:
        """Those who have neither a grade nor a mark from the staff."""
        return [Leftover(row.id, row.file, row.no_grade) for row in self.students if not row.mark.is_given]

    @property
    def isolation(self) -> list[str]:
        return sorted({row.isolation for row in self.rows})

    @property
    def max_score(self) -> int:
        return sum(self.goals.values())

    @property
    def mistakes(self) -> list[tuple[str, int]]:
        return Counter(title for row in self.rows for title in row.mistakes).most_common()

    @property
    def headline(self) -> str:
        scores = [row.score or 0 for row in self.rows]
        text = f"{plural(len(scores), 'student')} graded ({self.newly_graded:,} in this run)"
        text += f", {len(self.ungraded):,} without a grade." if self.ungraded else "."
        if scores:
            text += f" Accepted: {sum(row.accepted for row in self.rows):,}."
            mean, median = statistics.fmean(scores), statistics.median(scores)
            text += f" Mean score {mean:.1f}, median {median:g}, of {self.max_score}."
        return f"{text} Isolation: {', '.join(self.isolation) or 'not needed'}."

    @property
    def goal_counts(self) -> list[tuple[str, int, int]]:
        """Each goal, with how many students have met it and how many are waiting."""
        counts = [Counter(row.statuses[index] for row in self.rows) for index in range(len(self.goals))]
        return [(goal, n[Status.MET], n[Status.WAITING]) for goal, n in zip(self.goals, counts, strict=True)]

    def share(self, students: int) -> float:
        return students / max(1, len(self.rows))

    def totals(self) -> list[Section]:
        """Nothing here names a student."""
        goals = [(g, f"{met:,}", f"{self.share(met):.0%}", f"{waiting:,}") for g, met, waiting in self.goal_counts]
        return [
            Section("Goals", ["Goal", "Met by", "Share", "Waiting"], goals),
            Section("Most common mistakes", ["Mistake", "Students"], self.mistakes[:_TOP]),
        ]

    def _leaderboard(self) -> Section:
        if measured := sorted((row.metric, row.label) for row in self.rows if row.metric is not None):
            numbers = [number for number, _ in measured]
            rows = [(numbers.index(number) + 1, label, f"{number:g}") for number, label in measured[:_TOP]]
            note = "Accepted solutions, by the problem's metric. Lower is better."
            return Section("Leaderboard", ["Rank", "Student", "Metric"], rows, note)
        timed = sorted((row for row in self.rows if row.relative_cpu), key=lambda row: row.relative_cpu or 0)
        return Section(
            "Leaderboard",
            ["Rank", "Student", "CPU time"],
            [(rank, row.label, f"{row.relative_cpu:.2f}x") for rank, row in enumerate(timed[:_TOP], start=1)],
            "Accepted solutions, by CPU time relative to the reference solution.",
        )

    def people(self) -> list[Section]:
        return [
            self._leaderboard(),
            Section(
                "Marks that moved",
                ["Student", "Before", "Now"],
                [
                    (row.label, "none" if old is None else f"{old:g}", row.mark.text or "none")
                    for row, old in self.moved
                ],
            ),
            Section(
                "Marks that are not simply the score",
                ["Student", "Score", "Mark", "What the student is told"],
                [
                    (row.label, "" if row.score is None else row.score, row.mark.text, " ".join(row.mark.reasons))
                    for row in self.students
                    if row.mark.reasons
                ],
            ),
            Section(
                "Without a grade",
                ["Student", "File", "Reason"],
                [(row.label, row.file, row.no_grade) for row in self.students if not row.mark.is_given],
            ),
            Section("Roster", ["Student", "What happened"], self.roster_notes),
            Section("Also worth knowing", ["Student", "What happened"], self.student_notes),
            Section(
                "For a person to review",
                ["Matches", "Students"],
                [(what, _names(rows)) for what, rows in self.alike],
                "Equal once names and comments are ignored. This costs no points. The shipped solutions are public.",
            ),
        ]

    def sections(self, *, totals_only: bool) -> list[Section]:
        return [section for section in [*self.totals(), *([] if totals_only else self.people())] if section.rows]


def _names(rows: Sequence[Row]) -> str:
    more = f", and {len(rows) - 20:,} more (see grades.csv)" if len(rows) > 20 else ""
    return ", ".join(row.label for row in rows[:20]) + more


def as_markdown(summary: Summary, *, totals_only: bool = False) -> str:
    parts = [f"# Results: {for_markdown(summary.problem)}", summary.headline, *map(for_markdown, summary.notices)]
    for section in summary.sections(totals_only=totals_only):
        parts += filter(None, [f"## {section.title}", section.note, table(section.headings, section.rows)])
    return "\n\n".join(parts) + "\n"


def section_as_text(section: Section, most_rows: int | None = None) -> str:
    rows = [[str(cell) for cell in row] for row in [section.headings, *section.rows[:most_rows]]]
    widths = [min(60, max(map(len, column))) for column in zip(*rows, strict=True)]
    lines = ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    return "\n".join([". ".join(filter(None, [section.title, section.note])), *lines])


def as_text(summary: Summary, *, totals_only: bool = False) -> str:
    parts = ["\n".join([summary.headline, *summary.notices])]
    for section in summary.sections(totals_only=totals_only):
        more = len(section.rows) - _LISTED_IN_A_TERMINAL
        parts.append(
            section_as_text(section, _LISTED_IN_A_TERMINAL) + f"\n  and {more:,} more in summary.md" * (more > 0)
        )
    return for_log("\n\n".join(parts)) + "\n"
