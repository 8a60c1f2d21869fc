"""Who is in front at the start, and where it works."""

from pathlib import Path

import pytest

from saywell.app.main.agents import chosen
from saywell.app.main.config import load_config
from saywell.app.main.options import build_parser
from saywell.app.main.projects import file
from saywell.app.main.projects.headings import Headings
from saywell.app.main.projects.roster import Roster, at_start
from saywell.app.main.settings import load_settings
from saywell.app.system.errors import BadInput

MODEL = {"url": "http://localhost:1/v1", "model": "m"}


def started(*arguments, scripted=False):
    return load_config(build_parser().parse_args([*map(str, arguments)]), scripted=scripted)


def in_front(*arguments, **options):
    front = started(*arguments, **options).agents[0]
    return front.name, front.folder


def was_open(machine, folder, agent):
    known, _ = file.load(machine.data / "projects.json")
    file.save(machine.data / "projects.json", known.opened(folder, agent, f"{agent} 0"))


def test_a_folder_alone_takes_its_own_agent_then_the_last_used_then_one_that_is_found(machine):
    shop, blog = machine.folder("shop"), machine.folder("blog")
    with pytest.raises(BadInput, match="needs a coding agent, and none was found"):
        started("--folder", "shop")
    for program in ("codex-acp", "opencode", "goose"):
        machine.install(program)
    assert in_front("--folder", "shop") == ("codex", shop)
    was_open(machine, blog, "opencode")
    was_open(machine, machine.folder("docs"), "goose")
    assert (in_front("--folder", "shop"), in_front("--folder", blog)) == (("goose", shop), ("opencode", blog))
    assert in_front("--folder", blog, "--agent", "codex") == ("codex", blog)


def test_a_model_that_is_asked_for_answers_and_has_the_folder_for_its_vocabulary(machine):
    machine.configure(local=MODEL)
    machine.install("opencode")
    config = started("--agent", "local", "--folder", machine.folder("shop"))
    assert (config.front.key, config.front.folder, config.roster.projects) == (
        "local",
        machine.home / "shop",
        {},
    )


def test_talk_goes_on_without_a_coding_agent_and_says_so(machine, capsys):
    machine.configure(local=MODEL)
    assert in_front("--folder", machine.folder("shop"), scripted=True) == ("local", machine.home / "shop")
    assert "No coding agent was found, so local answers" in capsys.readouterr().err


def test_the_project_last_in_front_comes_back_but_not_for_talk(machine):
    machine.configure('agent = "local"', local=MODEL)
    machine.install("opencode")
    was_open(machine, machine.folder("shop"), "opencode")
    assert (in_front(), in_front("--agent", "local")) == (
        ("opencode", machine.home / "shop"),
        ("local", None),
    )
    assert [agent.key for agent in started(scripted=True).agents] == ["local", "builtin"]


def test_a_project_whose_agent_is_gone_is_not_handed_to_another(machine):
    machine.install("opencode")
    was_open(machine, machine.folder("shop"), "codex")
    assert (in_front(), started().roster.projects) == (("builtin", None), {})


def test_a_coding_agent_works_where_saywell_is_started_unless_that_is_home_or_above(machine, monkeypatch):
    machine.configure(coder={"command": "coder acp"})
    for folder in (machine.home, machine.home.parent, "/"):
        monkeypatch.chdir(folder)
        assert in_front() == ("coder", None)
    was_open(machine, machine.folder("shop"), "coder")
    assert in_front() == in_front("--agent", "coder") == ("coder", machine.home / "shop")
    monkeypatch.chdir(machine.folder("blog"))
    assert in_front() == ("coder", machine.home / "blog")
    (machine.home / "blog").rmdir()
    assert in_front() == ("coder", machine.home / "shop")


def test_a_folder_of_the_settings_is_that_agents_project_and_not_a_second_one(machine):
    machine.configure(other={"command": "other"}, coder={"command": "coder", "folder": "~/site"})
    (machine.home / "link").symlink_to(machine.folder("site"))
    config = started("--folder", "link")
    assert [agent.key for agent in config.agents] == ["coder", "other", "builtin"]


@pytest.mark.parametrize(
    ("release", "identity", "heading"),
    [
        ("0.1.0", "coder 43d794c11a16", "/projects/site"),
        ("0.1.0", "goose 3ae80371474b", "/projects/café"),
        ("0.1.0", "work d766cc9df9d9", "work"),
        ("0.2.0", "my site 8f5afaf863f1", "/projects/site"),
        ("0.2.0", "claude 7729d871364c", "claude"),
    ],
)
def test_the_conversations_of_each_release_stand_under_their_headings(machine, release, identity, heading):
    settings = load_settings(Path(__file__).parents[1] / "released" / f"settings_{release}.toml")
    arguments = build_parser().parse_args([])
    roster, _ = at_start(Roster(settings, chosen(settings, arguments), file.KnownProjects()), arguments)
    assert Headings(roster).places[identity] == (heading, identity.rpartition(" ")[0])


@pytest.mark.parametrize("content", ["", "{", "[]", '{"projects": [{"folder": "", "agent": "a"}]}', "\udcff"])
def test_a_damaged_list_of_projects_stops_no_start(machine, content):
    (machine.data / "projects.json").write_text(content, errors="surrogateescape")
    assert "cannot be read" in started().projects_trouble
