"""Random Wild Talents play that follows a combat's phases closely enough to get deep into the rules."""

from tests.support.random_play import LOCATIONS, Command, Draw

POWERS = {
    "ray": {"dice": "4d+1wd", "attacks": 2, "capacities": ["range", "mass"], "daze": True},
    "shield": {"dice": 5, "defends": 2, "lar": 1},
    "mend": {"dice": "3d+2hd", "heals": True},
    "charm ray": {"dice": "5d+2hd", "influences": True, "capacities": ["range", "speed"]},
    "might": {"dice": "2d+1hd", "stat": "body"},
}
SKILLS = dict.fromkeys(["brawling", "ranged weapon", "dodge", "first aid", "medicine", "lie", "athletics"], 4)
HERO = {"system": "ore", "skills": SKILLS, "powers": POWERS, "base_will": 20}
CAST = {
    "ann": {**HERO, "owner": "p1", "stats": {"command": 10}, "armor": {"lar": 2}},
    "cat": {**HERO, "owner": "p2", "stats": {"coordination": "3d+1wd"}, "weapons": ["shotgun"]},
    "orc": {**HERO, "armor": ["riot helmet", {"har": 1, "covers": ["torso"]}], "weapons": ["sword"]},
    "ghost": {**HERO, "hidden": True},
    "mob": {"system": "minions", "sample": "ninjas", "count": 12},
    "van": {"system": "object", "object": "small truck"},
}
TOML = "[settings.ore.weapons.shotgun]\ncapacity = 12"
WEAPONS = ["fists", "taser", "pistol", "shotgun", "plasma pistol", "grenade", "dynamite", "piano wire", "ray"]
MELEE = ["careful", "vicious", "fast", "powerful", "choke", "daze", "disarm", "knockdown", "shove", "wrestle"]
ANSWERS = {"ore.wiggle": "best", "area.caught": ["mob", "orc"], "environment.landing": {"on_feet": True}}


class FightDraw(Draw):
    def hero(self):
        id = self.choice(["ann", "cat", "orc", "ghost"])
        self.play_as(id)
        return id

    def play_as(self, id):
        owner = self.documents.get(("subject", id), {}).get("owner")
        self.seat = owner if owner and self.random() < 0.7 else "gm"

    def victim(self):
        return self.choice([id for id in CAST if id != "ghost" or self.seat == "gm"])

    def patient(self):
        return {"target": self.choice(["ann", "cat", "orc"])}

    def having(self, condition):
        ids = [
            id for (kind, id), v in self.documents.items() if kind == "sheet.conditions" and condition in v[kind[6:]]
        ]
        id = self.choice(ids or ["ann"])
        self.play_as(id)
        return id

    def hurt_spot(self):
        spots = [
            {"target": id, "location": location}
            for id in ("ann", "cat", "orc")
            for location, at in self.documents.get(("sheet.wounds", id), {"wounds": {}})["wounds"].items()
            if at["shock"] or at["killing"]
        ]
        return self.choice(spots or [{"target": "ann", "location": "head"}])

    def action(self):
        target, weapon = self.victim(), self.choice(WEAPONS)
        return self.choice(
            [
                {"target": target, "weapon": weapon, **self.some(location="head", face=7)},
                {"target": target, "maneuvers": self.sample(MELEE, self.randint(1, 2))},
                {"target": target, "maneuvers": [self.choice(MELEE)]},
                {"target": target, "weapon": "shotgun", "spray": True, "more_targets": [self.victim()]},
                {"target": target, "weapon": "pistol", "range": "extreme", "sniping": True},
                {"action": "suppress", "weapon": "shotgun", "target": target, "more_targets": [self.victim()]},
                {"action": self.choice(["dodge", "block"]), **self.some(target=target)},
                {"action": "defend", "power": "shield"},
                {"action": "cover", "cover": "car door"},
                {"action": self.choice(["aim", "feint"]), "target": target},
                {"action": self.choice(["escape", "stand", "pick_up", "move", "pass"])},
                {"action": "power", "power": "charm ray", "target": target},
                {"action": "power", "power": "mend", **self.hurt_spot()},
                {"action": "skill", "skill": "athletics", "difficulty": 3},
            ]
        )

    def declaration(self, id):
        self.play_as(id)
        more = {"also": [self.action()]} if self.random() < 0.25 else {"running": self.random() < 0.15}
        return {"character": id, **self.action(), **more}


def _shake_off(d):
    spot = d.hurt_spot()
    return {"character": spot["target"], "location": spot["location"], d.choice(["shock", "soften", "killing"]): 1}


def _fighter(d):
    return {"character": d.choice(list(CAST))}


def _refresh(d):
    id = d.choice(["ann", "cat", "orc", "ghost"])
    wounds = {location: {"shock": 0, "killing": 0} for location in LOCATIONS}
    return {"character": id, "wounds": wounds, "conditions": [], "base_will": 20, "willpower": d.choice([0, 1, 20, 20])}


