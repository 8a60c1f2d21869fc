"""A pasted or dropped image, made fit to send. It is encoded anew, which leaves a photo's metadata behind."""

import base64
from pathlib import Path

from PySide6.QtCore import QBuffer, QMimeData, QSize, Qt
from PySide6.QtGui import QImage, QImageReader, QImageWriter, QPainter

from saywell.app.conversation.images import TurnImage
from saywell.app.system.errors import BadInput

MOST_MEGABYTES = 20
MOST_MEGAPIXELS = 50
# What every model takes: Anthropic's limits are 2,000 pixels among many images, and 5 MB in base64.
SENT_SIZE = QSize(2000, 2000)
SENT_BYTES = 3_700_000
THUMBNAIL_SIZE = QSize(320, 160)

_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp")


def images_in(data: QMimeData) -> list[Path | QImage]:
    """A spreadsheet offers a picture of the cells that were copied, beside their text. That is no image."""
    files = [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
    if files:
        return [file for file in files if file.suffix.lower() in _SUFFIXES]
    is_text = (
        data.hasText() and data.text().strip() and not data.text().startswith(("http:", "https:", "data:"))
    )
    return [QImage(data.imageData())] if data.hasImage() and not is_text else []


def prepared(source: Path | QImage) -> TurnImage:
    image = _read(source) if isinstance(source, Path) else source
    if image.isNull():
        raise BadInput("That image cannot be read.")
    _check_size(image.size())
    image = _bare(_within(image, SENT_SIZE))
    kind, data = "png", _encoded(image, "png")
    if len(data) > SENT_BYTES:
        kind, data = "jpeg", _encoded(image, "jpeg")
    thumbnail = base64.b64encode(_encoded(_within(image, THUMBNAIL_SIZE), "jpeg")).decode()
    return TurnImage(f"image/{kind}", data, thumbnail)


def _read(file: Path) -> QImage:
    try:
        too_large = file.stat().st_size > MOST_MEGABYTES * 1_000_000
    except OSError as error:
        raise BadInput(f"{file.name} cannot be read: {error.strerror}.") from error
    if too_large:
        raise BadInput(f"{file.name} is larger than the limit of {MOST_MEGABYTES} MB.")
    image = QImage()
    if file.is_file():
        reader = QImageReader(str(file))
        reader.setDecideFormatFromContent(True)
        reader.setAutoTransform(True)
        _check_size(reader.size())
        image = image if reader.format().startsWith(b"svg") else reader.read()  # that could load other files
    if image.isNull():
        raise BadInput(f"{file.name} cannot be read as a PNG, JPEG, GIF or WebP image.")
    return image


def _check_size(size: QSize) -> None:
    if size.width() * size.height() > MOST_MEGAPIXELS * 1_000_000:
        raise BadInput(f"That image is larger than the limit of {MOST_MEGAPIXELS} megapixels.")


def _within(image: QImage, room: QSize) -> QImage:
    size = image.size().scaled(image.size().boundedTo(room), Qt.AspectRatioMode.KeepAspectRatio)
    return image.scaled(size.expandedTo(QSize(1, 1)), mode=Qt.TransformationMode.SmoothTransformation)


def _bare(image: QImage) -> QImage:
    """Its pixels alone, on white, since JPEG would turn what is transparent black."""
    bare = QImage(image.size(), QImage.Format.Format_RGB32)
    bare.fill(Qt.GlobalColor.white)
    with QPainter(bare) as painter:
        painter.drawImage(bare.rect(), image)
    return bare


def _encoded(image: QImage, kind: str) -> bytes:
    buffer = QBuffer()
    writer = QImageWriter(buffer, kind.encode())
    writer.setQuality(80)
    if not writer.write(image):
        raise BadInput(f"That image could not be prepared: {writer.errorString()}.")
    return bytes(buffer.data().data())
