"""Random commands of every plugin, under every role: deep fights, reads, probes for the hidden, and mistakes."""

import random

from tests.support import random_fight, random_play
from tests.support.random_play import Command

TOML = f"player_dice = true\n{random_fight.TOML}"
SEATS = ["gm", "p1", "p2", "overlay", "onlooker"]
PROBES = ["ghost", "ghost-one", "ghost-two", "ghos", "Ghost", "ghost-on", "ghost_two", "ghost-three"]
_NAMING = ("character", "target", "doctor", "characters", "targets", "more_targets", "caught")
_INITIATIVE = {"bob": 50, "cop": 40, "ghost-two": 30, "dan": 20}
_WRONG = [-1, "nonsense", [], {"a": 1}]


def sheet(id):
    if id not in random_fight.CAST:
        whole = random_play.sheet(id)
        if id in _INITIATIVE:
            whole["skills"] |= {"initiative": {"stat": "speed", "value": _INITIATIVE[id]}}
        return whole
    whole = random_fight.sheet(id)
    if id == "ann":
        whole["stats"] = {**whole["stats"], "mind": "3d+1wd"}
    return whole


CAST = [*random_fight.CAST, *random_play.PERCENTILE, *random_play.GHOSTS.values()]
OPENING = [Command("gm", "character.create", sheet(id)) for id in CAST]


def _anyone(d):
    return d.choice(CAST)


def _as_gm(d, **params):
    d.seat = "gm" if d.random() < 0.8 else d.seat
    return params


def _not_as_gm(d, **params):
    """For what would change the server's files, and so reload the rules at a moment that no seed decides."""
    d.seat = d.choice(SEATS[1:])
    return params


_CALLS = [("ore", {"stat": "body"}), ("percentile", {"stat": "mind"}), ("madness", {"gauge": "self", "rank": 4})]
UPKEEP = {
    "campaign.create": {"name": "another"},
    "campaign.rename": {"name": "another"},
    "campaign.delete": {"name": "test"},
    "campaign.backups": {},
    "campaign.back_up": {},
    "campaign.download": {"backup": "any"},
    "campaign.upload": {"file": ""},
    "campaign.restore": {},
    "campaign.network": {},
}
"""These share the one move of `campaign.create`, so that they do not crowd out the moves that play."""
MORE = {
    "hello": lambda d: {"token": "again"},
    "rpc.ping": lambda d: {},
    "state.snapshot": lambda d: {},
    "log.read": lambda d: {d.choice(["since", "before"]): d.randint(1, d.seq), "limit": d.randint(1, 5)},
    "log.reveal": lambda d: _as_gm(d, seq=max(1, d.seq - d.randint(0, 6))),
    "log.rewind": lambda d: _as_gm(d, seq=max(1, d.seq - d.randint(0, 2))),
    "token.create": lambda d: {"seat": "guest", "role": "player"},
    "token.list": lambda d: {},
    "token.revoke": lambda d: {"seat": "guest"},
    "campaign.create": lambda d: _not_as_gm(d, name="another"),
    "campaign.configure": lambda d: _not_as_gm(d, player_dice=False),
    "campaign.settings": lambda d: _not_as_gm(d),
    "fight.forecast": lambda d: _not_as_gm(d, sides=[[_anyone(d)], [_anyone(d)]], runs=1),
    "fight.progress": lambda d: _not_as_gm(d),
    "fight.cancel": lambda d: _not_as_gm(d),
    "fight.tactics": lambda d: _as_gm(d, characters=[_anyone(d)]),
    "pack.try": lambda d: _not_as_gm(d, name="empty", text=""),
    "pack.list": lambda d: _not_as_gm(d),
    "pack.save": lambda d: _not_as_gm(d, name="empty", text=""),
    "pack.remove": lambda d: _not_as_gm(d, name="empty"),
    "session.start": lambda d: _as_gm(d),
    "scene.start": lambda d: _as_gm(d),
    "overlay.cue": lambda d: _as_gm(d, cue="clear"),
    "overlay.pause": lambda d: _as_gm(d, paused=d.random() < 0.5),
    "character.get": lambda d: {"character": _anyone(d)},
    "character.list": lambda d: {},
    "character.systems": lambda d: {},
    "character.export": lambda d: d.some(characters=[_anyone(d)]),
    "character.import": lambda d: _as_gm(
        d, file=f"name,system,body\nEve {d.randint(1, 2)},percentile,{d.randint(30, 70)}"
    ),
    "call.roll": lambda d: _as_gm(
        d,
        **dict(zip(("check", "params"), d.choice(_CALLS), strict=True)),
        **d.some(answers=d.choice(["private", "blind"]), characters=[_anyone(d), _anyone(d)]),
    ),
    "choice.set_dice": lambda d: _as_gm(d, choice=d.waiting()[0], faces=[d.randint(1, 10)] * d.randint(5, 7)),
    "combat.get": lambda d: {},
    "combat.queue": lambda d: {},
    "combat.odds": lambda d: {"character": d.actor("ore"), "target": _anyone(d), "weapon": "pistol"},
    "percentile.attack_odds": lambda d: {"character": d.actor("percentile"), "target": d.character("percentile")},
    "turns.get": lambda d: {},
    "dice.odds": lambda d: {"notation": d.choice(["45%", "4d"]), **d.some(params={"character": _anyone(d)})},
    "plain.roll": lambda d: {"expression": d.choice(["2d6+3", "4d6kh3"]), **d.some(character=_anyone(d))},
    "plain.odds": lambda d: {"expression": "2d6+3", **d.some(character=_anyone(d))},
    "ore.odds": lambda d: {"character": d.actor("ore"), "stat": "coordination"},
    "percentile.odds": lambda d: {"character": d.actor("percentile"), "skill": "struggle"},
    "stats.get": lambda d: {"character": d.actor("ore")},
    "miracle.get": lambda d: {"character": d.actor("ore"), "power": d.choice(["ray", "rai", "fly"])},
    "table.list": lambda d: {},
    "table.find": lambda d: {"table": "ore.skills", "name": d.choice(["guns", "ray"])},
    "table.get": lambda d: {"table": "ore.weapons", "row": d.choice(["pistol", "ray"])},
    "healing.restore": lambda d: _as_gm(d, target=d.character("percentile"), points=d.randint(1, 30)),
    "healing.resting": lambda d: _as_gm(d, target=_anyone(d)),
    "healing.rest": lambda d: _as_gm(d, target=_anyone(d), kind="night"),
    "character.ghost": lambda d: {},
}


