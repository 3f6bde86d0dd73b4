"""Marking a model's replies to one problem, and what they add up to."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from app.answers.agreement import agrees
from app.answers.comparing import rounds_to, same_answer
from app.answers.conclusion import read_conclusion
from app.answers.marking import stated_answer
from app.answers.reading import read_answer
from app.answers.tags import last_box
from app.answers.values import Text
from app.answers.writing import for_graders
from app.llm.exchanges import CallResult
from app.runs.step_job import TextReply

# These name the two stages of a run.
PICTURE, TEXT_ONLY = "picture", "text-only"
_ANSWER_CHARS = 300


class Verdict(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    # The model finished without giving one. It has not solved the problem.
    NO_ANSWER = "no answer"
    # These do not show whether the model can solve it, so they are left out of a rate.
    CUT_OFF = "cut off"
    REFUSED = "refused"
    EMPTY = "empty"
    FAILED = "call failed"


COUNTED = (Verdict.RIGHT, Verdict.WRONG, Verdict.NO_ANSWER)


class Mark(NamedTuple):
    verdict: Verdict
    answer: str | None = None


def mark_reply(reply: TextReply | None, question: str, truth: str) -> Mark:
    """`truth` is LaTeX, as an RL row has it. A reply of None is a call that failed."""
    if reply is None:
        return Mark(Verdict.FAILED)
    if reply.ending == CallResult.CUT_OFF:
        return Mark(Verdict.CUT_OFF)
    if reply.ending == CallResult.REFUSED:
        return Mark(Verdict.REFUSED)
    if not reply.text.strip():
        return Mark(Verdict.EMPTY)
    answer = _final_answer(reply.text, truth)
    if not answer:
        return Mark(Verdict.NO_ANSWER)
    is_right = agrees(answer, question, rf"\boxed{{{truth}}}", None)
    return Mark(Verdict.RIGHT if is_right else Verdict.WRONG, answer[:_ANSWER_CHARS])


def _final_answer(reply: str, truth: str) -> str | None:
    """Read the reply as an evaluation does. Words outside a box are no answer to a number."""
    stated = stated_answer(reply)
    if last_box(reply) is not None:
        return stated
    concluded = read_conclusion(stated)
    if isinstance(concluded, Text) and not isinstance(read_answer(truth), Text):
        return None
    return for_graders(concluded)


def pass_rate(marks: Sequence[Mark]) -> int | None:
    """Return thousandths, rounded down, or None unless at least half of the replies count."""
    counted = [each.verdict for each in marks if each.verdict in COUNTED]
    if not counted or 2 * len(counted) < len(marks):
        return None
    return 1000 * counted.count(Verdict.RIGHT) // len(counted)


def other_answer(marks: Sequence[Mark], truth: str) -> tuple[str | None, int]:
    """Find the wrong answer that over half of the replies, and at least two, agree on."""
    wrong = Counter(each.answer for each in marks if each.verdict == Verdict.WRONG and each.answer)
    for answer, _ in wrong.most_common():
        value = read_answer(answer)
        agreeing = sum(n for each, n in wrong.items() if same_answer(value, read_answer(each)))
        if agreeing > max(len(marks) // 2, 1):
            # Our own answer, rounded too far, earns nothing but casts no doubt on it.
            is_ours = "." in answer and rounds_to(read_answer(truth), value)
            return (None, 0) if is_ours else (answer, agreeing)
    return None, 0
