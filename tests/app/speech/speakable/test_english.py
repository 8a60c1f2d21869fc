"""What a coding agent writes, and what a person would say for it."""

import pytest

from saywell.app.speech.speakable.sentences import pronounce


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


@table("""
    It is $20/month. ⇨ It is twenty dollars per month.
    $3/1M tokens ⇨ three dollars per one million tokens
    **$350**/yr ⇨ three hundred fifty dollars per year
    $8 /user/mo ⇨ eight dollars per user per month
    $3/$15 ⇨ three dollars slash fifteen dollars
    €4/dozen ⇨ four euros per dozen
    90 km/h, 40 req/s ⇨ ninety kilometers per hour, forty req per second
    max/min ⇨ max slash min
    ¥30 b ⇨ thirty billion yen
    ₩20 ⇨ twenty Korean won
    US$7.5 trillion ⇨ seven point five trillion US dollars
    a $5 fee ⇨ a five dollar fee
    $-5 ⇨ minus five dollars
    $1.50-$2.25 ⇨ one dollar and fifty cents to two dollars and twenty-five cents
    1GB/2GB/4GB/8GB ⇨ one gigabyte slash two gigabytes slash four gigabytes slash eight gigabytes
    logs/30/app.log ⇨ thirty slash app dot log
    3 million kg on k8s ⇨ three million kilograms on k eight s
""")
def test_a_price_or_rate_is_no_path(written, said):
    assert pronounce(written, "en") == said


@table("""
    ₹1,50,000 ⇨ one hundred fifty thousand rupees
    €1.299,00 ⇨ one thousand two hundred ninety-nine euros
    12\u202f500 ⇨ twelve thousand five hundred
    2 000 000 or 2'000 ⇨ two million or two thousand
    3.100.000 € ⇨ three million one hundred thousand euros
    21,5 °C ⇨ twenty-one point five degrees Celsius
    20 5 ⇨ twenty, five
    20 $5 bills ⇨ twenty, five dollars bills
    2 1/2 ⇨ two and a half
    4 1/2 lbs ⇨ four and a half pounds
    Step 2 1/2 ⇨ Step two, one out of two
    1/8th ⇨ one eighth
    6'2" ⇨ six foot two
    ★★★☆☆ ⇨ three out of five stars
    CO₂ ⇨ CO two
""")
def test_one_number_stays_one_and_two_stay_two(written, said):
    assert pronounce(written, "en") == said


@table("""
    -3%/-5% ⇨ minus three percent slash minus five percent
    3/-4 ⇨ three slash minus four
    -10--5 ⇨ minus ten to minus five
    ‑5 ⇨ minus five
    UTC-5 ⇨ UTC minus five
    -½ ⇨ minus one half
    -∞ ⇨ minus infinity
    ▼5% ⇨ down five percent
    x ∉ S ⇨ x not an element of S
    A ⊄ B ⇨ A not subset of B
    x<-5 ⇨ x less than minus five
    Balance: - $5 ⇨ Balance: minus five dollars
    What is 10 - 3? ⇨ What is ten minus three?
    won 3-1 ⇨ won three dash one
    `a[len-1]` ⇨ a, len minus one
    `worker-1` ⇨ worker dash one
    top-1% ⇨ top one percent
    blood type O-. ⇨ blood type O minus.
    [1,-2] and -10..-5 ⇨ one, minus two, and minus ten to minus five
    `!$done` ⇨ not dollar done
    10⁻³ ⇨ ten to the power of minus three
""")
def test_a_minus_or_negation_is_said(written, said):
    assert pronounce(written, "en") == said


@table("""
    Tests 👎 Build 🔴 Lint 🟢 ⇨ Tests, thumbs down, Build, red circle, Lint, green circle
    Tests ✅ Build ✅ ⇨ Tests, check mark, Build, check mark
    Build ✅ ⇨ Build, check mark
    All tests passed ✅ ⇨ All tests passed
    The tests passed <!-- 3 failed --> today. ⇨ The tests passed, three failed, today.
""")
def test_a_verdict_on_screen_is_said(written, said):
    assert pronounce(written, "en") == said


