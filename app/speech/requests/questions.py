"""How a question and its options are spoken. What is too long for the ear is left on screen, never cut."""

from saywell.app.conversation.questions import OwnWords, Question, QuestionForm
from saywell.app.speech.phrases import phrase

_LONGEST = 500  # characters, which take about half a minute to say
_MOST_OPTIONS = 8  # as many as can be kept in mind


def question_text(form: QuestionForm, index: int, who: str, language: str, *, in_full: bool = False) -> str:
    count = len(form.questions)
    text = " ".join(map(_sentence, filter(None, ("" if index else form.preface, form.questions[index].text))))
    if len(text) > _LONGEST and not in_full:
        text = phrase("long_question", language)
    lead = phrase("asks" if count == 1 else "asks_one_of", language, who=who, number=index + 1, count=count)
    return f"{lead} {text}"


def options_text(question: Question, language: str, *, in_full: bool = False) -> str:
    """What follows the question. The options' descriptions are said only `in_full`."""
    if question.consent:
        return phrase("yes_or_no", language)
    options = [
        phrase("option", language, number=number, label=_sentence(option.label))
        + (f" {_sentence(option.description)}" if in_full and option.description else "")
        for number, option in enumerate(question.options, 1)
    ]
    if not in_full and (len(options) > _MOST_OPTIONS or len(" ".join(options)) > _LONGEST):
        options = [phrase("many_options", language, count=len(options))]
    secret = question.own_words is OwnWords.SECRET
    hints = [phrase("pick_several", language)] * question.several + [phrase("type_it", language)] * secret
    return "\n\n".join(options + hints)


def how_to_answer(question: Question, language: str) -> str:
    """For an answer that the question does not take."""
    if question.consent:
        return phrase("yes_or_no", language)
    if question.options:
        need = "say_options" if question.several else "say_option"
    else:
        numbers = {OwnWords.NUMBER: "say_number", OwnWords.INTEGER: "say_integer"}
        need = numbers.get(question.own_words, "say_text")
    limits = {"at_least": question.least, "at_most": question.most}
    told = [
        phrase(name, language, limit=f"{limit:.15g}") for name, limit in limits.items() if limit is not None
    ]
    return " ".join([phrase(need, language), *told])


def _sentence(text: str) -> str:
    """On one line, so that no mark of Markdown in it takes in what follows."""
    text = " ".join(text.split())
    return text if text.endswith(tuple(".!?:。！？")) else f"{text}."
