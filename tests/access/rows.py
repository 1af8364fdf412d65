"""Who may call each method, as the manual says, with params that work once the steps in `after` are taken."""

from typing import NamedTuple

from tests.plugins.imports.files import packed

SEATS = ("operator", "gm", "owner", "other", "overlay", "public")
NOBODY, OPERATOR, GM, OWNER, PLAYERS, ANYONE = (SEATS[:count] for count in (0, 1, 2, 3, 4, 6))

_HERO = {"system": "ore", "stats": {"body": 3, "coordination": 3, "sense": 2, "mind": 3, "charm": 3, "command": 3}}
_HERO["skills"] = {"first_aid": 2, "medicine": 2, "brawling": 1}
_POWERS = {"lift": {"dice": 6, "useful": 1, "capacities": ["range", "mass"]}, "song": {"dice": 3, "influences": True}}
TOML = '[settings.ore.weapons]\nrevolver = { damage = "W in SK", capacity = 6 }\n'
CAST = {
    "ann": {**_HERO, "owner": "p1", "willpower": 20, "powers": _POWERS, "weapons": ["revolver"]},
    "bob": {**_HERO, "owner": "p2", "powers": _POWERS},
    "guard": {**_HERO, "stats": {**_HERO["stats"], "sense": 3}},
    "uma": {"system": "percentile", "owner": "p1", "skills": {"struggle": 40}},
    "thug": {"system": "percentile"},
    "crew": {"system": "minions", "owner": "p1", "sample": "soldiers", "count": 4},
    "squad": {"system": "minions", "sample": "soldiers", "count": 8},
}


class Row(NamedTuple):
    """A param that is a function is given the result of the last step."""

    who: tuple
    params: dict
    after: tuple


def row(who, *after, **params):
    return Row(who, params, after)


def hurt(**params):
    return "ore.damage", {"target": "ann", "location": "torso", **params}


ANN, AT_GUARD = {"character": "ann"}, {"character": "ann", "target": "guard"}
START = "combat.start", {"characters": ["ann", "guard"]}
NEXT = "combat.next", {"force": True}
DECLARED = START, ("combat.declare", AT_GUARD), ("combat.declare", {"character": "guard", "action": "pass"}), NEXT
ROLLED = *DECLARED, ("combat.roll", {**ANN, "dice": [7, 7, 1, 2]})
TURNS = "turns.start", {"characters": ["uma"]}
UMA_FIRST = {"characters": ["uma", "thug"]}
ASKED = "call.roll", {"check": "ore", "params": {"skill": "perception"}, "characters": ["ann"]}
SUNG_TO = "miracle.use", {"character": "bob", "power": "song", "target": "ann", "dice": [5, 5, 5]}
THREAT = {
    "targets": ["ann"],
    "name": "gas",
    "interval": "round",
    "pool": "2d",
    "damage": 1,
    "type": "shock",
    "locations": "all",
}

