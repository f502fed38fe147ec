"""A student's attempts, where a download holds each upload apart. Not every upload is a new attempt at the work."""

from dataclasses import replace
from itertools import groupby

from judge.common.text import one_line
from judge.intake.choosing import Choice, choose
from judge.intake.students import Leftover, Student, leftover
from judge.intake.wanted import Wanted


def choose_in_each(student: Student, wanted: Wanted) -> tuple[list[Choice], list[Leftover]]:
    """A choice for each attempt, oldest first, and the files that are not graded."""
    choices: list[Choice] = []
    leftovers: list[Leftover] = []
    files = sorted(student.files, key=lambda file: file[0].time)
    uploads = [list(group) for _, group in groupby(files, key=lambda file: file[0].time)] or [[]]
    solution = None  # the files of the last upload that held the work
    for count, upload in enumerate(uploads, start=1):
        owner = replace(student.owner, time=upload[0][0].time if upload else "")
        so_far = [file for earlier in reversed(uploads[:count]) for file in earlier]
        choice = choose(Student(owner, upload), wanted, so_far[len(upload) :])
        if not choice.is_beside_the_work:
            solution = upload
        elif solution:  # a report or a test changes nothing, but a module may complete the work
            choice = choose(Student(owner, solution), wanted, [file for file in so_far if file not in solution])
            if choice.work == choices[-1].work:
                why = "it came later, and does not hold the work"
                leftovers += [leftover(owner.id, entry, why) for _, entry in upload]
                continue
        choices.append(choice)
        leftovers += choice.leftovers
    id = one_line(student.owner.id)
    return choices, leftovers + [Leftover(id, old.file, "it is from an earlier attempt") for old in choices[:-1]]
