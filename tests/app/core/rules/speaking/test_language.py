"""The voice's language, for a reply whose own words do not tell it."""

from saywell.app.core import effects
from saywell.app.speech.phrases import phrase
from tests.rig.chat import Chat


def language_of_the_answer(chat):
    chat.agent_writes("42.")
    chat.agent_finishes()
    language = chat.done(effects.Play)[-1].language
    chat.listen()
    return language


def test_the_answer_is_spoken_in_the_language_last_heard():
    chat = Chat()
    chat.user_says("Wie viele sind es?", language="de")
    assert language_of_the_answer(chat) == "de"
    chat.user_says("Und jetzt?")  # by a transcriber that does not tell
    assert language_of_the_answer(chat) == "de"
    chat.user_says("And how many now?", language="en")
    assert language_of_the_answer(chat) == "en"


def test_a_language_that_is_set_comes_first():
    chat = Chat(language="fr")
    chat.user_says("Wie viele sind es?", language="de")
    assert language_of_the_answer(chat) == "fr"


def test_talk_that_was_not_meant_for_saywell_changes_nothing():
    chat = Chat(wake_word="computer")
    chat.user_says("How many are there?", language="en")
    chat.user_says("Das Essen ist fertig.", hands_free=True, language="de")
    assert language_of_the_answer(chat) == "en"


def test_a_fixed_sentence_that_follows_an_agents_words_is_in_their_language(chat):
    chat.user_says("Split the file")
    chat.agent_answers("Ich habe die Datei aufgeteilt.\n\n- Zwei Tests sind noch rot")
    chat.user_says("Try again")
    chat.agent_writes("Deux tests sont rouges.")
    chat.tool_returns(chat.agent_calls("edit"))
    chat.agent_answers("Le fichier est maintenant séparé en deux modules.")
    quoted, verbatim = (turn.card.text for turn in chat.turns)
    assert quoted.endswith(f"noch rot. {phrase('more_on_screen', 'de')}")
    assert verbatim.endswith(f"modules. {phrase('more_on_screen', 'fr')}")