ROWS = {
    "hello": row(NOBODY, token="vtt_again"),
    "rpc.ping": row(ANYONE),
    "rpc.discover": row(ANYONE),
    "state.snapshot": row(ANYONE),
    "log.read": row(ANYONE),
    "log.rewind": row(GM, hurt(shock=1), seq=lambda last: last["seq"]),
    "log.undo": row(GM, hurt(shock=1), seq=lambda last: last["seq"]),
    "log.reveal": row(GM, ("ore.roll", {"pool": 2, "visibility": "blind"}), seq=lambda last: last["seq"]),
    "token.create": row(GM, seat="guest", role="player"),
    "token.list": row(GM),
    "token.revoke": row(GM, ("token.create", {"seat": "leaver", "role": "player"}), id=lambda last: last["id"]),
    "campaign.create": row(OPERATOR, name="another"),
    "campaign.rename": row(OPERATOR, name="test"),
    "campaign.delete": row(OPERATOR, name="test"),
    "campaign.backups": row(GM),
    "campaign.back_up": row(GM),
    "campaign.download": row(GM, ("campaign.back_up", {}), backup=lambda last: last["name"]),
    "campaign.upload": row(OPERATOR, file="UEs="),
    "campaign.restore": row(OPERATOR, ("campaign.back_up", {}), backup=lambda last: last["name"], name="copy"),
    "campaign.network": row(GM),
    "campaign.configure": row(GM, player_dice=False),
    "overlay.cue": row(GM, cue="clear"),
    "campaign.settings": row(GM),
    "fight.forecast": row(GM, sides=[["uma"], ["thug"]], runs=1),
    "fight.progress": row(GM),
    "fight.cancel": row(GM),
    "fight.tactics": row(GM, characters=["ann"]),
    "pack.try": row(GM, name="empty", text=""),
    "pack.list": row(GM),
    "pack.save": row(GM, name="empty", text=""),
    "pack.remove": row(GM, ("pack.save", {"name": "empty", "text": ""}), name="empty"),
    "session.start": row(GM),
    "scene.start": row(GM),
    "overlay.pause": row(GM, paused=True),
    "choice.answer": row(OWNER, ASKED, choice=lambda last: last["choices"][0], answer="roll"),
    "choice.set_dice": row(GM, ("ore.roll", {"pool": "1d+1wd"}), choice=lambda last: last["choice"], faces=[7]),
    "contest.roll": row(GM, **AT_GUARD, stat="body"),
    "choice.cancel": row(GM, ASKED, choice=lambda last: last["choices"][0]),
    "character.create": row(GM, id="new", name="New", system="ore", owner="p1"),
    "character.copy": row(GM, **ANN, id="twin"),
    "character.update": row(GM, **ANN, name="Annie"),
    "character.delete": row(GM, **ANN),
    "character.hide": row(GM, **ANN),
    "character.reveal": row(GM, ("character.hide", ANN), **ANN),
    "character.get": row(ANYONE, **ANN),
    "character.list": row(ANYONE),
    "character.systems": row(ANYONE),
    "character.import": row(GM, file=packed("name,system,body\nIda,ore,3\n")),
    "character.export": row(OWNER, characters=["ann"]),
    "table.list": row(ANYONE),
    "table.find": row(ANYONE, table="ore.weapons", name="Revolver"),
    "table.get": row(ANYONE, table="ore.weapons"),
    "clock.advance": row(GM, minutes=1),
    "call.roll": row(GM, check="ore", params={"skill": "perception"}, characters=["ann"]),
    "dice.roll": row(PLAYERS, notation="3d"),
    "dice.odds": row(ANYONE, notation="3d"),
    "plain.roll": row(OWNER, **ANN, expression="2d6+3"),
    "plain.odds": row(ANYONE, expression="2d6+3"),
    "ore.roll": row(OWNER, **ANN, stat="body"),
    "ore.odds": row(ANYONE, pool="3d"),
    "ore.attack": row(OWNER, **AT_GUARD),
    "ore.damage": row(GM, target="ann", location="torso", shock=1),
    "area.blast": row(GM, caught=["ann"], area=2),
    "burn.extinguish": row(
        OWNER, ("ore.damage", {"target": "ann", "weapon": "plasma_pistol", "width": 2, "height": 7}), target="ann"
    ),
    "weapon.reload": row(OWNER, ("ore.attack", {**AT_GUARD, "weapon": "revolver"}), **ANN, weapon="revolver"),
    "combat.start": row(GM, characters=["ann", "guard"]),
    "combat.get": row(ANYONE, START),
    "combat.queue": row(GM, *ROLLED),
    "combat.odds": row(OWNER, **AT_GUARD),
    "percentile.attack_odds": row(OWNER, character="uma", target="thug"),
    "combat.join": row(GM, START, characters=["bob"]),
    "combat.leave": row(GM, START, characters=["ann"]),
    "combat.declare": row(OWNER, START, **AT_GUARD),
    "combat.skip": row(GM, START, **ANN),
    "combat.next": row(GM, START, force=True),
    "combat.roll": row(OWNER, *DECLARED, **ANN),
    "combat.assign": row(OWNER, *ROLLED, **ANN, heights=[7]),
    "combat.override": row(GM, *ROLLED, **ANN, sets=[{"width": 2, "height": 9}]),
    "combat.resolve": row(GM, *ROLLED, NEXT),
    "combat.end": row(GM, START),
    "combat.act": row(OWNER, **AT_GUARD),
    "combat.release": row(
        OWNER, ("combat.act", {**AT_GUARD, "maneuvers": ["wrestle"], "dice": [7, 7, 1]}), target="guard"
    ),
    "environment.cold": row(GM, targets=["ann"], temperature="freezing"),
    "environment.impact": row(GM, target="ann", surface="hard", yards=5),
    "environment.threat": row(GM, **THREAT),
    "environment.end": row(GM, ("environment.threat", THREAT), targets=["ann"]),
    "healing.first_aid": row(OWNER, hurt(shock=2), **ANN, target="ann", location="torso"),
    "healing.medicine": row(OWNER, hurt(killing=2), **ANN, target="ann", location="torso"),
    "healing.rest": row(GM, hurt(shock=2), target="ann", kind="night"),
    "healing.resting": row(GM, hurt(shock=2), target="ann"),
    "healing.restore": row(GM, ("percentile.damage", {"target": "uma", "points": 5}), target="uma", points=2),
    "minions.check": row(OWNER, character="crew"),
    "minions.demoralize": row(OWNER, **ANN, target="squad"),
    "miracle.get": row(OWNER, **ANN, power="lift"),
    "miracle.use": row(OWNER, **ANN, power="lift"),
    "stats.get": row(OWNER, **ANN),
    "stats.order": row(OWNER, ("character.update", {**ANN, "stats": {"command": 10}}), **AT_GUARD),
    "willpower.gain": row(GM, **ANN, points=1),
    "willpower.lose": row(GM, **ANN, points=1),
    "willpower.victory": row(GM, characters=["ann"], target="guard"),
    "willpower.improve": row(GM, **ANN, points=2, skill="brawling"),
    "willpower.gift": row(OWNER, **ANN, target="bob", points=1),
    "willpower.inspiration": row(OWNER, **ANN),
    "willpower.intuition": row(OWNER, START, **ANN),
    "willpower.resist": row(OWNER, SUNG_TO, **ANN),
    "willpower.shake_off": row(OWNER, hurt(shock=2), **ANN, location="torso", shock=1),
    "willpower.stay_alive": row(OWNER, hurt(killing=10), **ANN),
    "willpower.wake_up": row(OWNER, hurt(location="head", shock=4), **ANN),
    "willpower.trauma": row(OWNER, **ANN),
    "percentile.roll": row(OWNER, character="uma", skill="struggle"),
    "percentile.odds": row(ANYONE, chance=45),
    "percentile.attack": row(OWNER, character="uma", target="thug"),
    "percentile.shift": row(OWNER, character="uma", shift=10),
    "percentile.damage": row(GM, target="uma", points=1),
    "madness.check": row(OWNER, character="uma", gauge="violence", rank=2),
    "turns.start": row(GM, characters=["uma"]),
    "turns.get": row(ANYONE, TURNS),
    "turns.join": row(GM, TURNS, characters=["thug"]),
    "turns.leave": row(GM, TURNS, characters=["uma"]),
    "turns.next": row(OWNER, TURNS),
    "turns.delay": row(OWNER, ("turns.start", UMA_FIRST), ("turns.reorder", UMA_FIRST)),
    "turns.reorder": row(GM, TURNS, ("turns.join", {"characters": ["thug"]}), **UMA_FIRST),
    "turns.end": row(GM, TURNS),
}

