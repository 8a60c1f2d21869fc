"""The running app's answer to `saywell ctl status`."""

from dataclasses import asdict
from typing import Any

from saywell.app.conversation.projects import HeadingKind, ProjectList
from saywell.app.conversation.turns import Approval
from saywell.app.conversation.updates import Status
from saywell.ui.call_text import on_one_line
from saywell.ui.request_wording import what_runs


def status_reply(now: Status, agent: str, listed: ProjectList, problems: list[str]) -> dict[str, Any]:
    return asdict(now) | {
        "switches": sorted(now.switches),
        "discretion": sorted(now.discretion),
        "images": len(now.images),
        "approval": asdict(now.approval) | {"lines": _lines(now.approval)} if now.approval else None,
        "problems": problems,
        "agent": agent,
        **_projects(listed, now),
    }


def _lines(approval: Approval) -> list[str]:
    """The tool's name, and then what would run, as the overlay shows it."""
    shown = what_runs(approval, context=False)
    return [on_one_line(approval.call.name), *(line for _, text in shown for line in text.split("\n"))]


def _projects(listed: ProjectList, now: Status) -> dict[str, Any]:
    projects = [
        {
            "name": each.name,
            "folder": each.folder,
            "agent": each.agent,
            "state": "closed" if not each.kind.is_open else now.work_of(each.agents) or "idle",
            "missing": each.missing,
            "terminal": each.kind is HeadingKind.TERMINAL,
        }
        for each in listed.headings
        if each.kind.is_project
    ]
    front = listed.heading(listed.front)
    return {"project": front.name if front and front.kind.is_project else None, "projects": projects}
