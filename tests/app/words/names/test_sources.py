import pytest

from saywell.app.words.names import sources
from saywell.app.words.names.index import NameKind


def names(path, text):
    return sources.gather(sources.in_file(path, text), {}, 1000)


@pytest.mark.parametrize(
    ("path", "code", "function", "value"),
    [
        ("a.py", "class LateFee:\n  def late_fee(due_day): ...\nMAX_FEE = 1", "late_fee", "due_day"),
        ("a.ts", "interface LateFee {}\nconst lateFee = async (dueDay) => MAX_FEE", "lateFee", "dueDay"),
        ("a.go", "type LateFee struct{}\nfunc (l LateFee) Apply(dueDay int) { MAX_FEE }", "Apply", "dueDay"),
        ("a.rs", "fn late_fee(x: &'a LateFee, due_day: u8) { MAX_FEE }", "late_fee", "due_day"),
        ("A.JAVA", "class LateFee { int lateFee(int dueDay) { return MAX_FEE; } }", "lateFee", "dueDay"),
        ("a.c", "#define MAX_FEE 1\nstatic int\nlate_fee(LateFee *due_day)", "late_fee", "due_day"),
        ("a.rb", "class LateFee\n  def late_fee(due_day) = ENV['MAX_FEE']", "late_fee", "due_day"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_common_languages_give_their_names_and_kinds(path, code, function, value, line_end):
    found = names(path, code.replace("\n", line_end))
    assert found[function] & NameKind.FUNCTION
    assert found["LateFee"] & ~NameKind.DEFINED == NameKind.CLASS
    assert (found["MAX_FEE"], found[value]) == (NameKind.CONSTANT | NameKind.DEFINED, NameKind.VARIABLE)


@pytest.mark.parametrize(
    ("path", "code", "defined"),
    [
        ("a.py", "class LateFee(BaseFee):\n  def due(self): return round_up(day)", {"LateFee", "due"}),
        ("a.ts", "const lateFee = () => roundUp(1)\nclass B { due(): Day {} }", {"lateFee", "due"}),
        ("a.go", "type LateFee struct{ DueDay int }\nfunc (l *LateFee) Due() { Up() }", {"LateFee", "Due"}),
        ("a.rs", "enum LateFee {}\nfn due(day: DueDay) -> u8 { round_up(day) }", {"LateFee", "due"}),
        ("a.java", "int lateFee(DueDay day) throws Late { roundUp(day); }", {"lateFee"}),
        ("a.c", "static int\nlate_fee(int day)\n{ round_up(day); }", {"late_fee"}),
    ],
)
def test_what_a_file_defines_is_told_from_what_it_uses(path, code, defined):
    assert {name for name, kind in names(path, code).items() if kind & NameKind.DEFINED} == defined


def test_a_file_may_begin_with_a_date_but_not_be_a_hash():
    paths = ["20230119152657_add_fees.sql", "20230119152657.sql", "1_a1b2c3d4e5.js"]
    assert list(sources.gather(((path, NameKind.FILE) for path in paths), {}, 1000)) == paths[:1]


def test_comments_strings_keys_and_minified_code_give_nothing():
    code = """
        token = "live_secret"  # in_comment
        other = 'also_secret' + `third_secret` // in_comment
        /* in_comment
           in_comment */ '''
        in_docstring''' + a1b2c3d4e5
    """
    assert names("a.js", code).keys() == {"token", "other"}
    assert names("a.sql", "-- its password is hunter_two\nSELECT due_day").keys() == {"SELECT", "due_day"}
    script = "export DB_PASSWORD=hunterTwo\nlate_fee() {\n  mysql -phunterTwo <<END\nc2VjcmV0IGtleQ=\nEND\n}"
    assert names("deploy.sh", script) == {
        "DB_PASSWORD": NameKind.CONSTANT | NameKind.DEFINED,
        "late_fee": NameKind.FUNCTION | NameKind.DEFINED,
    }
    assert names("a.js", "var some_name;" * 1000) == {}
    assert not any(map(sources.is_read, ["notes.md", "config.yaml", "data.json", "logo.png"]))


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("pyproject.toml", '[project]\ndependencies = ["one-a[x]>=1"]\n[dependency-groups]\ndev = ["two"]'),
        ("pyproject.toml", '[tool.poetry.dependencies]\none-a = "1"\ntwo = {version = "2"}'),
        (
            "requirements-dev.txt",
            "# pins\r\n-r base.txt\r\none-a==1  # why\r\n  two\r\nhttps://u:pw@host/x\r\n",
        ),
        ("requirements/base.txt", "one-a\ntwo>=1"),
        (
            "web/package.json",
            '{"dependencies": {"one-a": "1"}, "devDependencies": {"two": "2"}, "name": "x"}',
        ),
        ("Cargo.toml", '[dependencies]\none-a = "1"\n[target.unix.dev-dependencies.two]\nversion = "2"'),
        (
            "go.mod",
            "go 1.22\nrequire (\n\tx.org/one-a/v2 v2.0.1\n\tx.org/two v1.0\n\tx.org/no v1.0 // indirect\n)",
        ),
        ("pom.xml", "<artifactId>one-a</artifactId>\n<artifactId>\n  two\n</artifactId>"),
        ("build.gradle.kts", "implementation(\"org.x:one-a:1\")\napi 'org.x:two'"),
        ("Gemfile", "gem 'one-a', '1'\n  gem \"two\""),
    ],
)
def test_a_manifest_gives_its_dependencies(path, text):
    assert sources.is_read(path)
    assert names(path, text) == {"one-a": NameKind.PACKAGE, "two": NameKind.PACKAGE}


@pytest.mark.parametrize("text", ["", "[1]", '{"dependencies": null}', '{"dependencies": {', "[" * 100_000])
def test_a_broken_manifest_gives_nothing(text):
    assert names("package.json", text) == {}
