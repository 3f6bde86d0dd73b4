"""Reads a question, or the prose of a solution, as facts and what is asked."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

from app.geometry.statements.loose_relations import loose_relation
from app.geometry.statements.patterns import UNKNOWN, letters_of, vocabulary
from app.geometry.statements.reduction import Reduction, Said
from app.geometry.statements.references import NO_CENTRE, Setting, circle_about
from app.geometry.statements.stories import story_numbers, story_question, with_nouns_resolved
from app.geometry.statements.words import Word, split_words, stretch

NO_SETTING = Setting()
_MOST_WORDS = 400
_NAMED_LINE = re.compile(r'InfiniteLine\[\{"_(\w+)1","_\w+2"\}\]')


@dataclass(frozen=True)
class Reading:
    """What a text says. Places are indices into the text as it was given."""

    facts: tuple[Said, ...] = ()
    # The quantities to find, and the relations to prove.
    asked: tuple[Said, ...] = ()
    claims: tuple[Said, ...] = ()
    # The clauses with a number or a word of geometry that was not read.
    unread: tuple[str, ...] = ()
    # Whether words that are left over may give more than the facts here do.
    may_say_more: bool = False
    # What the wording takes for granted without naming points: "perpendicular" or "parallel".
    implies: frozenset[str] = frozenset()


def read_statements(text: str, setting: Setting = NO_SETTING) -> tuple[Said, ...]:
    """The facts that a piece of prose states, such as "Draw DE ⊥ AB at E"."""
    return read_question(text, setting).facts


def read_question(text: str, setting: Setting = NO_SETTING) -> Reading:
    """Read a question. A `setting` decides what wording such as "∠B" or "the circle" refers to."""
    words = split_words(text)
    if len(words) > _MOST_WORDS:
        return Reading(unread=(text[:60],))
    done = Reduction(text, with_nouns_resolved(words), setting)
    proofs = list(_proofs(done))
    claims = [each for each in done.sentences if any(a <= each.start < b for a, b in proofs)]
    facts = [each for each in done.facts if each not in claims]
    loose, unplaced = story_numbers(done, words)
    asked = done.asked
    if not asked and not claims:
        asked = _only_quantity_left(done) or story_question(text, words, done.scope)
    resolver = _Resolver(facts, setting)
    left = {word.code for word in done.words}
    guesses = {
        word: loose_relation(word, words, done.scope)
        for word in done.words
        if word.code in letters_of("doubts")
    }
    doubts = [word for word, guess in guesses.items() if not guess]
    doubts = [w for w in doubts if not any(each.start <= w.start < each.end for each in asked)]
    facts, asked = ([_as_sure_as_its_clause(s, done) for s in each] for each in (facts, asked))
    implies = {"perpendicular"} if letters_of("uprights") & {w.code for w in words} else set()
    stated = resolver.resolve([*facts, *loose, *filter(None, guesses.values())])
    about_lines = [each for each in stated if _NAMED_LINE.search(each.source)]
    implies |= {
        n.lower() for each in about_lines for n in re.findall("Parallel|Perp\\w+", each.source)
    }
    return Reading(
        tuple(each for each in stated if each not in about_lines),
        tuple(map(resolver.with_radii, resolver.resolve(asked))),
        resolver.resolve(claims),
        tuple(dict.fromkeys(_clause(text, word.start) for word in [*doubts, *unplaced])),
        bool(left & letters_of("hedges") or guesses) or _has_unread_relation(done),
        frozenset(implies),
    )


def _proofs(done: Reduction) -> Iterator[tuple[int, int]]:
    """The stretches from "prove that" to the end of the sentence, or to an "if"."""
    ends = letters_of("supposing") | {vocabulary()["."]}
    for at, word in enumerate(done.words):
        if word.code in letters_of("proving") and re.match(
            r"(?i)prove|show,? that|[求证]", done.text[word.start :]
        ):
            stops = [other.start for other in done.words[at:] if other.code in ends]
            yield word.start, stops[0] if stops else len(done.text)


def _as_sure_as_its_clause(said: Said, done: Reduction) -> Said:
    """A clause in which a point or a sign was left over may have been cut in the wrong places."""
    codes = vocabulary()
    first = Word("", "", said.start, said.end)
    clause = stretch(done.words, first, {codes[","], codes["."]})
    is_cut = any(word.code == codes["="] for word in clause) or any(
        word.code == "P" and {before.code, after.code} & letters_of("ties")
        for before, word, after in zip([first, *clause], clause, [*clause[1:], first], strict=False)
    )
    return replace(said, unsure=True) if is_cut else said


def _only_quantity_left(done: Reduction) -> list[Said]:
    """Where no phrasing asks, a lone quantity after the givens is probably what is asked."""
    left = [at for at, word in enumerate(done.words) if word.code in "QV"]
    if len(left) != 1:
        return []
    word, codes = done.words[left[0]], " " + "".join(each.code for each in done.words) + " "
    if re.search(r"\d|\bthan\b|比|[.。].*[A-Z]{2}", done.text[word.start :]):
        return []
    before, after = codes[left[0]], codes[left[0] + 2]
    is_a_part = before in letters_of("before a part") or after in letters_of("after a part")
    return [Said(word.sources, word.start, word.end, is_a_part or word.unsure)]


def _has_unread_relation(done: Reduction) -> bool:
    """Whether a clause joins a point that no fact has used to another name, by unknown words."""
    codes = "".join(word.code for word in done.words)
    inside = f"[^{vocabulary()[',']}{vocabulary()['.']}]*"
    return bool(re.search(rf"P{inside}\{UNKNOWN}{inside}[PLGC]|[LGC]{inside}\?{inside}P", codes))


def _clause(text: str, at: int) -> str:
    stops = [found.end() for found in re.finditer(r"[,.;?](?!\d)|[，。；？\n]", text)]
    start = max((stop for stop in stops if stop <= at), default=0)
    end = min((stop - 1 for stop in stops if stop > at), default=len(text))
    return text[start:end].strip()[:80]


class _Resolver:
    """Names each circle and each lettered line by points that are on it, if there are any."""

    def __init__(self, facts: Sequence[Said], setting: Setting) -> None:
        self._setting = setting
        self._rings = {centre: self._one_on_each(centre) for centre in setting.circles}
        self._on: dict[str, list[str]] = {}
        region = rf'Circle\["[^"]+", radius\w*\]|{_NAMED_LINE.pattern}'
        for fact in facts:
            if len(fact.readings) == 1 or "RegionIntersection" in fact.source:
                for found in re.finditer(
                    r'Element\["([^"]+)", (.*?\])|^"([^"]+)" == Region(.*)', fact.source
                ):
                    for each in re.finditer(region, found[2] or found[4]):
                        points = self._on.setdefault(each[0], [])
                        points += [name for name in [found[1] or found[3]] if name not in points]

    def resolve(self, items: Sequence[Said]) -> tuple[Said, ...]:
        found = [
            replace(each, readings=readings)
            for item in items
            for each in _split_ratios(item)
            if (readings := tuple(dict.fromkeys(self._sources(each.readings))))
        ]
        return tuple({(each.readings, each.unit): each for each in found[::-1]}.values())[::-1]

    def with_radii(self, said: Said) -> Said:
        """A circle that is asked about, and has no named point, has the radius of the facts."""
        readings = said.readings
        for centre, radius in self._setting.radii.items():
            sized = f'Circle["{centre}", {radius!r}]'
            readings = tuple(each.replace(circle_about(centre), sized) for each in readings)
        return replace(said, readings=readings)

    def _sources(self, readings: Sequence[str]) -> Iterator[str]:
        """Where circles share a centre, "the circle" has a reading for each."""
        rings = max(map(len, self._rings.values()), default=1)
        for source, ring in product(readings, range(max(rings, 1))):
            named = re.sub(r'Circle\["([^"]+)", radius\w*\]', partial(self._circle, ring), source)
            yield _NAMED_LINE.sub(self._line, re.sub("[α-ω]", self._greek, named))

    def _one_on_each(self, centre: str) -> list[str]:
        """A point of each circle that the facts have about a centre."""
        places, by_radius = self._setting.places, dict[str, str]()
        for name in self._setting.circles[centre]:
            if name != centre and {name, centre} <= places.keys():
                by_radius.setdefault(f"{abs(places[name] - places[centre]):.3g}", name)
        return list(by_radius.values())

    def _greek(self, found: re.Match[str]) -> str:
        """The facts may spell θ as theta."""
        spelled = unicodedata.name(found[0]).split()[-1].lower()
        return spelled if spelled in self._setting.unknowns else found[0]

    def _circle(self, ring: int, found: re.Match[str]) -> str:
        centre = found[1]
        points = [*self._rings.get(centre, [])[ring:], *self._setting.circles.get(centre, ())]
        points += self._on.get(circle_about(centre), ())
        points = [name for name in points if name != centre]
        if centre == NO_CENTRE and len(points) > 2 and not self._setting.circles:
            return f'CircleThrough[{{"{points[0]}","{points[1]}","{points[2]}"}}]'
        return f'CircleThrough[{{"{points[0]}"}}, "{centre}"]' if points else found[0]

    def _line(self, found: re.Match[str]) -> str:
        points = self._on.get(found[0], [])
        return f'InfiniteLine[{{"{points[0]}","{points[1]}"}}]' if points[1:] else found[0]


def _split_ratios(said: Said) -> list[Said]:
    """Turn `a : b : c = 3 : 4 : 5` into equations of its own."""
    if not re.fullmatch(r"\(\{.*\}\) == \(\{.*\}\)", said.source):
        return [said]
    readings = []
    for source in said.readings:
        left, right = (side[2:-2].split(", ") for side in source.split(" == "))
        pairs = zip(left, right, strict=False)
        readings.append(" == ".join(f"({a})/({b})" for a, b in pairs))
    return [replace(said, readings=tuple(readings))]
