"""What the card, the overlay and a notification say about an agent's question. No Qt here."""

from saywell.app.conversation.questions import OpenQuestion, OwnWords, Question
from saywell.app.conversation.updates import Status
from saywell.ui import wording

NAME_CHARACTERS = 80


def title(asked: OpenQuestion) -> str:
    return f"{wording.capitalised(wording.preview(asked.asker, NAME_CHARACTERS)) or 'The agent'} asks"


def place(asked: OpenQuestion) -> str:
    return f"{asked.key[1] + 1} of {asked.count}" if asked.count > 1 else ""


def unclear(asked: OpenQuestion) -> str:
    return asked.unclear and f"“{asked.unclear}” was not taken as the answer."


def own_words(question: Question) -> str:
    """The placeholder of the field for them."""
    if question.options:
        return "Or your own answer, or a note on your pick"
    kinds = {OwnWords.NUMBER: "A number", OwnWords.INTEGER: "A whole number"}
    unit = "" if question.own_words in kinds else " characters"
    return ", ".join([kinds.get(question.own_words, "Your answer"), *_limits(question, unit)])


def how_to_answer(asked: OpenQuestion, status: Status) -> str:
    question = asked.question
    count = ", ".join(["Pick any", *_limits(question, "")]) + ". " if question.several else ""
    hands_free = wording.is_hands_free(status)
    if question.own_words is OwnWords.SECRET:
        return "The answer is secret. Type it in Saywell's window, which does not store it."
    if why_not := wording.voice_cannot_answer(status):
        return count + why_not
    if question.consent:
        ways = "“confirm” or “no”" if hands_free else "“yes” or “no”"
    elif question.options:
        ways = "their words or numbers" if question.several else "an option's words or number"
        ways += ", or your own answer" * (question.own_words is not OwnWords.NONE)
    else:
        ways = "your answer"
    wake_word = f"“{status.wake_word}” and " if hands_free and status.wake_word else ""
    return f"{count}{'Say' if hands_free else 'With the talk key, say'} {wake_word}{ways}."


def options(question: Question, most: int, characters: int) -> list[str]:
    """A line for each, for where nothing scrolls."""
    lines = [
        wording.preview(
            f"{number}. {' – '.join(filter(None, (option.label, option.description)))}", characters
        )
        for number, option in enumerate(question.options[:most], 1)
    ]
    more = len(question.options) - most
    return lines + [f"and {more} more, in Saywell's window"] * (more > 0)


def _limits(question: Question, unit: str) -> list[str]:
    limits = {"at least": question.least, "at most": question.most}
    return [f"{name} {limit:.15g}{unit}" for name, limit in limits.items() if limit is not None]
