"""Images wait beside the text box, and go with the next utterance that is a turn, spoken or typed."""

from dataclasses import replace

from saywell.app.conversation.images import MOST_IMAGES, TurnImage
from saywell.app.conversation.intents import AttachImage, RemoveImage
from saywell.app.core.line import Utterance
from saywell.app.core.state import AgentState


def changed(agent: AgentState, intent: AttachImage | RemoveImage) -> None:
    if isinstance(intent, RemoveImage):
        agent.images = tuple(image for at, image in enumerate(agent.images) if at != intent.index)
    elif agent.session.takes_images:
        put_back(agent, (intent.image,))


def put_back(agent: AgentState, images: tuple[TurnImage, ...]) -> None:
    agent.images = (*agent.images, *images)[:MOST_IMAGES]


def attach_to(agent: AgentState, utterance: Utterance) -> Utterance:
    """A retry has its own, and leaves those that wait."""
    if utterance.retries or not agent.images:
        return utterance
    images = (*utterance.images, *agent.images)
    agent.images = images[MOST_IMAGES:]
    return replace(utterance, images=images[:MOST_IMAGES])


def of_turn(agent: AgentState, turn: int) -> tuple[TurnImage, ...]:
    """Only those of the latest turn that had any are still in memory."""
    return agent.sent_images[1] if agent.sent_images[0] == turn else ()
