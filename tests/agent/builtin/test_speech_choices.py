import pytest

from saywell.agent.builtin.turn import speech_choices


@pytest.mark.parametrize(
    ("response", "choices"),
    [
        ("Paris.", ["Paris."]),
        (
            "Sure! The capital of France is **Paris**. It is large.",
            ["The capital of France is Paris.", "The capital of France is Paris. It is large."],
        ),
        ("Try these:\n1. Sleep early\n2. Drink less", ["Try these: Sleep early. Drink less."]),
        ("Here is the code:\n```python\nprint(1)\n```", []),
        ("def reverse(s):\n    return s[::-1]", []),
        ("", []),
        ("word " * 100, []),
    ],
)
def test_the_model_chooses_how_far_to_quote_its_response(response, choices):
    assert speech_choices(response) == choices


def test_no_choice_leaves_out_a_later_reservation():
    choices = speech_choices("You can take it with a meal. Most people do. Do not drink alcohol that day.")
    assert choices[0] == "You can take it with a meal. Do not drink alcohol that day."
    assert all("Do not drink" in choice for choice in choices)
