"""A request as the content blocks of a prompt."""

import base64
import itertools
import os
from collections.abc import Iterator
from pathlib import Path

from acp.schema import Annotations, ImageContentBlock, ResourceContentBlock, TextContentBlock

from saywell.agent.instructions import turn_instructions
from saywell.app.conversation.mentions import mentioned
from saywell.app.ports.agent import Request, is_slash_command

MOST_MENTIONS = 100  # each costs a look at the disk, and a pasted log may have thousands

PromptBlock = TextContentBlock | ImageContentBlock | ResourceContentBlock


def prompt_blocks(request: Request, folder: Path, *, for_gemini: bool) -> list[PromptBlock]:
    """Gemini CLI does not decode a link's escapes, and drops the images of a prompt that has any link."""
    blocks: list[PromptBlock] = [TextContentBlock(type="text", text=request.text)]
    files = {} if for_gemini and request.images else dict(_files(request.text, folder))
    for name, file in files.items():
        uri = f"file://{file}" if for_gemini else file.as_uri()
        blocks.append(ResourceContentBlock(type="resource_link", name=name, uri=uri))
    for image in request.images:
        data = base64.b64encode(image.data).decode()
        blocks.append(ImageContentBlock(type="image", mime_type=image.media_type, data=data))
    # To a slash command, all that follows it is its arguments.
    if not is_slash_command(request.text) and (told := turn_instructions(request, remembers=True)):
        # Some agents join the blocks with nothing between, and some hide the assistant's from view.
        hidden = Annotations(audience=["assistant"])
        blocks.append(TextContentBlock(type="text", text=f"\n\n{told}", annotations=hidden))
    return blocks


def _files(text: str, folder: Path) -> Iterator[tuple[str, Path]]:
    """A mention of anything but a file of the project stays mere text."""
    project = Path(os.path.realpath(folder))
    for paths in itertools.islice(mentioned(text), MOST_MENTIONS):
        for path in filter(str.isprintable, paths):
            file = Path(os.path.realpath(project / path))
            if file.is_relative_to(project) and os.path.isfile(file):  # noqa: PTH113 - it never raises
                yield path, file
                break