ANY_TIME = {
    "character.update": _refresh,
    "character.hide": lambda d: {"character": "orc"},
    "character.reveal": lambda d: {"character": "orc"},
    "character.delete": lambda d: {"character": d.choice(["mob", "van", "orc"])},
    "character.create": lambda d: sheet(d.choice(["mob", "van", "orc"])),
    "ore.attack": lambda d: {"character": d.hero(), "target": d.victim(), "weapon": d.choice(WEAPONS)},
    "ore.damage": lambda d: {
        "target": d.victim(),
        "weapon": d.choice(WEAPONS[:-1]),
        "width": 3,
        "height": d.randint(1, 10),
    },
    "area.blast": lambda d: {"area": 2, "caught": [d.victim(), d.victim()]},
    "burn.extinguish": lambda d: {"target": d.having("burning")},
    "weapon.reload": lambda d: {"character": d.hero(), "weapon": "shotgun"},
    "combat.act": lambda d: d.declaration(d.choice(list(CAST))),
    "combat.release": lambda d: {"target": d.having(d.choice(["pinned", "choking"]))},
    "miracle.use": lambda d: {"character": d.hero(), "power": "charm ray", **d.patient()},
    "stats.order": lambda d: {"character": "ann", "target": d.victim()},
    "minions.check": lambda d: {"character": "mob", **d.some(task="stealth")},
    "minions.demoralize": lambda d: {"character": d.hero(), "target": "mob"},
    "healing.first_aid": lambda d: {"character": d.hero(), **d.hurt_spot()},
    "healing.medicine": lambda d: {"character": d.hero(), **d.hurt_spot()},
    "healing.rest": lambda d: {**d.patient(), "kind": "week", **d.some(doctor="ghost")},
    "healing.resting": lambda d: {**d.patient(), "resting": d.random() < 0.7},
    "environment.impact": lambda d: {
        **d.patient(),
        "yards": d.randint(1, 16),
        "surface": "hard",
        **d.some(skill="athletics"),
    },
    "environment.threat": lambda d: {"targets": [d.victim()], "name": d.choice(["smoke", "house fire", "thirst"])},
    "environment.cold": lambda d: {"targets": [d.victim()], "temperature": "sub_zero"},
    "environment.end": lambda d: {"targets": [d.victim()]},
    "willpower.gain": lambda d: {"character": d.choice(["ann", "cat"])},
    "willpower.lose": lambda d: {"character": d.choice(["ann", "cat"]), "points": d.choice(["half", 3, 30])},
    "willpower.victory": lambda d: {"characters": ["ann", "cat"], "target": d.choice(["orc", "ghost"])},
    "willpower.gift": lambda d: {"character": d.hero(), **d.patient(), **d.some(only_for="shake off")},
    "willpower.improve": lambda d: {"character": "cat", "skill": "stealth", "points": 1},
    "willpower.inspiration": lambda d: {"character": d.hero()},
    "willpower.intuition": lambda d: {"character": d.hero()},
    "willpower.resist": lambda d: {"character": d.hero()},
    "willpower.shake_off": _shake_off,
    "willpower.stay_alive": lambda d: {"character": d.having("dead")},
    "willpower.wake_up": lambda d: {"character": d.having("unconscious")},
    "willpower.trauma": lambda d: {"character": d.hero()},
    "call.roll": lambda d: {"check": "trauma", "answers": d.choice(["public", "private", "blind"])},
    "clock.advance": lambda d: {d.choice(["rounds", "rounds", "minutes", "days"]): d.randint(1, 3)},
    "log.undo": lambda d: {"seq": max(1, d.seq - d.choice([0, 1, 2, 5]))},
    "log.reveal": lambda d: {"seq": max(1, d.seq - d.choice([0, 1, 2]))},
    "combat.join": lambda d: {"characters": [d.victim()]},
    "combat.leave": lambda d: {"characters": [d.victim()]},
    "combat.skip": _fighter,
    "combat.override": lambda d: {**_fighter(d), "sets": [{"width": 3, "height": 10}, {"width": 2, "height": 6}]},
    "combat.assign": lambda d: {**_fighter(d), "heights": [d.randint(1, 10)]},
    "combat.end": lambda d: {},
}
METHODS = {*ANY_TIME, "combat.start", "combat.declare", "combat.roll", "combat.next", "combat.resolve", "choice.answer"}


def sheet(id, fields=None):
    """`fields` leaves out what a campaign with fewer plugins would not accept."""
    whole = {"id": id, "name": id.title(), **CAST[id]}
    return {name: value for name, value in whole.items() if fields is None or name in fields}


def draw_command(seed, documents, seq):
    d = FightDraw(seed, documents, seq)
    method, params = _answer(d) or _in_turn(d) or _any_time(d)
    secrecy = {"visibility": d.choice(["private", "blind"])} if d.random() < 0.1 else {}
    return Command(d.seat, method, {**params, **secrecy})


def _answer(d):
    id, choice = d.waiting()
    if "type" not in choice or d.random() < 0.4:
        return None
    if d.random() < 0.1:
        return "choice.cancel", {"choice": id}
    d.seat = choice["owner"] or "gm"
    answer = d.choice(choice["options"])["value"] if choice["options"] else ANSWERS[choice["type"]]
    return "choice.answer", {"choice": id, "answer": answer}


def _in_turn(d):
    round = d.documents.get(("combat.round", "current"))
    if d.random() < (0.5 if round else 0.95):
        return None
    if round is None:
        return "combat.start", {"characters": [id for id in CAST if ("subject", id) in d.documents]}
    fighters = {id: value for (kind, id), value in d.documents.items() if kind == "combat.fighter"}
    undeclared = sorted((id for id in fighters if not fighters[id]["declared"]), key=lambda id: fighters[id]["place"])
    if round["phase"] == "declare" and undeclared and d.random() < 0.93:
        return "combat.declare", d.declaration(d.choice(undeclared[:3]))
    if round["phase"] == "roll" and fighters and d.random() < 0.6:
        d.play_as(id := d.choice(list(fighters)))
        return "combat.roll", {"character": id}
    if round["phase"] == "resolve" and d.random() < 0.6:
        return "combat.resolve", {}
    return "combat.next", d.some(force=True)


def _any_time(d):
    method = d.choice([*ANY_TIME, *["character.update"] * 8, "character.reveal", *["character.create"] * 3])
    return method, ANY_TIME[method](d)
