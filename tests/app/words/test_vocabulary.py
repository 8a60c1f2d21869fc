import pytest

from saywell.app.words.vocabulary import PROMPT_BYTES, Vocabulary

TERMS = [
    *("PyTorch", "kubectl", "Frita", "dark roast", "cappuccino", "espresso", "Claude", "Rust", "Go"),
    *("GitHub", "LinkedIn", "Notion", "C++", "S3", "pull request", "closed issues", "Tensor", "Nodejs"),
]


@pytest.mark.parametrize(
    ("heard", "meant"),
    [
        ("Install pie torch, please.", "Install PyTorch, please."),
        ("Is pytorch on git hub?", "Is PyTorch on GitHub?"),
        ("Run cube control, then cube cuddle.", "Run kubectl, then kubectl."),
        ("Ask Frida about Frida's branch.", "Ask Frita about Frita's branch."),
        ("Not a dark rose, 2 capuchinos!", "Not a dark roast, 2 cappuccinos!"),
        ("Make an expresso", "Make an espresso"),
    ],
)
def test_near_misses_become_the_term_as_the_user_wrote_it(heard, meant):
    assert Vocabulary(TERMS).mend(heard) == meant


@pytest.mark.parametrize(
    "said",
    [
        "Let the rest go to the cloud, where it will rust.",
        "I have a notion that it is linked in the notes.",
        "Fred had fruit on Friday with dark toast.",
        "Two dark roasts, three cappuccinos and some dark roses.",
        "Dark roast. A dark-roast Espresso.",
        "It got dark. Rose left.",
        "Close issues and send the full request.",
        "See pytorch.org, src/pytorch, my_pytorch and frida@example.com.",
        "Plan c has ten sore points, and I don't know.",
        "",
    ],
)
def test_what_the_user_may_well_have_said_stays(said):
    assert Vocabulary(TERMS).mend(said) == said


def test_a_miss_between_two_terms_is_not_guessed_at():
    assert Vocabulary(["Katrin", "Catrin"]).mend("Kattrin and Catrin") == "Kattrin and Catrin"


def test_an_exact_replacement_mends_even_ordinary_words_and_only_once():
    vocabulary = Vocabulary(["cloud => Claude", "cloud code => Claude Code", r"Claude=>C:\1"])
    assert vocabulary.mend("Cloud code, cloud's clouds, oops") == "Claude Code, Claude's clouds, oops"
    assert vocabulary.mend("claude") == r"C:\1"


def test_the_prompt_names_each_term_once_and_never_a_mishearing():
    assert Vocabulary(["PyTorch", " cloud => Claude", "Claude", ""]).prompt == "PyTorch, Claude."
    assert Vocabulary([]).prompt == ""


def test_terms_past_the_prompts_limit_are_still_mended():
    vocabulary = Vocabulary([*(f"term{number}" for number in range(500)), "PyTorch"])
    assert PROMPT_BYTES // 2 < len(vocabulary.prompt) <= PROMPT_BYTES
    assert vocabulary.mend("pie torch") == "PyTorch"


@pytest.mark.parametrize(
    ("text", "echo"),
    [
        (", ".join(TERMS), True),
        ("Kubectl, Frita, dark roast, capp", True),
        ("Tensor, Nodejs. PyTorch, kubectl", True),
        ("PyTorch.", False),
        ("PyTorch, kubectl.", False),
        ("Go, Rust, PyTorch.", False),
        ("Compare Claude, Rust, Go.", False),
        ("PyTorch, kubectl, Frita are all down.", False),
        ("", False),
    ],
)
def test_only_a_recital_of_the_list_is_an_echo(text, echo):
    assert Vocabulary(TERMS).is_echo(text) is echo
    assert not Vocabulary([]).is_echo(text)


@pytest.mark.parametrize("arrow", [" => ", "=>", " -> ", "->", " --> ", " → ", " = "])
def test_any_arrow_makes_a_rule(arrow):
    vocabulary = Vocabulary([f"Klein{arrow}Cline"])
    assert (vocabulary.mend("Ask Klein."), vocabulary.prompt) == ("Ask Cline.", "Cline.")


def test_one_entry_may_hold_several_terms_or_rules():
    vocabulary = Vocabulary(["PyTorch, kubectl", "Klein => Cline; mocker => mocha", "ack me => Acme, Inc"])
    heard = "pie torch, cube control, Klein, mocker and ack me"
    assert vocabulary.mend(heard) == "PyTorch, kubectl, Cline, mocha and Acme, Inc"


@pytest.mark.parametrize(
    ("heard", "meant"),
    [
        ("Um, take the, um, umbrella um now, um.", "take the, umbrella now."),
        ("Stop. Um... Go on.", "Stop. Go on."),
        ("Um.", ""),
        ("Um-hum.", "Um-hum."),
    ],
)
def test_a_rule_with_nothing_after_its_arrow_drops_the_words(heard, meant):
    assert Vocabulary(["um =>"]).mend(heard) == meant
