"""Verbs for events that are told in the same words and are not the same event. WordNet opposes few of them."""

from __future__ import annotations

_FIELDS = """
leave depart quit exit | return rejoin | arrive enter reach
join enter | resign retire quit leave
open inaugurate | close shut | reopen
begin start commence | end finish stop conclude | resume
found establish create form | dissolve disband abolish | sell
build construct erect | demolish destroy raze | renovate restore repair rebuild
buy purchase acquire | sell | rent lease
hire employ appoint recruit | fire dismiss sack
approve accept ratify | reject refuse veto
win | lose
increase rise grow | decrease fall decline shrink
marry wed | divorce
bear | die
arrest detain capture imprison | release free
import | export
borrow | lend
send | receive
"""

_SIDES = [[frozenset(side.split()) for side in line.split("|")] for line in _FIELDS.strip().splitlines()]


def alike(verb: str) -> list[str]:
    """The other lemmas that stand with this one."""
    return sorted({other for field in _SIDES for side in field if verb in side for other in side} - {verb})


def rivals(verb: str) -> list[str]:
    """The lemmas that stand against this one."""
    fields = (field for field in _SIDES if any(verb in side for side in field))
    return sorted({other for field in fields for side in field for other in side} - {verb, *alike(verb)})
