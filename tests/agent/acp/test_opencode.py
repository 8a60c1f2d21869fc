"""What the contract suite, which keeps one OpenCode running, leaves out."""

from saywell.agent.port import ToolResult
from tests.rig.opencode import OpenCode
from tests.rig.scripted_model import ScriptedModel, calls, finish, status


async def test_an_approved_edit_a_restart_and_bad_ends(user_of, tmp_path):
    edit = calls("edit", filePath="fruit.txt", oldString="pear", newString="plum")
    script = [edit, "Changed. <spoken>Changed.</spoken>", "To plum."]
    script += [finish(), ["Here is how", finish("content_filter")], status(401, "Incorrect API key: hunter2")]
    with ScriptedModel(script) as model:
        opencode = OpenCode(tmp_path, model)
        (opencode.folder / "fruit.txt").write_text("pear\n")

        user = user_of(opencode.command, opencode.folder)
        assert await user.says("Change the fruit", voice=True) == "Changed. <spoken>Changed.</spoken>"
        [asked], [result] = user.asked, user.of(ToolResult)
        assert (asked.name, asked.diff.endswith("-pear\n+plum\n"), result.ok) == ("edit", True, True)
        assert (opencode.folder / "fruit.txt").read_text() == "plum\n"
        await user.agent.close()

        user = user_of(opencode.command, opencode.folder, user.bookmark)
        await user.start()
        assert await user.says("To what?") == "To plum."
        assert "Change the fruit" in str(model.requests[-1])
        assert (user.between, user.reports) == ([], [])

        assert "without a reply" in await user.is_told()
        assert "refused" in await user.is_told()
        assert await user.is_told() == (
            'OpenCode needs you to log in. Run "opencode auth login" in a terminal, then try again.'
        )
