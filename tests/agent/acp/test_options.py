import asyncio

import pytest

from saywell.app.conversation.session import OptionKind
from saywell.app.system import folders
from saywell.app.system.errors import AgentError
from saywell.app.system.projects.choices import SavedChoices
from tests.rig.agents.acp_agent import SESSION, StandIn, answers, ends, errs, says, update, waits
from tests.rig.waiting import until

MODE, MODEL, EFFORT = OptionKind


@pytest.fixture(autouse=True)
def home(monkeypatch, tmp_path):
    monkeypatch.setenv("SAYWELL_HOME", str(tmp_path))


def in_mode(current, *others):
    modes = [{"id": mode, "name": mode.title()} for mode in (current, *others)]
    return [answers(sessionId=SESSION, modes={"currentModeId": current, "availableModes": modes})]


def models(current):
    values = [{"value": name, "name": name.title()} for name in ("big", "small")]
    groups = [{"group": "g", "name": "Ours", "options": values}]
    return [
        {
            "id": "m",
            "name": "M",
            "category": "model",
            "type": "select",
            "currentValue": current,
            "options": groups,
        }
    ]


@pytest.mark.parametrize(
    ("modes", "starts_in", "unasked"),
    [
        (("auto", "approve", "chat"), "approve", False),
        (("plan", "default", "yolo"), "plan", False),
        (("wild", "wilder"), "wild", True),
    ],
    ids=["Goose", "set up to plan", "modes that are not known"],
)
async def test_it_starts_in_a_mode_that_asks_if_it_has_one(meet, modes, starts_in, unasked):
    user = await meet(new=in_mode(*modes), set_mode=[answers()])
    current = user.state.option(MODE).current
    assert (current.id, current.unasked) == (starts_in, unasked)


async def test_an_agent_that_refuses_to_ask_gets_no_turn(user_of, tmp_path):
    peer = StandIn(tmp_path, new=in_mode("auto", "default"), set_mode=[errs("Forbidden by policy")])
    told = await user_of(peer.command, tmp_path).is_told()
    assert 'did not take the mode "default": Forbidden by policy.' in told
    assert "session/prompt" not in peer.noted("method")


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        (errs("Invalid params", -32602), "it gave no reason"),
        (errs("Internal error", data={"details": "Not in your plan"}), "Not in your plan"),
        (answers(configOptions=models("big")), "it is using Big"),
    ],
)
async def test_a_refused_option_is_told_and_not_kept(user_of, tmp_path, answer, why):
    new = [answers(sessionId=SESSION, configOptions=models("big"))]
    user = user_of(
        StandIn(tmp_path, new=new, set_config_option=[answer]).command, tmp_path, choices=SavedChoices("a")
    )
    await user.start()
    with pytest.raises(AgentError, match=f'did not take the model "small": {why}'):
        await user.agent.choose(MODEL, "small")
    assert (user.using(MODEL), SavedChoices("a").read()) == ("big", {})


async def test_a_kept_mode_that_is_gone_gives_way_to_the_one_that_asks(user_of, tmp_path):
    SavedChoices("a").write("mode", "yolo")
    peer = StandIn(tmp_path, new=in_mode("auto", "default"), set_mode=[answers()])
    user = user_of(peer.command, tmp_path, choices=SavedChoices("a"))
    await user.start()
    assert user.using(MODE) == "default"
    assert 'did not take the mode "yolo": it is not on offer' in user.reports[0]


def test_each_project_has_its_own_choices_and_a_damaged_file_has_none():
    SavedChoices("a").write("mode", "yolo")
    SavedChoices("b").write("model", "small")
    assert (SavedChoices("a").read(), SavedChoices("b").read()) == ({"mode": "yolo"}, {"model": "small"})
    folders.choices_file().write_text('{"a": [')
    assert SavedChoices("a").read() == {}


async def test_words_that_follow_a_choice_wait_for_it(meet, tmp_path):
    slowly = [waits(tmp_path / "set"), answers()]
    user = await meet([says("A plan."), ends()], new=in_mode("default", "plan"), set_mode=slowly)
    both = asyncio.gather(user.agent.choose(MODE, "plan"), user.says())
    await until(lambda: "session/set_mode" in user.peer.noted("method"))
    assert user.events == []
    (tmp_path / "set").touch()
    assert await both == [None, "A plan."]


async def test_notices_stand_together_and_leave_when_a_reply_has_passed(meet):
    notices = [update("notice", severity="info", title=title) for title in ("One", "Two")]
    user = await meet([says("Do"), *notices, says("ne."), ends()], [says("Again."), ends()])
    assert await user.says() == "Done."
    assert [line.partition(": ")[2] for line in user.reports[-1].split("\n")] == ["One.", "Two."]
    await user.says()
    assert user.reports[-1] == ""
