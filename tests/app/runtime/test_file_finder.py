import time

import pytest

from saywell.app.runtime import file_finder
from saywell.app.runtime.file_finder import FileFinder
from saywell.app.runtime.view_updates import ViewUpdates
from saywell.app.words.completions import CompletionIndex
from tests.rig.waiting import until

PATHS = [
    "docs/cart/notes.md",
    "lib/cart_rules.py",
    "lib/scart.py",
    "lib/Cart.py",
    "chart.js",
    "cafe\u0301.md",
]


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("cart", ["lib/Cart.py", "lib/cart_rules.py", "lib/scart.py", "docs/cart/notes.md", "chart.js"]),
        ("lib\\cru", ["lib/cart_rules.py"]),
        ("café", ["cafe\u0301.md"]),
        ("[^]*(", []),
        ("", PATHS[:5]),
    ],
)
def test_a_files_name_counts_before_its_folder_and_letters_in_order_last(typed, found):
    assert CompletionIndex(PATHS).best(typed, 5) == found


def test_a_search_among_a_hundred_thousand_files_is_quick_even_when_nothing_matches():
    index = CompletionIndex(f"packages/part{n % 300}/source/aaaaaaaaaa_module{n}.py" for n in range(100_000))
    began = time.process_time()
    assert index.best("aaaaaaaaaz", 50) == []
    assert time.process_time() - began < 1


async def test_only_the_projects_own_files_are_found_and_a_new_one_soon_is(tmp_path, monkeypatch):
    monkeypatch.setattr(file_finder, "FRESH_SECONDS", 0)
    monkeypatch.setattr(file_finder, "FRESH_TIMES_ITS_COST", 0)
    monkeypatch.setattr(file_finder, "FIRST_FILES", 1)
    for name, text in {".gitignore": "*.log", "cart.py": "", "cart.log": "", ".env": ""}.items():
        (tmp_path / name).write_text(text)
    shown = []
    finder = FileFinder(ViewUpdates(shown.append))
    finder.find(tmp_path, "")
    await until(lambda: len(shown) == 2)
    assert [found.paths for found in shown] == [(".gitignore",), (".gitignore", "cart.py")]
    (tmp_path / "cash.py").touch()
    finder.find(tmp_path, "ca")
    await until(lambda: shown[-1].paths == ("cart.py", "cash.py"))
    await finder.close()
