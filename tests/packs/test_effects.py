"""What reactions, actions and tables do."""

import pytest

from tests.packs.said import said
from vtt_protocol.errors import Forbidden, InvalidParams, PluginFailed, Refused

LUCK = '[fields.luck]\ntype = "counter"\nstart = 2\nmax = 5\n'


def action(do, more=""):
    return f'{LUCK}[[actions]]\nname = "Go"\n{more}\ndo = [{do}]\n'


def go(table, character="ann", **params):
    return table.p1.call("action.house.go", character=character, **params)


def test_a_reaction_reads_an_events_secrets_and_undoes_with_its_cause(playing):
    table = playing(
        LUCK + '[[reactions]]\nname = "Ouch"\non = "ore.damaged"\n'
        'do = [{ add.luck = 1 }, { to = "target", add.luck = "event.killing * 2" }]'
    )
    hit = table.gm.call("ore.damage", target="ann", location="torso", killing=2)
    assert (table.sheet("ann")["luck"], said(table.p1)[-1]) == (5, "Ann: Luck is now 5 (Ouch).")
    assert "Luck" not in str(table.p2.entries)
    table.gm.call("log.undo", seq=hit["seq"])
    assert table.sheet("ann")["luck"] == 2


def test_a_reaction_can_run_for_each_of_the_party(playing):
    table = playing(LUCK + '[[reactions]]\nname = "A"\non = "session.started"\neach = "party"\ndo.add.luck = 1')
    table.create("guard", "ore")
    table.gm.call("session.start", title="The Vault")
    assert [table.sheet(id)["luck"] for id in ("ann", "bob", "uma", "guard")] == [3, 3, 3, 2]
    assert said(table.overlay) == ["A new session begins: The Vault"]


def test_reactions_that_set_each_other_off_are_stopped(playing):
    table = playing(action('{ say = "a" }') + '[[reactions]]\nname = "Echo"\non = "pack.said"\ndo.say = "a"')
    with pytest.raises(PluginFailed, match="the rule 'Echo' of the pack house"):
        go(table)


@pytest.mark.parametrize(
    ("lasting", "too_soon", "in_time"),
    [
        ("3 rounds", ("clock.advance", {"rounds": 2}), ("clock.advance", {"rounds": 1})),
        ("{actor.luck} Days", ("clock.advance", {"hours": 47}), ("clock.advance", {"hours": 1})),
        ("scene", ("clock.advance", {"days": 1}), ("scene.start", {})),
        ("session", ("scene.start", {}), ("session.start", {})),
    ],
)
def test_a_condition_lasts_its_time(playing, lasting, too_soon, in_time):
    table = playing(action(f'{{ give = "Fired Up", for = "{lasting}" }}'))
    table.gm.call("character.update", character="uma", conditions=["fired_up"])
    go(table), go(table, "uma")
    table.gm.call(too_soon[0], **too_soon[1])
    assert table.sheet("ann")["conditions"] == ["fired_up"]
    table.gm.call(in_time[0], **in_time[1])
    assert [table.sheet(id)["conditions"] for id in ("ann", "uma")] == [[], ["fired_up"]]


def test_damage_and_healing_take_the_amounts_of_the_characters_game(playing):
    table = playing(
        action(
            '{ damage = { shock = 3, killing = 1, location = "arm", points = 9 } },'
            '{ heal = { shock = 1, location = "all", points = 2 } }'
        )
    )
    table.gm.call("character.update", character="ann", armor={"lar": 3})
    go(table), go(table, "uma")
    hurt = {
        name: (each["shock"], each["killing"]) for name, each in table.sheet("ann")["wounds"].items() if each["shock"]
    }
    assert hurt == {"left_arm": (2, 1), "right_arm": (2, 1)}
    assert table.sheet("uma")["wound_points"]["current"] == 43


