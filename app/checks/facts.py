"""A variant's facts, goal and value: reading them for people, and correcting them."""

from functools import cache
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, StringConstraints
from sqlalchemy import select
from sqlalchemy.orm import Session

from app import limits
from app.catalog.decisions import set_columns
from app.catalog.models import Event, Seed, Variant
from app.catalog.statements import apply_statements
from app.errors import BadInput
from app.field_types import Id, Text, storable
from app.geometry.facts.form_table import FactError
from app.geometry.facts.parser import describe_forms, read_fact, read_statement
from app.geometry.facts.terms import Relation
from app.geometry.solving.givens import MOST_FACTS

Source = Annotated[Text, StringConstraints(strip_whitespace=True)]

_WHAT_TO_STATE = """\
- facts: every given, one to a string, including where each named point lies. State only what the \
question and the figure's description say, with their own numbers, and nothing that is worked out. \
What is counted on a grid or read off axes is given too.
- goal: what is asked for, or the relation to prove.
- value: the answer's final value, exact unless the question asks for rounding. Null for a proof.
If the problem is not about a figure in the plane, give no facts, and a null goal and value.
All three are Wolfram expressions, made of these forms alone."""


class Stated(BaseModel):
    """Wolfram expressions. A blank one says nothing."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    facts: list[Source] = Field(max_length=limits.FACTS_SENT)
    goal: Source | None = None
    value: Source | None = None

    def without_blanks(self) -> tuple[list[str], str | None, str | None]:
        return [each for each in self.facts if each], self.goal or None, self.value or None


class FactsIn(Stated):
    version: Id = Field(description="The variant's version when you saw it.")


class Expression(BaseModel):
    source: str
    notation: str | None = Field(None, description="As people write it: `∠ABC = 40°`.")
    error: str | None = Field(None, description="Why it cannot be read.")
    is_relation: bool = Field(False, exclude=True)


class Reading(BaseModel):
    facts: list[Expression]
    goal: Expression | None
    value: Expression | None

    @property
    def errors(self) -> list[str]:
        """Each with its place."""
        places = {f"Fact {number}": each for number, each in enumerate(self.facts, 1)}
        places |= {name: e for name, e in (("Goal", self.goal), ("Value", self.value)) if e}
        return [f"{place}: {each.error}" for place, each in places.items() if each.error]


@cache
def facts_guide() -> str:
    """For prompts. The forms come from the table that reads them."""
    return f"{_WHAT_TO_STATE}\n\n{describe_forms()}"


def read_stated(stated: Stated | Variant | Seed) -> Reading:
    """Facts past the limit are never measured, so they are not read either."""
    facts = stated.facts or []
    too_many = f"A problem can have at most {MOST_FACTS} facts."
    return Reading(
        facts=[
            *(_read(each, is_fact=True) for each in facts[:MOST_FACTS]),
            *(Expression(source=each, error=too_many) for each in facts[MOST_FACTS:][:1]),
        ],
        goal=_read(stated.goal) if stated.goal else None,
        value=_read(stated.value) if stated.value else None,
    )


def _read(source: str, *, is_fact: bool = False) -> Expression:
    if not source:
        return Expression(source=source)
    try:
        statement = read_fact(source) if is_fact else read_statement(source)
    except FactError as error:
        return Expression(source=source, error=storable(str(error)))
    is_relation = isinstance(statement.meaning, Relation)
    return Expression(source=source, notation=statement.text, is_relation=is_relation)


def changed_facts(variant: Variant, stated: Stated) -> dict[str, Any] | None:
    """Return the facts to store on an event, or None if the variant has them already."""
    if errors := read_stated(stated).errors:
        raise BadInput(" ".join(errors[:5]))
    facts, goal, value = stated.without_blanks()
    if (facts, goal, value) == (variant.facts or [], variant.goal, variant.value):
        return None
    return {"facts": facts, "goal": goal, "value": value}


def apply_corrections(db: Session, variant: Variant) -> None:
    """Give a locked variant the facts of the last correction that stands, or else those it had.

    If they change, the caller must mark it as edited.
    """
    standing = select(Event).where(
        Event.variant_id == variant.id, Event.facts.is_not(None), Event.undone_by_id.is_(None)
    )
    last = db.scalar(standing.order_by(Event.id.desc()).limit(1))
    if last and last.facts:
        own = {"facts_user_id": last.user_id, "facts_run_id": None}
        columns = last.facts | own
        before = variant.uncorrected or {name: getattr(variant, name) for name in columns}
        set_columns(variant, {**columns, "uncorrected": before})
    elif variant.uncorrected:
        set_columns(variant, {**variant.uncorrected, "uncorrected": None})
        db.flush()
        # A measure run may have been retired or restored in the meantime.
        if apply_statements(db, [variant.id]):
            db.refresh(variant)
