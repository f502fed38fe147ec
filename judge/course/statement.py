"""A problem's statement, with the points and limits of a course."""

from judge.course.assignment import Part


def statement(part: Part) -> str:
    """In Markdown."""
    folder, settings = part.folder, part.settings
    points, limits, provided = settings.points, settings.limits, list(folder.provided())
    by_check = {f"Not allowed for {check.title}": check.forbid for check in folder.problem.checks}
    rules = {"Not allowed": folder.problem.forbid, **by_check, "Provided": provided[:20]}
    return "\n".join(
        [
            folder.read("statement.md"),
            "## Points and limits\n",
            *(f"- `{goal.id}`, {points[goal.id]} points: {goal.title}" for goal in folder.problem.goals),
            f"- CPU time: {limits.call_seconds:g} s a call, unless a case gives more, plus "
            f"{limits.seconds_per_item * 1000:g} ms for each item of input. Loading has {limits.load_seconds:g} s, "
            f"and the whole file {limits.total_seconds:g} s, of which loading and sleeping may take "
            f"{limits.waiting_seconds:g} s.",
            f"- Memory: {limits.memory_mb} MB. Recursion: {min(1000, limits.recursion):,} free frames, which "
            f"`sys.setrecursionlimit` can raise to {limits.recursion:,}.",
            f"- Imports: the standard library, {', '.join(['numpy', *settings.allowed_imports])}.",
            *(f"- {label}: {', '.join(f'`{name}`' for name in names)}." for label, names in rules.items() if names),
            "",
        ]
    )