def draw_command(seed, documents, seq, secret):
    d = random_play.Draw(f"{seed}/which", documents, seq)
    if d.random() < secret.focus:
        command = Command(*d.choice(secret.favourites)(d))
    elif d.random() < 0.2:
        d.seat, method = d.choice(SEATS), d.choice(list(MORE))
        params = MORE[method](d)
        if method == "campaign.create":
            method, params = random.Random(seed).choice(list(UPKEEP.items()))
        command = Command(d.seat, method, params)
    else:
        command = (random_fight if d.random() < secret.leaning else random_play).draw_command(seed, documents, seq)
    if command.method == "character.create":
        command = command._replace(params={**command.params, **sheet(command.params["id"])})
    return _twisted(d, command)


def _twisted(d, command):
    seat, method, params = command.seat, command.method, dict(command.params)
    naming, luck = [name for name in _NAMING if name in params], d.random()
    if luck < 0.08 and naming:
        name, seat = d.choice(naming), d.choice(SEATS[1:]) if seat == "gm" else seat
        params[name] = [*params[name], d.choice(PROBES)] if isinstance(params[name], list) else d.choice(PROBES)
    elif 0.08 <= luck < 0.11:
        seat = d.choice(SEATS[1:])
    elif 0.11 <= luck < 0.14:
        params[d.choice([name for name in [*params, "colour", "visibility"] if name != "hidden"])] = d.choice(_WRONG)
    elif 0.14 <= luck < 0.16:
        params |= {"preview": True, **d.some(dice=[d.randint(1, 10), d.randint(1, 10)])}
    elif 0.16 <= luck < 0.18:
        params["dice"] = [d.randint(1, 10) for _ in range(d.choice([2, 2, 6, 7]))]
    elif 0.18 <= luck < 0.22:
        params["label"] = "a label"
    return Command(seat, method, params)
