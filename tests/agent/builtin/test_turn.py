"""What is sent to the built-in model, seen by a scripted one in its place."""

from saywell.agent.builtin.turn import BuiltinLayout, SmallLayout, TurnChat
from saywell.agent.model.agent import ModelAgent
from saywell.agent.openai.chat import OpenAIChat
from saywell.app.ports.agent import Exchange, Finished, Request, Text
from tests.rig.agents.scripted_model import ScriptedModel, cut, last_user_text


async def turn(model, request, layout=SmallLayout):
    chat = OpenAIChat(model.url, model.name)
    try:
        agent = ModelAgent(TurnChat(chat, request.voice), layout=layout())
        events = [event async for event in agent.reply(request, None)]
    finally:
        await chat.close()
    assert events[-1] == Finished()
    return "".join(event.text for event in events if isinstance(event, Text))


async def test_each_prompt_begins_as_the_last_one_did_whatever_the_turn():
    history = (Exchange("Hi", "Hello.", spoken="Hello."),)
    with ScriptedModel(["Paris.", "<spoken>Paris.</spoken>", "Rome."]) as model:
        await turn(model, Request("France?", True, ("They heard half.",), history))
        await turn(model, Request("Italy?", history=history))
    voice, speech, typed = (request["messages"] for request in model.requests)
    assert voice[:-1] == typed[:-1]
    assert speech[: len(voice)] == voice
    assert last_user_text(model.requests[0]) == "[They heard half.]\n\nFrance?"
    assert "spoken" not in str(typed)


async def test_a_model_that_writes_its_own_speech_is_asked_once():
    with ScriptedModel(["It is Paris. <spoken>Paris.</spoken>"]) as model:
        written = await turn(model, Request("France?", voice=True), BuiltinLayout)
    assert (written, len(model.requests)) == ("It is Paris. <spoken>Paris.</spoken>", 1)


async def test_speech_that_breaks_off_costs_only_the_speech():
    with ScriptedModel(["Paris.", ["<spoken>Par", cut()]]) as model:
        assert await turn(model, Request("France?", voice=True)) == "Paris."
