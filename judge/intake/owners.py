"""Whose a file is, and when it was handed in, as far as a download tells."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Owner:
    id: str
    name: str
    site: str = ""  # empty for a file or folder that is simply named after its student
    late: bool = False  # by the site's own flag
    email: str = ""
    time: str = ""  # ISO, if it is known; without a zone it is the course's local time
    upload: int = 0  # Canvas's number for the file; a greater one is newer
    filename: str = ""  # the student's own name for the file, where the site has put something before it
    anonymous: bool = False  # the id is not the one on the roster

    @property
    def number(self) -> str:
        """The site's own, without what was added to tell two who share it apart."""
        return self.id.partition(" ")[0]

    @property
    def label(self) -> str:
        return self.id if self.name == self.id else f"{self.name} ({self.id})"


Owners = dict[str, list[Owner]]  # by the name of a file or folder at the top of the download
