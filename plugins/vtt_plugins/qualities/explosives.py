"""Explosive Penetration: armour that it brings to zero is gone for good."""

from vtt_bridge.api import Event, Transaction, if_shown
from vtt_plugins.contracts.characters import Characters
from vtt_plugins.contracts.damage import GEAR, Blow, Damage
from vtt_plugins.contracts.wounds import INJURIES, Wounds


class ArmorDestroyed(Event):
    """An explosive destroyed some of what a character wears."""

    type = "armor.destroyed"
    target: str


def destroy_armor(tx: Transaction, blow: Blow, locations: list[str], penetration: int) -> None:
    target, characters = blow.target, tx.use(Characters)
    # A group's armour is that of each member, and those who are left still have theirs.
    if not characters.has_part(tx, characters.get(tx, target), INJURIES):
        return
    gear, body = GEAR.of(tx, target), tx.use(Wounds).locations(tx, target)
    layers, cover = list(gear.armor), tx.use(Damage).layers(tx, target, blow.cover)
    for name in locations:
        walls = [layer for layer in cover if layer.har and layer.is_over(name, body[name])]
        left = penetration - sum(wall.har or 0 for wall in walls)
        if left < 0 or any(wall.hardened for wall in walls):
            continue
        here = [at for at, layer in enumerate(gear.armor) if not layer.hardened and layer.is_over(name, body[name])]
        # HAR is pierced as one thickness, and LAR a layer at a time.
        har_falls = sum(gear.armor[index].har or 0 for index in here) <= left
        for index in here:
            layer = layers[index]
            layers[index] = layer.but(
                lar=0 if (layer.lar or 0) <= penetration else layer.lar, har=0 if har_falls else layer.har
            )
    if layers != gear.armor:
        tx.put(GEAR, target, gear.but(armor=[layer for layer in layers if layer.lar or layer.har]))
        name = characters.get(tx, target).name
        tx.emit(ArmorDestroyed(target=target), f"{name}'s armour is blown apart.", to=if_shown(target))
