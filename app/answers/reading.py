"""Reads an answer into a typed value. What cannot be read whole stays text."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from app.answers.amounts import in_degrees, is_writable, worked_out, writable
from app.answers.choices import choice_index, split_letter
from app.answers.comparing import same_answer
from app.answers.expressions import parse_expression, variables
from app.answers.number_words import in_digits
from app.answers.spelling import respell
from app.answers.tags import untagged
from app.answers.units import split_unit
from app.answers.values import (
    Angle,
    Answer,
    Choice,
    Equation,
    Interval,
    Listing,
    PlusMinus,
    Point,
    Quantity,
    Ratio,
    Text,
    Unordered,
    Unreadable,
)
from app.wolfram.errors import WolframError
from app.wolfram.expr import Call, Expr, is_call
from app.wolfram.syntax.parser import parse

_MOST_CHARS = 300
_BOXED = re.compile(r"\\boxed\s*\{(.*)\}[\s$.。]*(?:\\[])][\s.。]*)?", re.DOTALL)
_PRICE = re.compile(r"^\$(?=[\d,.]+$)")
_ABOUT = re.compile(r"(?i)^(?:about|around|approximately|\\?approx\.?|≈|大?约[为是]?) ?(?=-?\d)")
_LETTER = re.compile(r"([A-H])|\(([A-H])\)")
_EQUALS = re.compile(r"==|≈|\\approx")
_SIGN = re.compile("([=≠<>≤≥])")
# What an answer may be called: x, AB, ∠A, S_{△ABC}, area, tan A. In "xy = 6", xy is a product.
_NAME = re.compile(
    r"(?:[a-zα-ω]|(?:m? ?∠|\\?(?:sin|cos|tan) ?∠?) ?(?:[A-Z] ?){0,3}[\dα-ω]?|(?:[A-Z]'? ?){1,4}"
    r"|[SC] ?△ ?[A-Z]{3}|m? ?\\(?:overline|widehat) ?\{[A-Z ]+\}|[\u4e00-\u9fff]{1,6}"
    r"|(?i:area|perimeter|volume|radius|length|height|angle [A-Z]{1,3}|answer))"
    r"(?:_(?:\w|\{[^{}]*\}))?"
)
_MINUTES = re.compile(r"(\d+) ?° ?([0-5]?\d) ?'(?: ?([0-5]?\d) ?(?:\"|''))?")
# In 45/2° the sign belongs to the whole, and in 2 sin 40° it does not.
_IN_DEGREES = re.compile(r"(?i)(?!.*(?:sin|co[st]|tan|sec|csc))[^°]+°")
# Letters alone are a name, such as "No" or "A B".
_WORDS = re.compile(r"(?!.*\b(?:[Pp]i|sin|cos|tan)\b)[A-Za-z][A-Za-z ]*[A-Za-z]|N/A")
_POINT = re.compile(r"(?:[A-Z]'? ?)?\((.*,.*)\)")
_INTERVAL = re.compile(r"(?=\[|.*\]$)([\[(])([^,]+),([^,]+)([\])])")
_SET = re.compile(r"\\?\{(.*,.*?)\\?\}")
_GROUPED_DIGITS = re.compile(r"[^,]*(?<![\d.])[1-9]\d{0,2}(?:,\d{3})+(?![\d°])[^,]*")
_SEPARATOR = re.compile(r"[,;] ?(?:and )?| and |和|[][(){}]")


def read_answer(text: str, choices: Sequence[str] | None = None) -> Answer:
    """Read what a person, a dataset or a model wrote. It may name one of the choices."""
    text = _unboxed(untagged(text))
    if not choices:
        letter = _LETTER.fullmatch(respell(text)) if len(text) < 20 else None
        return Choice(ord(letter[1] or letter[2]) - ord("A")) if letter else read_value(text)
    index = named_choice(text, choices)
    return read_value(text) if index is None else Choice(index, read_value(choices[index]))


def named_choice(text: str, choices: Sequence[str]) -> int | None:
    """The index of the one choice that a text names by its letter, its value, or both."""
    if not choices:
        return None
    if (index := choice_index(text, choices)) is not None:
        return index
    letters = [""] * len(choices)
    letter = respell(text) if len(text) < 20 else ""
    if letter and (index := choice_index(letter, letters)) is not None:
        return index
    value, values = read_value(text), [read_value(choice) for choice in choices]
    alike = [at for at, each in enumerate(values) if each == value]
    if not alike and (lettered := split_letter(text)):
        index = choice_index(lettered[0], letters)
        if index is not None and same_answer(read_value(lettered[1]), values[index]):
            return index
    alike = alike or [at for at, each in enumerate(values) if same_answer(each, value)]
    return alike[0] if len(alike) == 1 else None


def _unboxed(text: str) -> str:
    """What is in the text's only box, if that ends it, or else all of the text."""
    if text.count(r"\boxed") == 1:
        start = text.index(r"\boxed")
        boxed = _BOXED.fullmatch(text[start:]) if len(text) - start < _MOST_CHARS else None
        is_operand = text[:start].rstrip().endswith((*"0123456789+-*/^{",))
        if boxed and not is_operand and not re.match(r"[^{]*\}", boxed[1]):
            text = boxed[1]
    return text.strip()


def read_value(text: str) -> Answer:
    """Read a text that names no choice."""
    text = text.strip()
    return Text(text) if len(text) > _MOST_CHARS or "\n" in text else _read_line(text)