@table("""
    The 1980s were loud ⇨ The nineteen eighties were loud
    mid-80s ⇨ mid eighties
    1960s-70s ⇨ nineteen sixties to seventies
    in her 30s ⇨ in her thirties
    the 30s timeout ⇨ the thirty seconds timeout
    it took 1980s ⇨ it took one thousand nine hundred eighty seconds
    june 30 ⇨ June thirtieth
    we may 2 ⇨ we may two
    In June 30 people left ⇨ In June thirty people left
    4:00 am - 8:12 pm ⇨ four a.m. to eight twelve p.m.
    1:00a.m. ⇨ one a.m.
    June 30 - July 2 ⇨ June thirtieth to July second
    9:15:07.5-05:00 ⇨ nine fifteen and seven point five seconds UTC minus five
    16:9 for 25:30 ⇨ sixteen to nine for twenty-five colon thirty
""")
def test_decades_days_and_hours(written, said):
    assert pronounce(written, "en") == said


@table("""
    555-1234 ⇨ five five five, one two three four
    +44 20 7946 0958 ⇨ plus four four, two zero, seven nine four six, zero nine five eight
    +1 (202) 555-0147 ⇨ plus one, two zero two, five five five, zero one four seven
    Your code is **482916**. ⇨ Your code is four eight two nine one six.
    Order #48291 ⇨ Order number four eight two nine one
    Call 911. ⇨ Call nine one one.
    call 5000 times ⇨ call five thousand times
    512-1024 ⇨ five hundred twelve to one thousand twenty-four
    +1 000 000 ⇨ plus one million
""")
def test_telephones_and_codes_go_digit_by_digit(written, said):
    assert pronounce(written, "en") == said


@table("""
    It holds 40 [2] cars. ⇨ It holds forty cars.
    It opened in 1932¹ ⇨ It opened in nineteen thirty-two
    It is so【4:0†source】. ⇨ It is so.
    It is in Paris[1][3]. ⇨ It is in Paris.
    It was shown before<sup>2</sup>. ⇨ It was shown before.
    It returns [2]. ⇨ It returns, two.
    It deleted [12] files ⇨ It deleted, twelve, files
    It sorts [3, 1, 2]. ⇨ It sorts, three, one, two.
    `items[1]` ⇨ items, one
    x² on 5 m² ⇨ x squared on five square meters
""")
def test_a_citation_is_silent_and_a_value_is_not(written, said):
    assert pronounce(written, "en") == said


@table("""
    Change `==` to `===`. ⇨ Change double equals to triple equals.
    `a = b`, `a == b` ⇨ a equals b, a double equals b
    `a & b`, `a && !b` ⇨ a ampersand b, a and not b
    `*.log` ⇨ star dot log
    `**kwargs` ⇨ star star kwargs
    `i--` ⇨ i minus minus
    `x -= 1` ⇨ x minus equals one
    World War II ⇨ World War two
    Henry VIII ⇨ Henry the eighth
    Part IV and I ⇨ Part four and I
    Start IV fluids ⇨ Start I V fluids
    In 2020 Dr. Rao came ⇨ In twenty twenty Doctor Rao came
    Elm St. ⇨ Elm Street.
    Visit St. Louis ⇨ Visit Saint Louis
""")
def test_operators_numerals_and_streets(written, said):
    assert pronounce(written, "en") == said


@table(r"""
    The answer is $42$. ⇨ The answer is forty-two.
    $x = 5$ and $ y = 2h $ ⇨ x equals five and y equals two h
    $O(n \log n)$ ⇨ O, n log n
    $x \neq 0$, $y \leq -2$ ⇨ x not equal to zero, y less than or equal to minus two
    $a \not\in B$ ⇨ a not an element of B
    $a \nleq b$ ⇨ a not less than or equal to b
    \(3 \times 4 - 2\) ⇨ three times four minus two
    \[ E = mc^2 \] ⇨ E equals mc squared
    $$2\frac{1}{2} < \frac{22}{7}$$ ⇨ two and a half less than twenty-two divided by seven
    $\frac{a + b}{\sqrt{c - 1}}$ ⇨ a plus b, divided by, the square root of, c minus one
    $2(x + 1)$ ⇨ two times, x plus one
    $|x| \ge 10^{-3}$ ⇨ the absolute value of x greater than or equal to ten to the power of minus three
    $5! = 120$ ⇨ five factorial equals one hundred twenty
    $\sum_{i=1}^{n} i$ ⇨ the sum of, i equals one to n, i
    $90^\circ$, $50\%$, $\$5$ ⇨ ninety degrees, fifty percent, five dollars
    $1{,}000\,\text{km}$ ⇨ one thousand kilometers
    $x \in [1, 2]$ ⇨ x an element of, one, two
    $\alpha \unheardof 1$ ⇨ alpha unheardof one
    It is \boxed{42}. ⇨ It is forty-two.
    between $5 and $10 ⇨ between five dollars and ten dollars
    $5 or 6$ ⇨ five dollars or six dollars
    $5 buys $x+1$ ⇨ five dollars buys x plus one
    $HOME/$USER ⇨ dollar HOME slash dollar USER
    `$a$` ⇨ dollar a dollar
    The regex is ^\d+$. ⇨ The regex is caret backslash d plus dollar.
""")
def test_maths_keeps_its_signs_and_gains_no_currency(written, said):
    assert pronounce(written, "en") == said


