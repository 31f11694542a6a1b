"""Marks: one point for each right answer, however long it took."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from nbbot.classroom.posed import PosedQuestion, Topic
from nbbot.classroom.quiz import Answer, Archive, Finished, Quiz, Sitting, Votes
from nbbot.lazy import lazy
from storage.document import Document


@dataclass(frozen=True)
class Outcome:
    """One closed question, and the option that each person chose."""

    number: int
    question: PosedQuestion
    choices: dict[int, int]
    voided: bool

    @lazy
    def right(self) -> list[int]:
        return [user for user, option in self.choices.items() if option == self.question.key]

    @property
    def wrong_options(self) -> list[tuple[int, int]]:
        """Each wrong option that was chosen and how often, the commonest first."""
        counts = Counter(o for o in self.choices.values() if o != self.question.key)
        return sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))


@dataclass(frozen=True)
class Results:
    sitting: Sitting
    outcomes: Sequence[Outcome]

    @property
    def counted(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if not outcome.voided]

    @lazy
    def points(self) -> Counter[int]:
        """Everyone who answered anything, also with no points."""
        points = Counter({user: 0 for outcome in self.outcomes for user in outcome.choices})
        points.update(user for outcome in self.counted for user in outcome.right)
        return points

    def shares_by_topic(self) -> dict[Topic, float]:
        answered, right = Counter[Topic](), Counter[Topic]()
        for outcome in self.counted:
            answered[outcome.question.topic] += len(outcome.choices)
            right[outcome.question.topic] += len(outcome.right)
        return {topic: right[topic] / count for topic, count in answered.items() if count}


def running_results(document: Document, quiz: Quiz) -> Results:
    """The closed questions only, so that nothing gives the open one away."""
    closed = quiz.questions[: quiz.closed_questions]
    return _results(quiz, closed, _with_answers({}, document.all(Answer), quiz.polls))


def all_results(document: Document) -> list[Results]:
    """Every quiz that has a closed question, oldest first."""
    answers, found = document.all(Answer), []
    for finished in document.all(Finished):
        past = _archive_of(document, finished)
        # A vote cast in time may reach the bot after its quiz was put away.
        votes = _with_answers(past.votes, answers, finished.polls)
        found.append(_results(finished, past.questions, votes))
    if quiz := document.get(Quiz):
        found.append(running_results(document, quiz))
    return [results for results in found if results.outcomes]


def ranking(points: Counter[int]) -> Iterator[tuple[int, int, int]]:
    """Each place, user and points. Equal points share a place."""
    place, last = 0, None
    for position, (user, total) in enumerate(points.most_common(), 1):
        place, last = place if total == last else position, total
        yield place, user, total


def put_away(document: Document, quiz: Quiz, *, keep: bool) -> None:
    """End the quiz, and move its answers out of the document."""
    answers = document.all(Answer)
    earlier = {poll for finished in document.all(Finished) for poll in finished.polls}
    for answer in answers:
        if answer.poll_and_user[0] not in earlier:
            document.delete(Answer, answer.key)
    document.delete(Quiz)
    if keep and quiz.polls:
        votes = _with_answers({}, answers, quiz.polls)
        file = _write(document, Archive(questions=quiz.questions[: len(quiz.polls)], votes=votes))
        shared = {name: getattr(quiz, name) for name in Sitting.model_fields}
        document.put(Finished(**{**shared, "key": quiz.id}, file=file))


def erase_answers(document: Document, user_id: int) -> None:
    for answer in document.all(Answer):
        if answer.poll_and_user[1] == user_id:
            document.delete(Answer, answer.key)
    for finished in document.all(Finished):
        past = _archive_of(document, finished)
        if [votes.pop(user_id) for votes in past.votes.values() if user_id in votes]:
            document.put(finished.changed(file=_write(document, past)))


def _archive_of(document: Document, finished: Finished) -> Archive:
    return document.read_model(Archive, finished.file)


def _write(document: Document, archive: Archive) -> str:
    return document.write_blob(archive.model_dump_json().encode(), ".json")


def _with_answers(votes: Votes, answers: Iterable[Answer], polls: Sequence[str]) -> Votes:
    merged = {poll: dict(votes.get(poll, {})) for poll in polls}
    for answer in answers:
        poll, user = answer.poll_and_user
        if poll in merged and answer.update_id > merged[poll].get(user, (-1, None))[0]:
            merged[poll][user] = (answer.update_id, answer.option)
    return merged


def _results(sitting: Sitting, questions: Sequence[PosedQuestion], votes: Votes) -> Results:
    outcomes = []
    for position, (question, poll) in enumerate(zip(questions, sitting.polls, strict=False)):
        choices = {
            user: option
            for user, (_, option) in votes[poll].items()
            if option is not None and 0 <= option < len(question.options)
        }
        outcomes.append(Outcome(position + 1, question, choices, position in sitting.voided))
    return Results(sitting, outcomes)
