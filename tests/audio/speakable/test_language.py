import pytest

from saywell.audio.speakable.language import guess_language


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


def test_the_default_holds_until_the_evidence_is_clear():
    assert guess_language("OK, 42.", default="de") == "de"
    assert guess_language("完了", default="ja") == "ja"
    assert guess_language("The tests have passed.", default="de") == "en"
