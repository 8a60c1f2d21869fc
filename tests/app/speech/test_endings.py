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
    "reply",
    [
        *("Yes it is", "The lamp is on", "It's 3 pm", "I don't know", "The capital of France is Paris"),
        *("Timer set for 10 minutes", "I added milk to your shopping list", "Sure, I can do that"),
        *("Done. All 12 tests pass now", "You're welcome! Let me know if you need anything else"),
        "Your next meeting is at 3 PM in the small room with Sarah",
        "I updated the file. The version is now 2.1.0",
        f"{REPORT} The version is now 2.1.0",
        "Here is a commit message:\n\nFix crash when the config file is missing",
        *("好的，我已经把灯打开了", "はい、電気をつけました", "Das Licht im Wohnzimmer ist jetzt an"),
    ],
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
        *("It is below.\n\n<spoken>All tests passed", "<spoken>Yes", "Built.\n\n<spoken>It rose by 5%"),
        *("Built. <question>Shall I push", "Yes. But do not", "The tests did not", "The log shows that"),
        *("You can delete the old branches", "It passed, but two tests", "The three causes of the war were"),
        "It is fine (as long as you keep utils.py",
        "The old lighthouse keeper climbed the long stairs every night and lit his small",
        f"{REPORT} Here is the plan:\n\nStop the server and copy all old",
        *(
            "Je vais maintenant supprimer tous les",
            "Я удалил все старые файлы из",
            "古いファイルを削除しましたが",
        ),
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
        "I'll turn it on.\n```tool_code\nlamp(on=True)\n```\nThe lamp is on.",
        f"```json\n{CALL}\n```\n\nThe lamp is on.",
        f"Let me switch it on:\n```json\n{CALL.replace('home__', '')}\n```\nThe lamp is on.",
        f"It looks like it is off. {CALL}",
        f"I would like to switch it on:\n\n{CALL}",
        f"Sure:\n\n```\n{CALL}\n```",
        f"Here is the function call:\n\n{CALL}",
        "One moment.\n```python\nprint(default_api.home__lamp(on=True))\n```\nIt is on.",
        *('[get_weather(city="Paris")]', 'get_weather(city="Paris")', "home__lamp(on=true)"),
        *('On it.\n\ndelegate(task="Find flights (cheap ones)")', "home__status()"),
        *(CALL.replace("true", "True"), CALL.replace('"', "'"), CALL[:-1], CALL.replace("true", '"a\nb"')),
        '{"action": "lamp", "action_input": {"on": true}}',
        'Thought: it is off.\nAction: lamp\nAction Input: {"on": true}',
        *(f"functools[{CALL}]", 'home__lamp[ARGS]{"on": true}', "<home__lamp>\n<on>true</on>\n</home__lamp>"),
        '<｜DSML｜function_calls>\n<｜DSML｜invoke name="lamp">',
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
        f"The model replied with <tool_call>{CALL}</tool_call> which the server ignored.",
        f"The server now receives:\n\n```json\n{CALL}\n```\n\nIt parses that.",
        "Gemini writes its calls like this:\n\n```python\nhome__lamp(on=True)\n```",
        *("home__lamp(on=True) switches it on.", "sorted(names, reverse=True)", "__init__(self, on=True)"),
        "```python\nread_csv(path=name)\n```",
        'Here is the task:\n\n{"name": "build", "args": ["--release"]}',
        '{"name": "build", "args": ["--release"]}',
        'Here is the optimizer:\n\n{"name": "adam", "parameters": {"rate": 0.1}}',
        'I changed the optimizer.\n\n```json\n{"name": "adam", "parameters": {"rate": 0.1}}\n```',
        '{"name": "adam", "parameters": {"rate": 0.1}, "epochs": 3}',
        '{"name": "Ada", "age": 36}',
        '{"name": "lamp", "description": "Switches it", "parameters": {}}',
        '{"name": ' + "[" * 50_000,
    ],
    ids=lambda message: message[:40],
)
def test_an_example_of_a_call_and_other_data_are_no_call(message):
    assert not is_written_call(message)
