"""The app with each kind of real agent behind it. Their protocols' details are in tests/contracts."""

import json

from tests.rig.agents.letta_server import LettaServer
from tests.rig.agents.pydantic_ai_app import serving
from tests.rig.agents.scripted_model import ScriptedModel, calls, last_user_text, tool_names, tool_results
from tests.rig.app import of_kind, served_by, texts
from tests.rig.coding.agents import ClaudeCode, Codex
from tests.rig.coding.opencode import OpenCode

DONE = "I made the file. <spoken>It is made.</spoken>"


def test_opencode_runs_a_tool_on_a_spoken_yes(saywell, tmp_path):
    with ScriptedModel([calls("bash", command="touch made", description="Harmless"), DONE]) as model:
        opencode = OpenCode(tmp_path / "opencode", model)
        events = saywell.talk(
            "--say", "Make it", "--say", "Yes", "--acp", opencode.command_line, "--folder", opencode.folder
        )
    assert (opencode.folder / "made").exists()
    assert "run: touch, made." in texts(events, "approval")[0]
    assert texts(events, "speech") == ["It is made."]


def test_an_acp_agents_conversation_goes_on_after_a_restart(saywell, tmp_path):
    with ScriptedModel(["Noted.", "Plum."]) as model:
        opencode = OpenCode(tmp_path / "opencode", model)
        for count, text in enumerate(["The word is plum", "Which word?"], 1):
            with saywell.running("--headless", "--acp", opencode.command_line, "--folder", opencode.folder):
                saywell.run("ctl", "type", text)
                saywell.wait_for("reply", count)
    assert "The word is plum" in str(model.requests[1])
    assert texts(saywell.journal(), "reply") == ["Noted.", "Plum."]


def test_claude_codes_questions_are_answered_by_voice_and_the_last_is_declined(saywell, tmp_path):
    with ScriptedModel() as model:
        claude = ClaudeCode(tmp_path / "claude", model)
        colours = claude.asks("Which colours?", ["Mauve", "Dark ochre", "Light ochre"], several=True)
        model.play(
            colours,
            claude.asks("Which brush?", ["Wide", "Narrow"]),
            claude.asks("When?", ["Now", "Later"]),
            DONE,
        )
        said = ["Paint it", "Ochre", "Mauve and the last one", "Use a roller."]
        inputs = [word for words in said for word in ("--say", words)]
        events = saywell.talk(*inputs, "--acp", claude.command_line, "--folder", claude.folder)
    assert "asks: Which colours? Option 1: Mauve." in texts(events, "question")[0]
    ended = [(event["outcome"], event["answers"]) for event in of_kind(events, "form_ended")]
    assert ended == [("answered", ["Mauve; Light ochre"]), ("answered", ["Use a roller"]), ("declined", [])]
    assert '="Mauve, Light ochre"' in str(model.requests[1])
    assert '="Use a roller"' in str(model.requests[2])
    assert (texts(events, "heard"), texts(events, "speech")) == (["Paint it"], ["It is made."])


def test_a_conversation_of_codexs_own_is_resumed_in_silence(saywell, tmp_path):
    with ScriptedModel() as model:
        codex = Codex(tmp_path / "codex", model)
        model.play("Noted.", "Plum.")
        options = ("--acp", codex.command_line, "--folder", codex.folder)
        saywell.talk("--say", "The word is plum", *options)  # which the app cannot go on with by itself
        with saywell.running("--headless", *options):
            earlier = json.loads(saywell.run("ctl", "earlier", "--json").stdout)
            saywell.run("ctl", "earlier", earlier["id"])
            saywell.run("ctl", "type", "Which word?")
            saywell.wait_for("reply", 2)
    events = saywell.journal()
    assert (texts(events, "heard"), texts(events, "speech")) == (["The word is plum", "Which word?"], [])
    assert (len(model.requests), "The word is plum" in str(model.requests[1])) == (2, True)


def test_a_quick_model_in_front_hands_work_to_opencode(saywell, tmp_path):
    def front(body):
        if "delegate" not in tool_names(body):
            return last_user_text(body).splitlines()[-1]
        return "Started." if tool_results(body) else calls("delegate", task="Count the files")

    with ScriptedModel(front) as quick, ScriptedModel(["There are nine files."]) as coding:
        opencode = OpenCode(tmp_path / "opencode", coding)
        colleague = ["--colleague-acp", opencode.command_line, "--folder", opencode.folder]
        events = saywell.talk("--say", "Count my porridge files", *served_by(quick), *colleague)
    assert texts(events, "speech") == ["Started.", "There are nine files."]
    assert "porridge" not in str(coding.requests)


def test_each_agent_answers_to_its_name_in_its_own_conversation(saywell, tmp_path):
    for folder in ("letta", "app"):
        (tmp_path / folder).mkdir()
    with (
        ScriptedModel(lambda body: DONE) as model,
        LettaServer(model, tmp_path / "letta") as letta,
        serving(model, tmp_path / "app") as (address, _),
    ):
        letta.create_agent("Frita")
        saywell.configure(f"""
            [agents.quick]
            protocol = "anthropic"
            url = "{model.url}"
            model = "{model.name}"
            [agents.frita]
            protocol = "letta"
            url = "{letta.url}"
            voice = "en_US-john-medium"
            [agents.planner]
            protocol = "ag-ui"
            url = "{address}/agui"
            [agents.shop]
            protocol = "ai-sdk"
            url = "{address}/aisdk"
        """)
        said = ["Apples", "Frita, pears", "Planner, plums", "Shop, figs", "Dates"]
        events = saywell.talk(*(word for text in said for word in ("--say", text)))
        assert saywell.run("models", "--agent", "frita").stdout == "Frita\n"
        assert saywell.run("models").stdout == f"{model.name}\n"
    assert [event["agent"] for event in of_kind(events, "heard")] == [
        "quick",
        "frita",
        "planner",
        "shop",
        "shop",
    ]
    assert texts(events, "speech") == ["It is made."] * 5
    assert [fruit in str(model.requests[-1]) for fruit in ("Apples", "pears", "plums", "figs")] == [
        0,
        0,
        0,
        1,
    ]


def test_what_is_chosen_by_voice_is_used_and_kept_for_the_project(saywell, tmp_path):
    with ScriptedModel() as model:
        codex = Codex(tmp_path / "codex", model)
        saywell.configure(
            f'[agents.coder]\ncommand = "{codex.command_line}"\nenv = {{ GREETING = "Good day" }}'
        )
        project = ["--agent", "coder", "--folder", codex.folder]
        model.play(codex.runs("printenv GREETING"), DONE)
        said = ["Use model 6 Luna", "Plan mode", "Full access mode", "Approve", "Deny", "Greet me", "Approve"]
        first = saywell.talk(*(word for words in said for word in ("--say", words)), *project)
        second = saywell.talk("--say", "What mode are you in?", *project)
    assert texts(first, "notice")[:2] == ["The model is 6 Luna.", "Plan mode."]
    assert (model.requests[0]["model"], of_kind(first, "tool_result")[0]["output"]) == (
        "gpt-6-luna",
        "Good day\n",
    )
    assert texts(second, "notice")[0].startswith("Plan mode. The model is 6 Luna.")
