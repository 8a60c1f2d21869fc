from dataclasses import replace

from saywell.app.conversation.tools import Plan
from saywell.app.conversation.turns import Origin, Outcome, Turn

TURN = Turn(1, Origin.VOICE, "Fix it", 0)


def test_a_plan_is_folded_under_its_count_and_stays_live_once_opened(user):
    steps = (("Read", "completed"), ("<b>Fix</b>\n☑ it", "in_progress"), ("Test", "pending"))
    user.is_shown(replace(TURN, plan=Plan(steps)))
    assert (user.reads("plan"), user.all("planText")) == ("Plan · 1 of 3 done", [])
    user.clicks("plan")
    assert user.reads("planText") == "☑  Read\n☐  <b>Fix</b> ☑ it (in progress)\n☐  Test"
    user.is_shown(replace(TURN, plan=Plan(steps[:2]), outcome=Outcome.STOPPED))
    assert user.reads("plan") == "Plan · 1 of 2 done"
    assert user.reads("planText").endswith("it (begun)")
    user.is_shown(replace(TURN, plan=Plan(())))
    assert user.all("plan") == []


def test_a_long_plan_stays_where_it_is_being_read_when_a_step_is_done(user):
    steps = [(f"Step {number}", "pending") for number in range(40)]
    user.is_shown(replace(TURN, plan=Plan(tuple(steps))))
    user.clicks("plan")
    bar = user.find("planText").verticalScrollBar()
    bar.setValue(15)
    user.is_shown(replace(TURN, plan=Plan((("Step 0", "completed"), *steps[1:]))))
    assert bar.value() == 15
