"""Leases, which keep two people off one variant unless the project asks for overlap."""

from collections.abc import Sequence
from datetime import timedelta
from functools import lru_cache

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Executable,
    Integer,
    all_,
    any_,
    bindparam,
    case,
    delete,
    func,
    literal,
    literal_column,
    select,
    text,
)
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from app.accounts.models import User
from app.catalog.models import Project
from app.catalog.summaries import Summary
from app.db.bulk import IDS, among
from app.db.locks import Lock, take_lock
from app.review.models import Lease, LeaseState

LEASE_TIME = timedelta(minutes=10)
# How long a variant that was skipped, or decided anew, stays out of the queue.
SET_ASIDE_TIME = timedelta(hours=12)

ME = bindparam("me", type_=BigInteger)
_KEY = "leases_pkey"
_LIVE = Lease.expires_at > func.now()
# A decision ends an ordinary lease. In a queue of decided variants it must leave a mark instead.
_FINISH = text("""
WITH ended AS (
    DELETE FROM leases
    WHERE user_id = :me AND (expires_at < now() OR (variant_id = :id AND (:end OR NOT revisiting)))
)
UPDATE leases SET state = 'revisited', expires_at = now() + :time
WHERE user_id = :me AND variant_id = :id AND revisiting AND NOT :end AND expires_at >= now()
""")


def has_room(overlap: int, *, revisiting: bool) -> ColumnElement[bool]:
    """Whether the person `ME` may be given the variant of a summary."""
    # A queue's query repeats this many times, so its numbers are written into the SQL.
    seats, one, zero = (
        literal_column(str(each), Integer) for each in (1 if revisiting else overlap, 1, 0)
    )
    in_the_way = [LeaseState.OPEN, LeaseState.REVISITED] if revisiting else [LeaseState.OPEN]
    theirs = Lease.state.in_([literal_column(f"'{state}'") for state in in_the_way])
    # A lease of one's own, in any state, leaves no room.
    weight = case((Lease.user_id == ME, seats), (theirs, one), else_=zero)
    leases = select(func.coalesce(func.sum(weight), zero))
    taken = leases.where(Lease.variant_id == Summary.variant_id, _LIVE).scalar_subquery()
    if revisiting:
        return taken < seats
    new_to_me = func.coalesce(all_(Summary.panel) != ME, Summary.deciders == zero)
    return new_to_me & (Summary.deciders + taken < seats)


def take_leases(
    db: Session, project: Project, me: User, ids: Sequence[int], *, count: int, revisiting: bool
) -> list[int]:
    """Lease the first `count` of these that have room, and return them in the order given."""
    # The insert begins after the lock is held, so it sees every lease that was taken before it.
    take_lock(db, Lock.LEASES, project.id)
    given = {"me": me.id, "project": project.id, "ids": list(ids)}
    taken = set(db.connection().scalars(_take(project.overlap, revisiting, count), given))
    return [each for each in dict.fromkeys(ids) if each in taken]


@lru_cache(maxsize=256)
def _take(overlap: int, revisiting: bool, count: int) -> Executable:
    state = literal(LeaseState.OPEN, Lease.state.type)
    rows = (
        select(Summary.variant_id, ME, state, literal(revisiting), func.now() + LEASE_TIME)
        # Written as a sum, the project cannot lure the planner from the look-up by key.
        .where(Summary.variant_id == any_(IDS), Summary.project_id + 0 == bindparam("project"))
        .where(has_room(overlap, revisiting=revisiting))
        .order_by(func.array_position(IDS, Summary.variant_id))
        .limit(literal_column(str(count), Integer))
    )
    values = ["state", "revisiting", "expires_at"]
    new = insert(Lease).from_select(["variant_id", "user_id", *values], rows)
    upsert = new.on_conflict_do_update(_KEY, set_={name: new.excluded[name] for name in values})
    return upsert.returning(Lease.variant_id)


def renew_leases(
    db: Session, project: Project, me: User, ids: Sequence[int], *, revisiting: bool
) -> list[int]:
    """Hold these afresh, whatever became of the old leases. Returns those that could be held."""
    take_lock(db, Lock.LEASES, project.id)
    db.execute(delete(Lease).where(Lease.user_id == me.id, among(Lease.variant_id, ids)))
    return take_leases(db, project, me, ids, count=len(ids), revisiting=revisiting)


def finish_lease(db: Session, me: User, variant_id: int, *, for_good: bool) -> None:
    """After a decision. The person's lapsed leases are cleared away with it."""
    db.execute(_FINISH, {"me": me.id, "id": variant_id, "end": for_good, "time": SET_ASIDE_TIME})


def keep_lease(db: Session, me: User, variant_id: int) -> None:
    """In the transaction that withdraws a decision, so that nobody takes its place meanwhile."""
    _set_lease(db, me, variant_id, LeaseState.OPEN, LEASE_TIME)


def skip_variant(db: Session, me: User, variant_id: int) -> None:
    """No verdict: others may have it at once, and this person's queues leave it out for a time."""
    _set_lease(db, me, variant_id, LeaseState.SKIPPED, SET_ASIDE_TIME)


def _set_lease(db: Session, me: User, variant_id: int, state: LeaseState, time: timedelta) -> None:
    values = {"state": state, "expires_at": func.now() + time}
    new = insert(Lease).values(variant_id=variant_id, user_id=me.id, revisiting=False, **values)
    db.execute(new.on_conflict_do_update(_KEY, set_=values))


def release_leases(db: Session, project: Project, me: User, *states: LeaseState) -> None:
    db.execute(delete(Lease).where(_mine(project, me), Lease.state.in_(states)))


def count_skipped(db: Session, project: Project, me: User) -> int:
    skipped = select(func.count()).where(
        _mine(project, me), _LIVE, Lease.state == LeaseState.SKIPPED
    )
    return db.scalars(skipped).one()


def lease_holders(db: Session, variant_id: int, *, besides: User) -> list[str]:
    holders = select(User.name).join(Lease).where(Lease.variant_id == variant_id, _LIVE)
    return list(db.scalars(holders.where(Lease.state == LeaseState.OPEN, User.id != besides.id)))


def _mine(project: Project, me: User) -> ColumnElement[bool]:
    its_project = select(Summary.project_id).where(Summary.variant_id == Lease.variant_id)
    return (Lease.user_id == me.id) & (its_project.scalar_subquery() == project.id)