def test_a_roll_is_called_for_with_a_rolled_param(playing):
    table = playing(
        action('{ let.die = "roll(2, 4)" }, { call = "madness", with = { gauge = "self", rank = "{die}" } }')
    )
    table.dice = [1, 2, 9, 9]
    go(table)
    assert table.p1.documents("choice") == {}
    table.dice = [1, 2, 9, 9]
    go(table, "uma")
    [choice] = table.p1.documents("choice")
    table.p1.call("choice.answer", choice=choice, answer="roll")
    assert [(each["rank"], each["success"]) for each in table.gm.events("madness.checked")] == [(3, False)]


def test_a_table_has_a_face_for_each_weight_and_can_draw_from_another(playing):
    table = playing(
        LUCK + '[tables.coins]\nrows = [{ text = "{roll(1, 6)} coins.", do.add.luck = 1 }]\n'
        '[tables.loot]\nrows = ["Dust.", { weight = 2, text = "A purse.", do.draw = "coins" }, "A key."]'
    )
    for face, words in [(1, "Dust."), (4, "A key.")]:
        table.gm.call("action.house.loot", dice=[face])
        assert said(table.overlay) == [f"Loot ({face}): {words}"]
    table.gm.call("action.house.loot", character="ann", dice=[3, 1, 5])
    assert said(table.overlay) == ["Loot for Ann (3): A purse.", "Coins for Ann (1): 5 coins."]
    assert table.sheet("ann")["luck"] == 3
    with pytest.raises(InvalidParams):
        table.gm.call("action.house.loot", dice=[5])


def test_an_action_checks_its_sender_its_game_its_condition_and_its_price(playing):
    more = 'target = true\nask.points = "number"\nwhen = "input.points > 0"\notherwise = "not {input.points}"\n'
    table = playing(
        action('{ to = "target", add.willpower = "input.points" }', more + 'spend.willpower = "input.points"')
    )
    go(table, target="bob", points=3)
    assert [table.sheet(id)["willpower"] for id in ("ann", "bob")] == [1, 7]
    for error, words, params in [
        (Forbidden, "not yours", {"character": "bob", "points": 1}),
        (Refused, "Unknown Armies sheet, and those have no Go", {"character": "uma", "points": 1}),
        (Refused, "not -1", {"points": -1}),
        (Refused, "costs 2 Willpower, and Ann has 1", {"points": 2}),
    ]:
        with pytest.raises(error, match=words):
            go(table, target="bob", **params)


def test_an_action_that_takes_a_turn_needs_a_character_who_can_act(playing):
    table = playing(action("{ add.luck = 1 }", "takes_turn = true"))
    table.gm.call("character.update", character="ann", conditions=["unconscious"])
    with pytest.raises(Refused, match="Ann is unconscious"):
        go(table)


def test_a_gms_action_can_be_opened(playing):
    text = action("{ add.luck = 1 }", 'by = "gm"')
    closed, opened = playing(text), playing(text, toml='open_methods = ["action.house.go"]')
    with pytest.raises(Forbidden):
        go(closed)
    assert closed.p1.call("pack.sheet", character="ann")["sections"][0]["actions"] == []
    go(opened)
    assert opened.sheet("ann")["luck"] == 3


def test_base_will_can_be_spent_and_a_change_can_be_quiet(playing):
    table = playing(action("{ add.luck = 1, quiet = true }", 'ask.way = ["Up", "Down"]\nspend.base_will = 3'))
    go(table, way="UP")
    assert (table.sheet("ann")["luck"], said(table.p1)) == (3, ["Ann: Go.", "Ann: base will is now 1 (Go)."])
    with pytest.raises(Refused, match="costs 3 Base Will, and Ann has 1"):
        go(table, way="up")


def test_an_effect_cannot_put_in_a_list_what_a_person_could_not(playing):
    table = playing('[fields.bonds]\ntype = "list"\n' + action("""{ set."bonds.Al" = "get([[1]], 0, 0)" }"""))
    with pytest.raises(PluginFailed, match="whole number"):
        go(table)
