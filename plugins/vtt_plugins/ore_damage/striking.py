"""One blow, through each stage from the hit to the wound."""

from collections.abc import Mapping

from vtt_bridge.api import Secret, Transaction, if_shown, look_up, owner_of, viewers_of
from vtt_plugins.contracts.characters import Characters
from vtt_plugins.contracts.damage import (
    GEAR,
    Blow,
    Damaged,
    Dealt,
    Hit,
    Protection,
    ore_armor,
    ore_damage,
    ore_hit,
    ore_wound,
)
from vtt_plugins.contracts.wounds import Harm, Location, Wounds
from vtt_plugins.ore_damage import armor
from vtt_plugins.ore_damage.formula import read_formula
from vtt_plugins.ore_damage.settings import DamageSettings, Weapon


def strike(tx: Transaction, blow: Blow, settings: DamageSettings) -> Dealt:
    wounds, seen = tx.use(Wounds), if_shown(blow.target)
    body = wounds.locations(tx, blow.target)
    weapon = look_up("weapon", blow.weapon, settings.weapons)[1] if blow.weapon else None
    hit = tx.stage(ore_hit, _hit(blow, weapon, body), to=seen, blow=blow)
    _, location = look_up("location", hit.location, body)
    lar, har = (0, 0) if blow.ignore_armor else _armor_left(tx, blow, hit, location, settings)
    harm = _through_har(tx, blow, hit, weapon, har)
    if harm is not None:
        harm = tx.stage(ore_damage, harm, to=seen, blow=blow, hit=hit)
        if lar:
            harm = armor.through_lar(harm, lar)
            tx.note("ore_armor", f"LAR {lar} softens it", to=owner_of(blow.target), **dict(harm))
        harm = tx.stage(ore_wound, harm, to=seen, blow=blow, hit=hit)
    harm = harm or Harm()
    name = tx.use(Characters).get(tx, blow.target).name
    tx.emit(
        Damaged(target=blow.target, attacker=blow.attacker, weapon=blow.weapon, location=hit.location),
        f"{name} is hit in the {hit.location.replace('_', ' ')}.",
        to=viewers_of(blow.target),
        secrets=[Secret(seen, dict(harm), f"({harm})")],
    )
    wounds.mark(tx, blow.target, hit.location, harm)
    return Dealt(location=hit.location, **dict(harm))


def _hit(blow: Blow, weapon: Weapon | None, body: Mapping[str, Location]) -> Hit:
    location = blow.location or (weapon.location if weapon and weapon.location in body else None)
    if location is None:
        if blow.set is None:
            raise ValueError("a Blow needs a set or a location")
        location = next(name for name, each in body.items() if blow.set.height in each.faces)
    penetration = blow.penetration + (weapon.penetration if weapon else 0)
    return Hit(location=location, width=blow.set.width if blow.set else 0, penetration=penetration)


def _armor_left(tx: Transaction, blow: Blow, hit: Hit, location: Location, settings: DamageSettings) -> tuple[int, int]:
    private = owner_of(blow.target)
    worn = armor.over([*GEAR.of(tx, blow.target).armor, *blow.cover], hit.location, location, settings)
    protection = tx.stage(ore_armor, worn, to=private, blow=blow, hit=hit)
    lar, har = armor.pierced(protection, hit.penetration, settings)
    if protection != Protection():
        reason = f"armour after Penetration {hit.penetration}" if hit.penetration else "armour"
        tx.note("ore_armor", reason, to=private, lar=lar, har=har)
    return lar, har


def _through_har(tx: Transaction, blow: Blow, hit: Hit, weapon: Weapon | None, har: int) -> Harm | None:
    """The damage at the width that HAR leaves, or None if HAR stops it."""
    formula, width = read_formula(weapon.damage) if weapon else None, hit.width - har
    if (har and not (formula and formula.uses_width)) or (formula and width < armor.LEAST_WIDTH):
        reason = f"HAR {har} stops it" if har else f"a width below {armor.LEAST_WIDTH} does nothing"
        tx.note("ore_armor", reason, to=owner_of(blow.target))
        return None
    if weapon is None or formula is None:
        harm, reason = blow.harm or Harm(), "as given"
    else:
        harm, reason = formula.at(width), f"{weapon.damage} at width {width}"
    tx.note("ore_damage", reason, to=if_shown(blow.target), **dict(harm))
    return harm