@table("""
    Tuesday 3/14 at 2pm ⇨ Tuesday three slash fourteen at two p.m.
    Christmas is 12/25. ⇨ Christmas is twelve slash twenty-five.
    3/14 works for me ⇨ three slash fourteen works for me
    Payment failed 3/14 ⇨ Payment failed three slash fourteen
    On 3/4 a storm hit ⇨ On three slash four a storm hit
    ports 80/443 ⇨ ports eighty slash four hundred forty-three
    1/2 off ⇨ one half off
    a 5/16" bit ⇨ a five sixteenths inch bit
    3/14 tests pass ⇨ three out of fourteen tests pass
    Passed: 10/12 ⇨ Passed: ten out of twelve
    It scored 7/10 ⇨ It scored seven out of ten
""")
def test_a_slash_is_a_score_or_a_fraction_only_where_the_words_say_so(written, said):
    assert pronounce(written, "en") == said


@table(r"""
    GET /api/v1/users ⇨ GET slash api slash version one slash users
    DELETE /users/{id} ⇨ DELETE slash users slash, id
    The /admin/users page ⇨ The slash admin slash users page
    `rm -rf ~/projects/old` ⇨ rm dash rf tilde slash projects slash old
    Run rm -r ./dist/a.js ⇨ Run rm dash r dot slash dist slash a dot js
    `rsync src/ /etc/app` ⇨ rsync src slash slash etc slash app
    `curl https://a.io/up?key=1` ⇨ curl a dot io slash up
    `conf/prod/a.yml` to `conf/dev/a.yml` ⇨ prod slash a dot yml to dev slash a dot yml
    Not **x/b/c/a.ts**. x/d/c/a.ts ⇨ Not b slash c slash a dot ts. d slash c slash a dot ts
    `a.py` to `src/lib/a.py` ⇨ a dot py to lib slash a dot py
    `/tmp/cache/`, not `/var/cache/` ⇨ slash tmp slash cache, not slash var slash cache
    ../build, not ./build ⇨ dot dot slash build, not dot slash build
    C:\me\a.txt or D:\old\a.txt ⇨ me slash a dot txt or old slash a dot txt
    https://a.io/new/x, not https://a.io/old/x ⇨ a dot io slash new slash x, not a dot io slash old slash x
    src/a.py, src/b.py and src/a.py ⇨ a dot py, b dot py and a dot py
    [src/a.py](/srv/src/a.py) ⇨ a dot py
    /usr/local/bin/node in ~/code/site ⇨ node in site
    app/users/[id]/page.tsx ⇨ page dot tsx
""")
def test_a_path_keeps_what_tells_it_from_another(written, said):
    assert pronounce(written, "en") == said


@table(r"""
    `_cache` to `cache` ⇨ underscore cache to cache
    `user_id` to `userId` ⇨ user underscore id to user capital Id
    `-D`, not `-d` ⇨ dash capital D, not dash d
    `save!`, `String?`, `&self` ⇨ save exclamation mark, String question mark, ampersand self
    `int[]` ⇨ int empty brackets
    `a[1:]`, `a[:1]` ⇨ a, one colon, a, colon one
    Add `!important` ⇨ Add exclamation mark important
    ^1.2.3, not ~1.2.3 ⇨ caret one point two point three, not tilde one point two point three
    It gave [] and "" then ⇨ It gave empty brackets and empty quotes then
    Press ? or type # to ask ⇨ Press question mark or type hash to ask
    Use a - or an _ there ⇨ Use a dash or an underscore there
    Remove the <br>. ⇨ Remove the br.
    a*b*c ⇨ a times b times c
    Settings > Privacy > Camera ⇨ Settings, then Privacy, then Camera
    Rust > Go ⇨ Rust greater than Go
""")
def test_a_sign_that_tells_two_things_apart_is_named(written, said):
    assert pronounce(written, "en") == said


