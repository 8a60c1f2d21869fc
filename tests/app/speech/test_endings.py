import pytest

from saywell.app.speech.endings import Ending, ending
from saywell.app.speech.marks import read_marks
from saywell.app.speech.written_calls import is_written_call

REPORT = "I have run the whole suite, and looked into each of its warnings."


@pytest.mark.parametrize(
    "reply",
    [
        *("Paris", "42", "3.14", "No", "New York City", "21 degrees", "All done", "Of course not", "x = 2"),
        *("It is **done**", "Run `make test`", "Usage rose to about 45%", "He wrote “it is all over”"),
        *("See you at the station ✅", "That should be all of it ❤️", "Glad that it all worked out :D"),
        *("It is all written up at https://example.com/a", "I have saved all of it to src/main.py"),
        *("It is all written up in [the guide](https://example.com)", "Title: The Long Road to the Sea"),
        f"{REPORT}\n\nTotal: 42 files",
        f"{REPORT}\n\nDone",
        f"{REPORT}\n\n- Lint is clean\n- Two tests are slow on the build machine",
        f"{REPORT}\n\n| Suite | Result |\n|---|---|\n| lint | passed",
        f"{REPORT}\n\n```sh\nmake test\n```",
        f"{REPORT}\n\n```markdown\n```sh\nmake\n```\n```\n\nThat is the file.",
        f"{REPORT}\n\n    make test and more",
        f"{REPORT} <question>Shall I go on with the rest</question>",
        f"{REPORT} Then I\n\n<spoken>It all passed.</spoken>",
        "Rain on the tin roof\nthe kettle begins to sing\nnobody is coming home",
        *(
            "这个文件夹可以安全删除。",
            "北京",
            "好的没问题",
            "フォルダは削除しても安全です！",
            "Er sagte „es ist vorbei“",
        ),
        *(
            "ลบโฟลเดอร์นี้ได้ อย่างปลอดภัย หลังจาก สำรอง ข้อมูล แล้วครับ",
            "इस फ़ोल्डर को हटाना पूरी तरह सुरक्षित है।",
            "नई दिल्ली",
        ),
        "هل تريد أن أحذف هذا المجلد الآن؟",
    ],
)
def test_a_whole_reply_needs_no_full_stop(reply):
    assert ending(read_marks(reply)) is Ending.WHOLE


@pytest.mark.parametrize(
    "reply", ["Yes it is", "The lamp is on", "It's 3 pm", "I don't know", "The capital of France is Paris"]
)
def test_a_short_sentence_with_no_full_stop_is_whole_unless_more_comes(reply):
    assert ending(read_marks(reply)) is Ending.UNSURE


@pytest.mark.parametrize(
    "reply",
    [
        *(
            "Once upon a time there was a",
            "It is safe to delete the folder",
            "It is safe to",
            "The answer is",
        ),
        *("It passed,", "Here are the results:", "Run `rm -rf bui", "It is **not", "See [it](https://exa"),
        "Done! The",
        f"{REPORT} Two tests",
        f"{REPORT} It costs $7.50",
        f"{REPORT}\n\n## Next steps",
        f"{REPORT}\n\n- Delete the",
        f"{REPORT}\n\n```sh\nmake test;",
        f"{REPORT}\n\n<spoken>All of it has",
        *(
            "Es ist sicher, den Ordner nach der",
            "这个文件夹只有在完成备份之后才可以",
            "इस फ़ोल्डर को हटाना तभी सुरक्षित है जब",
        ),
    ],
)
def test_a_reply_that_breaks_off_is_known(reply):
    assert ending(read_marks(reply)) is Ending.BROKEN


CALL = '{"name": "home__lamp", "parameters": {"on": true}}'


@pytest.mark.parametrize(
    "message",
    [
        CALL,
        f"[{CALL}]",
        f"I will switch it on. {CALL}\n\nThe lamp is on.",
        f"```json\n{CALL.replace('home__', '')}\n```",
        f"I will switch it on.\n\n```json\n{CALL}\n```",
        '{\n  "type": "function",\n  "function": {"name": "lamp", "arguments": "{}"}\n}',
        f"<tool_call>\n{CALL}\n</tool_call>",
        f"I will switch it on <tool_call>{CALL}</tool_call>",
        "One moment.\n<tool_call>\n<function=lamp>\n</function>\n</tool_call>",
        '<function_calls>\n<invoke name="lamp">',
        "[TOOL_CALLS]lamp[ARGS]{}",
        f"<|python_tag|>{CALL}",
        "<|tool_call>call:lamp{on:true}<tool_call|>",
        "<|channel|>commentary to=functions.lamp <|constrain|>json<|message|>{}<|call|>",
        "```tool_code\nlamp(on=True)\n```",
    ],
)
def test_a_call_that_is_written_as_text_is_known(message):
    assert is_written_call(message)


@pytest.mark.parametrize(
    "message",
    [
        "Qwen wraps each call in <tool_call> tags.",
        "<tool_call> is the tag that Qwen uses.",
        "The tag that Qwen uses is <tool_call>",
        f"A call looks like this: `{CALL}`",
        f'It printed "<tool_call>{CALL}</tool_call>" and stopped.',
        f"The log says:\n\n> {CALL}",
        f"For example:\n\n```json\n{CALL}\n```\n\nThe server parses it.",
        '{"name": "Ada", "age": 36}',
        '{"name": "lamp", "description": "Switches it", "parameters": {}}',
        '{"name": ' + "[" * 50_000,
    ],
    ids=lambda message: message[:40],
)
def test_an_example_of_a_call_and_other_data_are_no_call(message):
    assert not is_written_call(message)
