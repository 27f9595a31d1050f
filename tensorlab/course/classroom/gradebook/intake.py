"""Adding what a teacher gives to the record. A file that was seen before is not even read again."""

import hashlib
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from tensorlab.course.base.decoding import decode
from tensorlab.course.base.unusable import Unusable
from tensorlab.course.classroom.gradebook.record import Item, Record
from tensorlab.course.classroom.gradebook.store import Store, fingerprint_of
from tensorlab.course.classroom.people.claims import Claim, Source
from tensorlab.course.classroom.people.identity import People
from tensorlab.course.classroom.platforms.exports import exports_in, is_platform_name
from tensorlab.course.classroom.platforms.folders import Layout
from tensorlab.course.classroom.platforms.handins import Entry, HandIn
from tensorlab.course.marking.answers.companions import mentions
from tensorlab.course.marking.answers.files import File, Walker
from tensorlab.course.records.catalog import Catalog

ANSWERED = re.compile(r"\bdef\s+(\w+)|\bcheck\(\s*(?:\w+\.)*(\w+)")


@dataclass
class KeepingWalker(Walker):
    """Puts each file's bytes in the store, and passes on only what it takes to say whose the file is."""

    record: Record = field(default_factory=Record)
    store: Store = field(default_factory=lambda: Store(Path()))

    def read(self, file: File, data: bytes) -> File:
        endings = "".join(Path(file.parts[-1]).suffixes[-2:]).lower()  # These say how it is read.
        content = fingerprint_of(hashlib.sha256(data).hexdigest(), endings)
        known = self.record.contents.get(content)
        is_restated = known and self.encoding and self.encoding != known["encoding"]
        if known is None or is_restated or not self.store.has_facts(content):
            whole = super().read(file, data)
            names = {"".join(found) for cell in whole.cells for found in ANSWERED.findall(cell)}
            known = {"problem": whole.problem, "names": sorted(names), "encoding": self.encoding}
            self.record.contents[content] = known
            self.store.keep_facts(content, {"mentions": sorted(mentions(whole.cells))})
        self.store.keep_file(content, data)
        return replace(file, problem=known["problem"], content=content)


class Intake:
    def __init__(self, record: Record, store: Store, catalog: Catalog) -> None:
        self.record, self.store, self.catalog = record, store, catalog
        self.given: list[str] = []  # The items of this run's files, new or not.
        self._run = record.runs + 1

    def add(self, paths: Sequence[Path], encoding: str | None, skip: Sequence[Path], as_one: bool) -> None:
        """`as_one` gives all the files to a single learner."""
        walker = KeepingWalker(encoding, [path.resolve() for path in skip], True, is_platform_name)
        walker.record, walker.store = self.record, self.store
        paths = list({path.resolve(): path for path in paths}.values())
        walked = [(path, list(map(self._entry, walker.walk(path)))) for path in paths]
        entries = [entry for _, found in walked for entry in found]
        if as_one:
            self._add_export([HandIn([Claim("submission")], entries)])
            return
        if all(len(entry.file.parts) == 1 and entry.file.is_empty_folder for entry in entries):
            raise Unusable("\n".join(entry.file.complaint for entry in entries))
        known = People(self.record.sources)
        layout = Layout(self.catalog, lambda name: any(not each.doubt for each in known.named(name)))
        for export in exports_in(walked, layout, self._text_of):
            self._add_export(export)

    def _entry(self, file: File) -> Entry:
        names = self.record.contents[file.content]["names"] if file.content else ()
        return Entry(file, frozenset(name for name in names if self.catalog.find(name)))

    def _text_of(self, entry: Entry) -> str:
        return decode(self.store.file(entry.file.content)).text if entry.file.content else ""

    def _add_export(self, export: list[HandIn]) -> None:
        claims = {claim.key: claim for hand_in in export for claim in hand_in.claims}
        self.record.add_source(Source(list(claims.values())))
        together: dict[tuple[str, ...], list[str]] = {}
        for hand_in in export:
            keys = tuple(claim.key for claim in hand_in.claims)
            together.setdefault(keys, []).extend(self._add_item(hand_in, entry) for entry in hand_in.entries)
        for members in together.values():
            self.given += members
            self._keep_together(members)

    def _add_item(self, hand_in: HandIn, entry: Entry) -> str:
        file, first = entry.file, hand_in.claims[0]
        own_path = list(file.parts[hand_in.depth - 1 :])
        own_path[0] = hand_in.own_name or own_path[0]
        stated = file.modified if file.submission else 0.0
        with suppress(OverflowError, OSError, ValueError):
            stated = hand_in.time.timestamp() if hand_in.time else stated
        item = Item(
            file.name,
            own_path,
            entry.file.content,
            [claim.key for claim in hand_in.claims],
            "" if first.platform in ("section", "file") else first.platform,
            self._run,
            file.modified,
            stated,
            hand_in.upload,
            hand_in.late,
            file.problem,
            self._add_submission(file),
        )
        what = entry.file.content or file.problem
        key = fingerprint_of(item.claims, what, own_path[-1], item.upload, int(stated))[:12]
        known = self.record.items.setdefault(key, item)
        if entry.file.content:  # Another --encoding may have mended it.
            known.problem, known.encoding = item.problem, self.record.contents[entry.file.content]["encoding"]
        if known is item:
            self.record.runs = self._run
        return key

    def _add_submission(self, file: File) -> str:
        if not file.submission:
            return ""
        facts = asdict(file.submission)
        key = fingerprint_of(facts)
        self.record.submissions.setdefault(
            key, facts | {"zip": "/".join(file.parts[: file.submission_depth])}
        )
        return key

    def _keep_together(self, members: list[str]) -> None:
        """A file is run beside those that it came with, until it comes again with newer ones."""
        items = [self.record.items[key] for key in members]
        if any(item.run == self._run for item in items):
            batch = fingerprint_of(members)
            self.record.batches[batch] = members
            for item in items:
                item.batch = batch