@table("""
    Your code is: 4829 ⇨ Your code is: four eight two nine
    Use 4829 to sign in ⇨ Use four eight two nine to sign in
    Python 3.9 to 3.10 ⇨ Python three point nine to three point ten
    404s and 500s ⇨ four hundred fours and five hundreds
    It fails on shards [2, 5]. ⇨ It fails on shards, two, five.
    The balance is ($200). ⇨ The balance is minus two hundred dollars.
    The plan ($20) has it ⇨ The plan, twenty dollars, has it
    Dilute bleach 1:10 ⇨ Dilute bleach one to ten
    The mix is ready at 1:10 ⇨ The mix is ready at one ten
    It took 00:05:30 ⇨ It took five minutes thirty seconds
    1:23:45 long ⇨ one hour twenty-three minutes forty-five seconds long
    O- and not O+ ⇨ O minus and not O plus
    $10 K-12 ⇨ ten dollars K twelve
    2^31-1 ⇨ two to the power of thirty-one minus one
    rated 4.5★ ⇨ rated four point five stars
    a 27" screen ⇨ a twenty-seven inch screen
    "it is a 5" today ⇨ "it is a five" today
""")
def test_the_words_around_a_number_say_what_it_is(written, said):
    assert pronounce(written, "en") == said


@table("""
    ports 80,443 ⇨ ports eighty, four hundred forty-three
    Ports: 22,80,443 ⇨ Ports: twenty-two, eighty, four hundred forty-three
    `nmap -p 80,443` ⇨ nmap dash p eighty, four hundred forty-three
    It is [100,200,300] ⇨ It is, one hundred, two hundred, three hundred
    `rgb(255,0,128)` ⇨ rgb, two hundred fifty-five, zero, one hundred twenty-eight
    from (0,100) ⇨ from, zero, one hundred
    ports 1,024 and up ⇨ ports one thousand twenty-four and up
    ids 1,200 to 1,300 ⇨ ids one thousand two hundred to one thousand three hundred
    all rows (1,200) ⇨ all rows, one thousand two hundred
    [1, 2]. ⇨ one, two.
    It reads grid[1, 2]. ⇨ It reads grid, one, two.
    For n = 2, sorted, [1, 2]. ⇨ For n equals two, sorted, one, two.
    It gave f(3) [1, 2]. ⇨ It gave f, three, one, two.
    It is so.[1, 2] ⇨ It is so.
""")
def test_a_list_of_numbers_is_no_amount_and_no_citation(written, said):
    assert pronounce(written, "en") == said


@table("""
    Result<(), E> ⇨ Result empty parentheses, E
    `Ok(())` ⇨ Ok, empty parentheses
    `Vec<(u8, u8)>` ⇨ Vec, u eight, u eight
    `Option<&str>` ⇨ Option ampersand str
    `Box<dyn Error>` ⇨ Box dyn Error
    `Result<T, io::Error>` ⇨ Result T, io Error
    `new ArrayList<>()` ⇨ new Array List
    Cost<price and tax>limit ⇨ Cost less than price and tax greater than limit
    $B$2 ⇨ dollar B dollar two
    B$2 ⇨ B dollar two
    `A$1` ⇨ A dollar one
    A$5 ⇨ five Australian dollars
    stock-5 ⇨ stock minus five
    `rows[last-1]` ⇨ rows, last minus one
    `return apples-5` ⇨ return apples minus five
    left = apples-5 ⇨ left equals apples dash five
    apples-5 = 3 ⇨ apples dash five equals three
    worker-5 is up ⇨ worker five is up
""")
def test_types_cells_and_sums_keep_their_signs(written, said):
    assert pronounce(written, "en") == said


def test_plain_words_pass_unchanged():
    words = "run git, dash dash force, space, dot, slash, capital d, may, march, min, sec, x, i, a. approve."
    assert pronounce(words, "en") == words
