import subprocess
import sys

import pytest

from saywell.app.speech.speakable.language import guess_language


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("de", "Es sind 21,5 °C"),
        ("de", "Ich habe den Fehler in `the_main_loop.py` behoben."),
        ("fr", "Les tests sont passés et je continue."),
        ("es", "Las pruebas han pasado y el servidor está listo."),
        ("it", "Ho corretto il problema e i test sono passati."),
        ("pt", "Os testes passaram e não há erros."),
        ("nl", "Ik heb het bestand niet gevonden."),
        ("pl", "Wszystkie testy przeszły i nie ma błędów."),
        ("fi", "Kaikki testit menivät läpi."),
        ("ro", "Toate testele au trecut."),
        ("da", "Jeg har rettet fejlen, og alle test består nu."),
        ("no", "Alle testene er bestått, og jeg har ikke endret noe."),
        ("no", "Det er tjue grader ute i dag."),
        ("cs", "Všechny testy prošly."),
        ("hu", "Minden teszt sikeres volt."),
        ("ru", "Запусти npm install."),
        ("ru", "Готово, запусти npm install react react-dom"),
        ("zh", "请运行 npm install react。"),
        ("ru", "Все тесты прошли."),
        ("uk", "Усі тести пройшли."),
        ("zh", "测试已经通过。"),
        ("ja", "テストは成功しました。"),
        ("ko", "테스트를 통과했습니다."),
    ],
)
def test_a_clear_sentence_is_recognised(language, text):
    assert guess_language(text) == language


@pytest.mark.parametrize(
    "text",
    [
        "",
        "OK",
        "No.",
        "Done.",
        "Ran pytest in cart.py",
        "Ran zegrep in strace.py",
        "Installed numpy, pandas, scipy.",
        "nginx, redis, postgres",
        "Ludwig van Beethoven.",
        "Mikko Häkkinen wrote it.",
        "Playing Antonín Dvořák now",
        "Sent to Иван Петров.",
        "Added 你好 greeting",
        'It says "все тесты прошли без ошибок".',
        "Lorem ipsum dolor sit amet",
        "Los Angeles, Las Vegas and El Paso are on the list.",
        "Los Angeles.",
        "Las Vegas, Los Angeles, El Paso.",
        "Müller and Schröder agreed.",
        "The word 你好 means hello.",
        "π ≈ 3.14",
        "Run:\n```\nder die das und ist\n```",
        "Use os.path, e.g. os.sep.",
    ],
)
def test_names_quotations_and_code_do_not_change_the_voice(text):
    assert guess_language(text) == "en"


@pytest.mark.parametrize(
    ("expected", "text"),
    [
        ("de", "OK, 42."),
        ("ja", "完了"),
        ("fi", "Valmis."),
        ("da", "Kunne ikke hente filen."),
        ("no", "Kunne ikke hente filen."),
        ("uk", "Готово."),
        ("ru", "npm install"),
    ],
)
def test_the_expected_language_holds_until_the_evidence_is_clear(expected, text):
    assert guess_language(text, expected) == expected


def test_a_clear_answer_in_another_language_than_the_question_gets_its_own_voice():
    assert guess_language("Toate testele au trecut.", expected="it") == "ro"
    assert guess_language("The tests have passed.", expected="de") == "en"


def test_loading_the_detector_writes_no_file_and_opens_no_socket():
    watched = """
import sys
from saywell.app.speech.speakable.language import guess_language
assert "py3langid" not in sys.modules
sys.addaudithook(lambda event, _: event.startswith(("socket.", "tempfile.")) and print(event))
print(guess_language("Kaikki testit menivät läpi."))
"""
    assert subprocess.check_output([sys.executable, "-c", watched], text=True).split() == ["fi"]
