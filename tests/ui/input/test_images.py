import base64
import random

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication, QImage

from saywell.app.conversation.intents import AttachImage, RemoveImage
from saywell.app.conversation.session import SessionState
from saywell.app.conversation.turns import Origin, Turn
from saywell.app.conversation.updates import Status
from saywell.ui.input import image_reading

TAKES = SessionState(takes_images=True)


def picture(width=40, height=20):
    image = QImage(width, height, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.red)
    return image


def pastes(user, image):
    QGuiApplication.clipboard().setImage(image)
    user.presses_keys("Ctrl+V")


def drops(user, *files, on=None):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(file) for file in files])
    either = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
    event = QDropEvent(
        QPointF(5, 5), either, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier
    )
    (on or user.find("input")).dropEvent(event)
    assert event.dropAction() is Qt.DropAction.CopyAction


def test_a_pasted_image_waits_in_the_box_and_is_then_shown_in_its_turn(user):
    user.is_shown(Status(session=TAKES))
    pastes(user, picture(4000, 1000))
    [attached] = user.intents
    sent = QImage.fromData(attached.image.data)
    assert (attached.image.media_type, sent.width(), sent.height()) == ("image/png", 2000, 500)
    assert QImage.fromData(base64.b64decode(attached.image.thumbnail)).width() == 320
    thumbnails = (attached.image.thumbnail,)
    user.is_shown(Status(session=TAKES, images=thumbnails))
    user.clicks("removeImage")
    assert user.intents[1] == RemoveImage(0)
    user.is_shown(Status(session=TAKES), Turn(1, Origin.TYPED, "Look", 0, images=thumbnails))
    assert user.all("image1") == user.all("image1", within="turn-1") != []


@pytest.mark.parametrize(
    ("status", "told"),
    [
        (Status(session=SessionState(takes_images=False)), "This agent does not take images."),
        (Status(session=TAKES, images=("",) * 5), "A turn takes at most 5 images."),
    ],
)
def test_an_image_that_cannot_go_is_refused_in_words(user, status, told):
    user.is_shown(status)
    pastes(user, picture())
    assert (user.intents, user.reads("imageRefusal")) == ([], told)
    user.types("a")
    assert not user.all("imageRefusal")


def test_a_dropped_photo_goes_without_its_metadata(user, tmp_path):
    photo = picture()
    photo.setText("Location", "Elm Street")
    photo.save(str(tmp_path / "Ünï code.JPG"), "png")  # as browsers save them, under the wrong name
    user.is_shown(Status(session=TAKES))
    drops(user, tmp_path / "Ünï code.JPG")
    drops(user, tmp_path / "Ünï code.JPG", on=user.window)
    [attached, _] = user.intents
    assert (type(attached), b"Elm" in attached.image.data, user.reads("input")) == (AttachImage, False, "")


@pytest.mark.parametrize(
    ("content", "told"),
    [
        (b"Dear diary", "cannot be read as a PNG"),
        (b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>', "cannot be read as a PNG"),
        (bytes(20_000_001), "limit of 20 MB"),
        (b"P1 9000 9000 ", "limit of 50 megapixels"),
    ],
    ids=["text", "svg", "long", "vast"],
)
def test_a_file_that_is_no_fit_image_is_refused_in_words(user, tmp_path, content, told):
    (tmp_path / "a.png").write_bytes(content)
    user.is_shown(Status(session=TAKES))
    drops(user, tmp_path / "a.png")
    assert (user.intents, told in user.reads("imageRefusal")) == ([], True)


def test_cells_that_come_with_a_picture_of_themselves_are_pasted_as_text(qapp):
    data = QMimeData()
    data.setText("1\t2")
    data.setImageData(picture())
    assert image_reading.images_in(data) == []


def test_even_pure_noise_is_brought_under_the_size_that_models_take(qapp):
    noise = random.Random(0).randbytes(2000 * 2000 * 3)
    image = image_reading.prepared(QImage(noise, 2000, 2000, QImage.Format.Format_RGB888))
    assert (image.media_type, len(image.data) <= image_reading.SENT_BYTES) == ("image/jpeg", True)
