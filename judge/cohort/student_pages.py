"""Each student's page, and the zip that hands them back through the course site."""

import contextlib
import re
import zipfile
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from judge.cohort.classroom import Classroom
from judge.cohort.standings import Standing
from judge.common.digests import digest, judge_digest
from judge.common.files import replacing, write_text
from judge.common.text import one_line
from judge.formats import pages, phrases, terminal
from judge.gradebook import returning
from judge.intake.submission import Submission
from judge.intake.work import as_submission

FEEDBACK_ZIP = "feedback.zip"


def page_name(standing: Standing) -> str:
    """Safe on any file system, also one that ignores case, and the same on every run. Empty if there is no page."""
    id = standing.id
    if not (standing.grade or standing.mark.is_given or standing.mark.comment):
        return ""
    if re.fullmatch(r"[a-z0-9_][a-z0-9_-]{0,60}", id):
        return f"{id}.html"
    return f"{re.sub('[^A-Za-z0-9]+', '-', id).strip('-')[:40] or 'student'}.{digest([id])[:10]}.html"


def _stamp(standing: Standing) -> str:
    """Of all that a page shows. The page carries it, so that it is written again only when it would change."""
    return digest(
        [judge_digest(), standing.grade.key if standing.grade else "", standing.owner.name, repr(standing.mark)]
    )


def write_pages(room: Classroom, standings: Sequence[Standing], regraded: Collection[str]) -> None:
    folder = room.folder.path / "feedback"
    wanted = {name: standing for standing in standings if (name := page_name(standing))}
    stamps = {path.name: pages.stamp_of(path) for path in folder.glob("*.html")}
    for name, standing in wanted.items():
        if stamps.get(name) == _stamp(standing) and standing.id not in regraded:
            continue
        submission = _submission(room, standing)
        if stamps.get(name) == "" and not submission:  # an older version's page, and the only copy of the code
            if not (standing.mark.reasons or standing.mark.comment):
                continue
            room.folder.set_aside(folder / name)
        report = standing.grade.record() if standing.grade else None
        page = pages.student_page(report, submission, one_line(standing.owner.name), standing.mark, _stamp(standing))
        write_text(folder / name, page)
    for name in stamps.keys() - wanted.keys():
        if stamps[name]:
            (folder / name).unlink()


def _submission(room: Classroom, standing: Standing) -> Submission | None:
    work = room.register.work(standing.counted) if standing.counted else {}
    return as_submission(work, standing.id) if work else None


def write_zip(room: Classroom, standings: Sequence[Standing]) -> tuple[str, int]:
    """Returns the site that takes it, if any, and how many pages it could not carry."""
    sites = {standing.owner.site for standing in standings}
    site = next((site for site in returning.HOW_TO_RETURN if site in sites), "")
    if not site:
        return "", 0
    having_pages = [standing for standing in standings if page_name(standing)]
    entries = [(path, standing) for standing in having_pages for path in _paths(site, standing)]
    stamp = digest(part for path, standing in entries for part in (path, _stamp(standing))).encode()
    if _comment(room.folder.path / FEEDBACK_ZIP) != stamp:
        with (
            replacing(room.folder.path / FEEDBACK_ZIP, "wb") as file,
            zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as zip,
        ):
            zip.comment = stamp
            for path, standing in entries:
                page = (room.folder.path / "feedback" / page_name(standing)).read_bytes()
                zip.writestr(path, page if site == "moodle" else _for_canvas(room, standing, path, page))
    return site, len(having_pages) - len({standing.id for _, standing in entries})


def _paths(site: str, standing: Standing) -> Iterator[str]:
    if site == "moodle":
        paths = returning.moodle_paths(standing.owner, standing.match)
    else:
        paths = [returning.canvas_path(standing.owner)]
    return (path.encode(errors="replace").decode() for path in paths if path)


def _for_canvas(room: Classroom, standing: Standing, path: str, page: bytes) -> bytes:
    work = room.register.work(standing.counted) if standing.counted else {}
    text = "".join(f"{line}\n" for line in phrases.mark_lines(standing.mark))
    text += terminal.as_text(standing.grade.record()) if standing.grade else ""
    return returning.canvas_file(path, work, text, page)


def _comment(path: Path) -> bytes:
    with contextlib.suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as zip:
        return zip.comment
    return b""
