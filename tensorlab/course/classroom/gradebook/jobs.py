"""What each of a learner's files is run with, and the names that its verdicts then have in the store."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tensorlab import __version__
from tensorlab.course.classroom.gradebook.learners import Learner
from tensorlab.course.classroom.gradebook.record import Item, Record
from tensorlab.course.classroom.gradebook.store import Store, fingerprint_of
from tensorlab.course.marking.answers.companions import is_mentioned
from tensorlab.course.records.catalog import Chapter


@dataclass
class Job:
    item: Item
    companions: list[Item]  # The scripts and data that it mentions.
    verdicts: dict[str, str]  # For each chapter that it holds.


def jobs_of(learner: Learner, record: Record, store: Store, chapters: Sequence[Chapter]) -> list[Job]:
    """A name depends on all that could change a verdict: the files, the checks and the course's version."""
    jobs = []
    for item in (each for each in learner.items.values() if each.content and not each.problem):
        names = record.contents[item.content]["names"]
        if met := [chapter for chapter in chapters if not chapter.exercises.keys().isdisjoint(names)]:
            companions = _companions(item, learner, record, store)
            files = [(each.own_path[-1], each.content, each.encoding) for each in companions]
            # The learner is part of it, so that one's code never has a say in another's verdict.
            inputs = (learner.page, item.content, item.encoding, files, __version__)
            verdicts = {each.name: fingerprint_of(inputs, each.name, each.fingerprint) for each in met}
            jobs.append(Job(item, companions, verdicts))
    return jobs


def _companions(item: Item, learner: Learner, record: Record, store: Store) -> list[Item]:
    """Of the files that it came with, or else that the learner had handed in before."""
    beside = [record.items[key] for key in record.batches[item.batch]]
    names = {each.own_path[-1] for each in beside}
    earlier = sorted((each for each in learner.items.values() if each.run <= item.run), key=lambda x: x.run)
    newest = {each.own_path[-1]: each for each in earlier if each.own_path[-1] not in names}
    left = beside + [replace(each, own_path=[*item.own_path[:-1], name]) for name, each in newest.items()]
    left = [each for each in left if each.content and each is not item]
    found = [item]
    for user in found:
        if left and not user.problem:
            mentions = set(store.facts(user.content)["mentions"])
            found += [each for each in left if is_mentioned(tuple(each.own_path[-2:]), mentions)]
            left = [each for each in left if not is_mentioned(tuple(each.own_path[-2:]), mentions)]
    return found[1:]
