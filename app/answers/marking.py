"""Finds the answer in a model's reply, boxed or plain, and says whether it is a benchmark's.

A reply is read in one way only, so one that offers several answers gets no second chance.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from app.answers.agreement import ASKS_TO_ROUND, agrees
from app.answers.choices import choice_index, choice_letter, split_letter
from app.answers.comparing import rounds_to
from app.answers.conclusion import read_conclusion
from app.answers.names import names_in, read_names, same_names, undirected
from app.answers.reading import named_choice, read_value
from app.answers.spelling import respell
from app.answers.tags import last_box, untagged
from app.answers.values import Text
from app.answers.writing import for_people

# An answer is at a reply's end, and a model that loops must not slow the patterns below.
_ENDING_CHARS = 2000
_ANSWER_CHARS = 300
_BOLD = re.compile(r"(?<![\w)])\*\*|\*\*(?![\w(])")
_ANNOUNCED = re.compile(
    r"(?i)\b(?:answer|(?:correct|right) (?:option|choice))(?: (?:is|should be|would be)\b:?| ?:)"
    r"|答案(?:是|为|[:：])[:：]?|故选[:：]?"
)
# A line that only opens or closes displayed mathematics is no sentence.
_DISPLAY_MARK = re.compile(r"(?m)^[ \t]*(?:\$\$|\\[][])[ \t.]*$")
# The dot of "B. 78" ends no sentence.
_SENTENCE_END = re.compile(r"\n+|。|(?<!\b[A-Z])\. +|\. +(?=[A-Z][a-z])")
_CONCLUDES = re.compile(r"\s*(?:So|Therefore|Thus|Hence)\b")
_REASON = re.compile(r",? (?:because|since|which)\b")
_VERB = re.compile(r"\b(?:is|are|as|equals|measures)\b(?: about| approximately)?:?|: |[是为]")
_OPTION = re.compile(r"(?i)^(?:option|choice) ")
_HEDGE = re.compile(r"(?i)\b(?:or|not|no|neither|cannot)\b|n['’]t\b")


class Mark(NamedTuple):
    # What the reply was taken to say.
    prediction: str | None
    correct: bool


def mark_answer(reply: str, question: str, answer: str, choices: Sequence[str] = ()) -> Mark:
    """The benchmark's answer is a choice's letter or text, a value, a word, or names."""
    if not (stated := stated_answer(reply)):
        return Mark(None, False)
    if (right := named_choice(answer, choices)) is not None:
        return _mark_choice(stated, question, choices, right)
    if names := read_names(answer):
        said = _said_names(stated, question)
        return Mark(", ".join(said) if said else stated, same_names(said, names, question))
    result = _result(stated)
    return Mark(result, _is_value(result, answer, question) or _is_word(result, answer, question))


def stated_answer(reply: str) -> str:
    """The last box, or else what follows the last "Answer:", or else the last sentence."""
    if (boxed := last_box(reply)) is not None:
        return boxed.strip()[:_ANSWER_CHARS]
    thought, _, said = reply.rpartition("</think>")
    text = untagged(said.strip() or thought).replace("<think>", "")
    text = _DISPLAY_MARK.sub("", _BOLD.sub("", text[-_ENDING_CHARS:]))
    *before, ending = _ANNOUNCED.split(text)
    sentences = [each for each in _SENTENCE_END.split(ending.strip()) if each.strip()] or [""]
    is_announced = before and not _is_worked_solution(sentences)
    sentence = _REASON.split(sentences[0])[0] if is_announced else sentences[-1]
    return sentence.strip().removesuffix(".")[-_ANSWER_CHARS:]


def _is_worked_solution(sentences: Sequence[str]) -> bool:
    """The word "Answer:" may head a whole solution, which opens with prose and then concludes."""
    first, *others = sentences
    is_prose = len(first.split()) > 2 and isinstance(read_value(first), Text)
    return is_prose and bool(others and _CONCLUDES.match(others[-1]))


def _result(stated: str) -> str:
    """What a sentence such as "The area is 5" says that its subject is."""
    if not _VERB.search(stated) and not isinstance(read_value(stated), Text):
        return stated
    concluded = read_conclusion(stated)
    if not isinstance(concluded, Text):
        return for_people(concluded).replace("$", "")
    return stated if _HEDGE.search(stated) else _VERB.split(stated)[-1].strip()


def _mark_choice(stated: str, question: str, choices: Sequence[str], right: int) -> Mark:
    result, index = stated, _lettered(stated, choices)
    if index is None:
        result = _result(stated)
        index = _lettered(result, choices)
    if index is None:
        near = {each for each in choices if _is_value(result, each, question)}
        index = choices.index(near.pop()) if len(near) == 1 else None
    if index is None:
        return Mark(result, False)
    return Mark(choice_letter(index), choices[index] == choices[right])


def _lettered(text: str, choices: Sequence[str]) -> int | None:
    """The choice that a text names. Where its letter and its value differ, the letter counts."""
    text = _OPTION.sub("", text)
    if (index := named_choice(text, choices)) is not None:
        return index
    letter, rest = split_letter(respell(text)) or ("", "")
    names_another = _HEDGE.search(rest) or re.search(r"(?<!\w)[A-H][.)]", rest)
    return choice_index(letter, [""] * len(choices)) if letter and not names_another else None


def _is_value(said: str, answer: str, question: str) -> bool:
    """A benchmark's 7.2 stands for 2√13 and for 7.21. Its 7 stands for 7.21 only if it says so."""
    if agrees(said, question, rf"\boxed{{{answer}}}", None):
        return True
    may_be_rounded = re.search(r"\.\d", answer) or re.search("[√π]", respell(said))
    is_rounded = may_be_rounded or ASKS_TO_ROUND.search(question)
    return bool(is_rounded) and rounds_to(read_value(said), read_value(answer))


def _is_word(said: str, answer: str, question: str) -> bool:
    """The words "an obtuse angle" say "obtuse", where the question is about an angle."""
    word = re.escape(answer.strip())
    found = re.fullmatch(rf"(?i)(?:an? |the )?{word}(?: (angle|triangle|line)s?)?", respell(said))
    is_word = isinstance(read_value(answer), Text)
    return is_word and found is not None and (found[1] or "").lower() in question.lower()


def _said_names(stated: str, question: str) -> list[str]:
    """Of a sentence, the names that the question did not give, or else the one that it picks."""
    if names := read_names(stated) or (stated.isalpha() and read_names(stated.upper())):
        return names
    if _HEDGE.search(stated):
        return []
    mentioned, given = names_in(stated), set(map(undirected, names_in(question)))
    new = [each for each in mentioned if undirected(each) not in given]
    return read_names(_VERB.split(stated)[-1]) or new or mentioned[:1]