OTHER_WAYS = [
    ("ore.roll", row(PLAYERS, pool="3d")),
    ("ore.roll", row(GM, pool="2d", dice=[1, 1])),
    ("ore.roll", row(GM, pool="2d", dice=[1, 1], preview=True)),
    ("ore.odds", row(OWNER, **ANN, stat="body")),
    ("percentile.roll", row(PLAYERS, chance=45)),
    ("percentile.odds", row(OWNER, character="uma", skill="struggle")),
    ("dice.roll", row(OWNER, notation="3d", params=ANN)),
    ("ore.attack", row(GM, character="guard", target="ann")),
    ("token.revoke", row(OPERATOR, seat="spare")),
    ("campaign.network", row(OPERATOR, lan=False)),
    ("campaign.network", row(OPERATOR, public_url="")),
]
"""Methods whose params change who may call them."""


async def cast(gm):
    for id, sheet in CAST.items():
        await gm.call("character.create", id=id, name=id.title(), **sheet)


async def prepare(gm, row):
    """Take the row's steps, and return its params with the entries made."""
    results = [await gm.call(method, **params) for method, params in row.after]
    params = {name: value(results[-1]) if callable(value) else value for name, value in row.params.items()}
    return params, [each["seq"] for each in results if "seq" in each]


async def undo(gm, seqs):
    """An entry that changed nothing cannot be undone, and need not be."""
    for seq in reversed(seqs):
        reply = await (await gm.send("log.undo", seq=seq))
        assert "result" in reply or reply["error"]["data"]["kind"] != "conflict", reply
