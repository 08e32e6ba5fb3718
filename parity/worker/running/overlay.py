"""The disk as a user's script sees it: the real one, under the case's files and whatever the script has changed."""

import os
import re
import shutil
import tempfile
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path

_SYSTEM = re.compile(r"/(proc|sys|dev(?!/shm/))(/|$)")
_LIBRARY = re.compile(r"/.*/lib/python3\.\d+/(?!.*\.\.)")  # an import looks at thousands of these
_ON_A_DRIVE = re.compile(r"(?:^|/)([A-Za-z]:(?:[\\/].*|$))")  # to Linux it is relative, so a folder may stand before it


class Access(Enum):
    STAT = "s"
    ENTER = "e"
    READ = "r"
    WRITE = "w"
    MODE = "m"  # changes a file's mode, owner or times
    NAME = "n"  # makes, moves or removes the name itself, also if it is that of a link


@dataclass
class Overlay:
    folder: str  # of the flow, for which `scratch` stands
    scratch: str
    disk: str  # stands for all other folders
    reserved: tuple[str, ...]  # names in `scratch` that stand for nothing
    temporary: str  # a folder that is emptied after the run, and not compared
    home: str = field(default_factory=lambda: str(Path.home()))  # the worker's, in which a path stays as it is
    _moved: dict[str, str] = field(default_factory=dict)  # places by real path, each with all that lies below it
    _listings: dict[str, str] = field(default_factory=dict)  # for each real folder in which something has moved
    _given_for: dict[str, str] = field(default_factory=dict)  # the real path of each place that the script got

    def add(self, path: str, place: str) -> None:
        """The folders above it exist too, as they do for the engine."""
        for real in {self._real(path, follows) for follows in (False, True)}:
            self._move(real, place)
            while (real := os.path.dirname(real)) and not os.path.isdir(real):
                os.makedirs(self._move(real, self._in_mirror(real)), exist_ok=True)

    def is_private(self, path: str) -> bool:
        return f"{path}/".startswith(f"{self.home}/")

    def place_of(self, start: str, path: str, access: Access) -> str | None:
        """None if the path is right as it is. `start` is the folder of a relative one."""
        if _SYSTEM.match(path) or (access in (Access.STAT, Access.READ) and _LIBRARY.match(path)):
            return None
        real = self._real(os.path.join(self._given_for.get(start, start), path), follows=access is not Access.NAME)
        if self.is_private(real) or _SYSTEM.match(real):
            return None
        place = self._found(real)
        is_own = self.is_private(place) and not place.startswith(f"{self.scratch}/files/")  # no run may change an input
        if access in (Access.WRITE, Access.NAME):
            place = place if is_own else self._own_copy(real)
        elif access is Access.MODE and not is_own and os.path.exists(place):
            place = tempfile.mkdtemp(dir=self.temporary)
        elif access in (Access.STAT, Access.READ) and real in self._listings and os.path.isdir(place):
            place = self._listing(real) if access is Access.READ else self._listings[real]
        elif place == real and not self.is_private(start) and (path == real or os.path.exists(Path(start, path))):
            return None
        self._given_for[place] = real
        return place

    def _real(self, path: str, follows: bool) -> str:
        if on_a_drive := _ON_A_DRIVE.search(path):
            return os.path.normpath(on_a_drive[1].replace("\\", "/"))
        folder, name = os.path.split(path.rstrip("/") or "/")
        real = os.path.normpath(os.path.join(os.path.realpath(folder), name))
        if follows and not _SYSTEM.match(real) and os.path.islink(place := self._found(real)):
            return self._real(os.path.join(os.path.dirname(real), os.readlink(place)), follows)
        return real

    def _found(self, real: str) -> str:
        above = real
        while above and above not in self._moved:
            above = above.rpartition("/")[0]
        return self._moved[above] + real[len(above) :] if above else real

    def _in_mirror(self, real: str) -> str:
        if real[0] != "/":
            return f"{self.disk}/{real.replace(':', '', 1)}"
        inside = os.path.relpath(real, self.folder)
        is_outside = inside.partition("/")[0] in ("..", *self.reserved)
        return os.path.normpath(f"{self.disk}/{real}" if is_outside else f"{self.scratch}/{inside}")

    def _move(self, real: str, place: str) -> str:
        self._moved[real] = place
        if (folder := os.path.dirname(real)) not in self._listings:
            self._listings[folder] = tempfile.mkdtemp(dir=self.temporary)
        return place

    def _own_copy(self, real: str) -> str:
        found, place = self._found(real), self._in_mirror(real)
        if os.path.isdir(found):
            os.makedirs(place, exist_ok=True)
            return place if self._entries(real) else self._move(real, place)  # what it holds must stay in sight
        if os.path.isdir(self._found(os.path.dirname(real))) or real[0] != "/":
            os.makedirs(os.path.dirname(place), exist_ok=True)
        if os.path.isfile(found):
            shutil.copy2(found, place)
        return self._move(real, place)

    def _entries(self, real: str) -> dict[str, str]:
        moved = {os.path.basename(path) for path in self._moved if os.path.dirname(path) == real}
        places = {name: self._found(os.path.join(real, name)) for name in moved.union(os.listdir(self._found(real)))}
        return {name: place for name, place in places.items() if os.path.lexists(place)}

    def _listing(self, real: str) -> str:
        """A folder with empty entries of the right names. What the script opens there is redirected in turn."""
        listing, entries = Path(self._listings[real]), self._entries(real)
        for name in entries.keys() ^ set(os.listdir(listing)):
            entry = listing / name
            if name in entries:
                (entry.mkdir if os.path.isdir(entries[name]) else entry.touch)()
            else:
                (entry.rmdir if entry.is_dir() else entry.unlink)()
        return str(listing)