@lru_cache(maxsize=16384)
def _read_line(text: str) -> Answer:
    try:
        line = respell(_PRICE.sub(r"\\$", text)).removesuffix(".").removesuffix("。").strip()
        if "," in text and _has_a_decimal_comma(line):
            line = line.replace(",", ".")
        return _statement(_ABOUT.sub("", line))
    except Unreadable:
        return Text(text)


def _has_a_decimal_comma(line: str) -> bool:
    """A text such as "3,5 cm" is one length. Without a unit, it may as well be a list."""
    amount, unit = split_unit(line)
    return bool(re.fullmatch(r"(?:[^,]*= ?)?-?\d+,(?:\d°|\d\d?)", amount.strip())) and (
        bool(unit) or amount.endswith("°")
    )


def _statement(text: str) -> Answer:
    items = _split(text)
    if len(items) > 1 and not _GROUPED_DIGITS.fullmatch(text):
        return Listing(tuple(_equation(i) if _SIGN.search(i) else _value(i) for i in items))
    name, _, rest = _EQUALS.sub("=", text).partition("=")
    if rest and _NAME.fullmatch(name.strip()):
        with suppress(Unreadable):
            value = _value(rest.strip())
            if not (isinstance(value, Quantity) and variables(value.amount)):
                return value
    return _equation(text) if _SIGN.search(text) else _value(text)


def _split(text: str) -> list[str]:
    """Split at the commas that no brackets enclose."""
    items, depth, start = [], 0, 0
    for found in _SEPARATOR.finditer(text):
        if found[0] in "([{)]}":
            depth += 1 if found[0] in "([{" else -1
        elif depth == 0 and not (found[0] == " and " and in_digits(split_unit(text)[0])):
            items.append(text[start : found.start()].strip())
            start = found.end()
    return [*items, text[start:].strip()]


def _equation(text: str) -> Equation:
    parts = _SIGN.split(text.replace("==", "="))
    if len(parts) != 3:
        raise Unreadable
    return Equation(_expression(parts[0]), parts[1], _expression(parts[2]))


def _value(text: str) -> Answer:
    if interval := _INTERVAL.fullmatch(text):
        ends = _expression(interval[2]), _expression(interval[3])
        return Interval(*ends, interval[1] + interval[4])
    if members := _SET.fullmatch(text):
        return Unordered(tuple(map(_expression, _split(members[1]))))
    if text.count("±") == 1:
        return _plus_minus(text)
    if point := _POINT.fullmatch(text):
        return Point(tuple(map(_expression, _split(point[1]))))
    if ":" in text:
        return Ratio(tuple(map(_expression, text.split(":"))))
    if angle := _MINUTES.fullmatch(text):
        return Angle(int(angle[1]), int(angle[2]), int(angle[3] or 0))
    if _IN_DEGREES.fullmatch(text):
        return Angle(_expression(in_digits(text[:-1]) or text[:-1]))
    text = in_digits(text) or text
    amount, unit = split_unit(text)
    if unit:
        with suppress(Unreadable):
            expr = _expression(in_digits(amount) or amount)
            # In "3 + 2m" and "2am", m is a variable.
            is_term = variables(expr) or (is_call(expr, "Plus") and not amount.endswith(")"))
            if not (is_term and re.fullmatch(r"[A-Za-z](\^.)?", unit)):
                return Quantity(expr, unit)
    if _WORDS.fullmatch(text):
        raise Unreadable
    return _quantity(_expression(text))


def _plus_minus(text: str) -> PlusMinus:
    centre, _, rest = text.partition("±")
    offset = _expression(rest)
    # In "±2 + 1" the sign belongs to the 2 alone.
    if is_call(offset, "Plus"):
        raise Unreadable
    return PlusMinus(_expression(centre) if centre else 0, offset)


def _expression(text: str) -> Expr:
    return writable(parse_expression(text))


def _quantity(expr: Expr) -> Quantity | Angle:
    degrees = in_degrees(expr)
    return Quantity(expr) if degrees is None else Angle(degrees)


@lru_cache(maxsize=16384)
def read_wolfram(source: str) -> Answer | None:
    """Read a variant's value, or return None if it is no value that a person would write."""
    if len(source) > _MOST_CHARS:
        return None
    try:
        match parse(source):
            case str(text):
                return read_value(text)
            case Call(name="List", args=args) if len(args) > 1:
                return Point(tuple(map(_list_item, args)))
            case Call(name="Equal", args=(left, right)) if not is_writable(left):
                return _amount(right)
            case Call(name="Equal", args=(left, right)):
                return Equation(writable(left), "=", writable(right))
            case Call(name="List", args=(expr,)) | Call(name="Quantity", args=(expr, str())) | expr:
                return _amount(expr)
    except (WolframError, Unreadable):
        return None


def _amount(expr: Expr) -> Quantity | Angle:
    degrees = in_degrees(expr)
    return Quantity(worked_out(expr)) if degrees is None else Angle(worked_out(degrees))


def _list_item(expr: Expr) -> Expr:
    """The number alone, of `x == 3` or of `40 Degree`."""
    value = expr.args[-1] if is_call(expr, "Equal") and expr.args else expr
    degrees = in_degrees(value)
    return worked_out(value if degrees is None else degrees)
