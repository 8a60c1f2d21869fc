import random
from pathlib import PurePosixPath as Folder

import pytest

from saywell.app.words.addressing.agent_names import addressed, called
from saywell.app.words.addressing.project_names import project_names


def named(*folders, taken=()):
    return {str(folder): name for folder, name in project_names(map(Folder, folders), taken).items()}


def answering(*folders):
    return {folder: name.spoken for folder, name in named(*folders).items()}


@pytest.mark.parametrize(
    ("folder", "transcripts"),
    [
        ("my-shop_v2", ["My shop V2", "my shop v two", "My Shop version 2", "myshop v-2", "my shop v too"]),
        ("my-shop_v2", ["my dash shop underscore v two", "my-shop_v2"]),
        ("invoiceTotals", ["Invoice totals", "invoice-totals", "InvoiceTotals"]),
        ("shop2027", ["Shop 2027", "shop twenty twenty-seven", "shop two thousand and twenty seven"]),
        ("shop2027", ["shop 20 27", "shop two zero two seven"]),
        ("one-pager", ["1 pager", "One pager"]),
        ("café", ["Cafe", "café"]),
        ("cafe\u0301", ["Café"]),
        ('Bob\'s "site"', ["Bob's site", "Bobs site", "Bob’s site"]),
        ("next.js", ["Next.js", "next dot JS", "Next JS"]),
        (".dotfiles", ["dot files", "Dotfiles"]),
        ("R&D", ["R and D", "R&D", "R & D"]),
        ("c++-lab", ["C plus plus lab", "C++ lab"]),
        ("hello-world", ["Hello world", "Okay, hello world"]),
        ("магазин", ["Магазин"]),
    ],
)
def test_a_project_answers_to_its_name_as_a_transcriber_writes_it(folder, transcripts):
    names = answering(f"/code/{folder}", "/code/blog")
    for transcript in transcripts:
        assert addressed(f"{transcript}, run the tests", names) == ([f"/code/{folder}"], "run the tests")


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("my shop version 2 run the tests.", (["/my-shop_v2"], "run the tests.")),
        ("Web site 2027 build it.", (["/website2027"], "build it.")),
    ],
)
def test_an_order_may_follow_the_name_with_no_comma(words, found):
    assert addressed(words, answering("/my-shop_v2", "/website2027")) == found


def test_a_number_may_be_said_in_the_users_language():
    assert called("Laden zwei", answering("/laden-2", "/laden-3"), "de") == ["/laden-2"]


@pytest.mark.parametrize(
    "words",
    [
        "Shop v3, run the tests",
        "Shop v22, run the tests",
        "Shop is slow today",
        "Test what happens with no network",
        "Build please",
        "Docs build the wrong index",
        "Shop v2 build is broken",
        "The docs, are they built?",
        "docs/index.md is missing",
    ],
)
def test_an_order_that_begins_like_a_name_addresses_no_project(words):
    assert addressed(words, answering("/shop-v2", "/test", "/build", "/docs")) is None


@pytest.mark.parametrize(
    ("folders", "shown"),
    [
        (["/work/shop", "/home/shop", "/work/blog"], ["work/shop", "home/shop", "blog"]),
        (["/ada/src/shop", "/bob/src/shop"], ["ada/…/shop", "bob/…/shop"]),
        (["/work/my-shop", "/work/MyShop"], ["my-shop 2", "MyShop 1"]),
        (["/work/shop", "/home/shop", "/old/workshop"], ["shop 1", "home/shop", "workshop 1"]),
        (["/work/🚀", "/"], ["work/folder 🚀", "folder /"]),
    ],
)
def test_alike_names_are_told_apart(folders, shown):
    names = named(*folders)
    assert [names[folder].shown for folder in folders] == shown


def test_a_project_leaves_an_agent_its_name():
    assert named("/code/local", taken=["local"])["/code/local"].spoken == ("code local",)


def test_whatever_the_folders_each_has_a_name_that_means_it_alone():
    chance = random.Random(13)
    parts = [
        "shop",
        "Shop",
        "shop2",
        "shop-two",
        "shop 1",
        "work",
        "workshop",
        "src",
        "_",
        "my-shop",
        "myShop",
    ]
    for _ in range(100):
        folders = {"/" + "/".join(chance.choices(parts, k=chance.randint(1, 3))) for _ in range(6)}
        names = answering(*folders)
        assert len({name.shown for name in named(*folders).values()}) == len(folders)
        for folder, spoken in names.items():
            assert called(spoken[0], {other: each[:1] for other, each in names.items()}) == [folder]
