"""What a coding agent writes, and what a person would say for it."""

import pytest

from saywell.audio.speakable.sentences import pronounce


def table(rows):
    pairs = [tuple(side.strip() for side in row.split(" ⇨ ")) for row in rows.strip().splitlines()]
    return pytest.mark.parametrize(("written", "said"), pairs, ids=[written for written, _ in pairs])


@table("""
    -5 and −0.25 ⇨ minus five and minus zero point two five
    exit code -1 ⇨ exit code minus one
    1,234,567 rows ⇨ one million two hundred thirty-four thousand five hundred sixty-seven rows
    10-20% faster ⇨ ten to twenty percent faster
    5ms–10ms ⇨ five milliseconds to ten milliseconds
    takes 5 - 10 ms ⇨ takes five to ten milliseconds
    Step 1 - 5 min ⇨ Step one, five minutes
    the 21st try ⇨ the twenty-first try
    3/5 tests, 0/2 builds ⇨ three out of five tests, zero out of two builds
    1/2 cup and 1½ more ⇨ one half cup and one and one half more
    2*3*4 ⇨ two times three times four
    10 - 3 = 7 ⇨ ten minus three equals seven
    n-1 and 2^10 ⇨ n minus one and two to the power of ten
    1e-5 ⇨ one times ten to the power of minus five
    +12 -3 ⇨ plus twelve minus three
    1,2,3 ⇨ one, two, three
    PR #42 ⇨ PR number forty-two
    10k rows, 3x faster ⇨ ten thousand rows, three times faster
    UTF-8 and p95 ⇨ UTF eight and p ninety-five
    call 415-555-0123 ⇨ call four one five, five five five, zero one two three
    2048 tokens ⇨ two thousand forty-eight tokens
    42. ⇨ forty-two.
""")
def test_numbers(written, said):
    assert pronounce(written, "en") == said


@table("""
    $1,250.50 ⇨ one thousand two hundred fifty dollars and fifty cents
    $3.5M ⇨ three point five million dollars
    $2 billion ⇨ two billion dollars
    $0.05 or $1.00 ⇨ five cents or one dollar
    $0.003 ⇨ zero point zero zero three dollars
    $5-10/month ⇨ five to ten dollars per month
    -$20 ⇨ minus twenty dollars
    £1.01 ⇨ one pound and one penny
    -5°C ⇨ minus five degrees Celsius
    1 GB of 16 GB ⇨ one gigabyte of sixteen gigabytes
    a 16 GB card ⇨ a sixteen gigabyte card
    100 MB/s ⇨ one hundred megabytes per second
    1m30s ⇨ one minute thirty seconds
    2h 15m ⇨ two hours fifteen minutes
    it returns 404s ⇨ it returns four hundred fours
    it took 500s ⇨ it took five hundred seconds
    timeout: 500s or 1800s ⇨ timeout: five hundred seconds or one thousand eight hundred seconds
    5m ⇨ five m
""")
def test_money_and_units(written, said):
    assert pronounce(written, "en") == said


@table("""
    2024-03-05 ⇨ March fifth, twenty twenty-four
    2024-03-05T14:30:00Z ⇨ March fifth, twenty twenty-four, at fourteen thirty UTC
    Jan. 5, 2025 ⇨ January fifth, twenty twenty-five
    5 March 2024 ⇨ the fifth of March twenty twenty-four
    9:05 PM ⇨ nine oh five p.m.
    9:30-10:15 ⇨ nine thirty to ten fifteen
    9-11am ⇨ nine to eleven a.m.
    in 1999 ⇨ in nineteen ninety-nine
    2019–2021 ⇨ twenty nineteen to twenty twenty-one
    the 1990s ⇨ the nineteen nineties
    due 12/25 ⇨ due twelve slash twenty-five
""")
def test_dates_and_times(written, said):
    assert pronounce(written, "en") == said


@table(r"""
    Saved /srv/app/src/main.py as 3f2a9c1e-77b0-4c1d-9e55-0a1b2c3d4e5f ⇨ Saved main dot py as an identifier
    C:\Users\me\notes.txt ⇨ notes dot txt
    `src/app/main.py:42:7` ⇨ main dot py, line forty-two, column seven
    foo.ts:10-20 ⇨ foo dot ts, lines ten to twenty
    `src/*.py` ⇨ src slash star dot py
    see docs/ and std::vec ⇨ see docs and std vec
    and/or ⇨ and or
    read/write/execute ⇨ read slash write slash execute
    Node.js/Deno.js ⇨ Node dot js slash Deno dot js
    See https://www.example.com/a/b?c=1. ⇨ See example dot com.
    postgres://me:hunter2@db.example.com/app ⇨ db dot example dot com
    github.com/some/repo ⇨ github dot com
    jo.smith@example.com ⇨ jo dot smith at example dot com
    192.168.1.10:8080 ⇨ one nine two dot one six eight dot one dot ten, port eighty eighty
    localhost:3000 ⇨ localhost, port three thousand
    v1.20.3 or 2.x ⇨ version one point twenty point three or two point x
    Python 3.11 ⇨ Python three point eleven
    `get_user_by_id()` ⇨ get user by id
    getUserByIdAndOrgId ⇨ get User By Id And Org Id
    parseHTTPResponse ⇨ parse HTTP Response
    `git push --force -u` ⇨ git push dash dash force dash u
    `rm -rf /` ⇨ rm dash rf slash
    `git add .` ⇨ git add dot
    a missing `;` ⇨ a missing semicolon
    commit 3f2a9c1 ⇨ commit shown on screen
    Use sk-ant-api03-AbCdEf123456GhIjKl ⇨ Use an identifier
    Use wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY ⇨ Use an identifier
    a defaced facade ⇨ a defaced facade
""")
def test_names_paths_and_keys(written, said):
    assert pronounce(written, "en") == said


@table("""
    <5 ms ⇨ less than five milliseconds
    >5 ms ⇨ greater than five milliseconds
    x >= 3 ⇨ x greater than or equal to three
    x ≠ y ⇨ x not equal to y
    `x != y` ⇨ x not equal to y
    `!ready` ⇨ not ready
    ~30 s ⇨ about thirty seconds
    5 ± 1 ⇨ five plus or minus one
    200ms → 50ms ⇨ two hundred milliseconds to fifty milliseconds
    a<b and c>d ⇨ a less than b and c greater than d
    a <- b ⇨ a from b
    List<String> ⇨ List String
    C++ & C# ⇨ C plus plus and C sharp
    Fruit, e.g. pears ⇨ Fruit, for example, pears
    Wait... what? ⇨ Wait, what?
    No. 5 failed. ⇨ No. five failed.
    Test No. 5 failed. ⇨ Test number five failed.
""")
def test_signs(written, said):
    assert pronounce(written, "en") == said
