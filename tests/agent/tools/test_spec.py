import re
from itertools import product

from saywell.agent.tools.spec import qualified_name


def test_a_usual_name_is_the_servers_and_the_tools():
    assert qualified_name("my-files", "read_file") == "my-files__read_file"


def test_awkward_names_stay_valid_and_apart():
    parts = ["a", "a_", "_a", "a__a", "a.a", "a_a", "a a", "1a", "文件", "", "a" * 70, "a" * 71]
    names = [qualified_name(server, tool) for server, tool in product(parts, parts)]
    assert len(set(names)) == len(names)
    assert all(re.fullmatch("[A-Za-z][A-Za-z0-9_-]{0,63}", name) for name in names)
