"""A problem's statement, with the points and limits of a course."""

from judge.course.catalog import ProblemFolder
from judge.course.settings import Settings


def statement(folder: ProblemFolder, settings: Settings) -> str:
    """In Markdown."""
    points, limits = settings.goal_points(folder.problem.points), settings.limits
    return "\n".join(
        [
            folder.read("statement.md"),
            "## Points and limits\n",
            *(f"- `{goal.id}`, {points[goal.id]} points: {goal.title}" for goal in folder.problem.goals),
            f"- CPU time: {limits.call_seconds:g} s a call, plus {limits.seconds_per_item * 1000:g} ms for each item "
            f"of input. Loading has {limits.load_seconds:g} s, and the whole file {limits.total_seconds:g} s, "
            f"of which loading and sleeping may take {limits.waiting_seconds:g} s.",
            f"- Memory: {limits.memory_mb} MB. Recursion: {min(1000, limits.recursion):,} free frames, which "
            f"`sys.setrecursionlimit` can raise to {limits.recursion:,}.",
            f"- Imports: the standard library, {', '.join(['numpy', *settings.allowed_imports])}.\n",
        ]
    )
