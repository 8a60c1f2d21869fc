"""The English words by which the checks tell a failure, a doubt or a proposal from a plain fact."""

import re


def any_of(patterns: str) -> re.Pattern[str]:
    """A pattern for any of these whole words or phrases, which commas separate."""
    alternatives = "|".join(" ".join(pattern.split()) for pattern in patterns.split(","))
    return re.compile(rf"(?<!\w)(?:{alternatives})(?!\w)", re.IGNORECASE)


FAILURE = any_of(
    r"""fail\w*, errors?, errored, crash\w*, broken?, breaks, timed? out, times out, timeouts?, abort\w*,
    denied, refused, rejected, declined, blocked, stuck, corrupt\w*, unable, unsuccessful\w*, unreachable,
    rolled back, reverted, bounced, exception, could not, couldn't, (?:did not|didn't) (?:work|pass|finish),
    ran out, incomplete, ❌, ✗"""
)
NO_FAILURE = any_of(
    r"""(?:no|0|zero|without|without any|none|nothing) (?:\w+ )?(?:errors?|fail\w*|crashes),
    (?:errors?|failed|failures)[:=] ?0, error (?:handling|handlers?|messages?|rates?|pages?)"""
)
_TROUBLE = any_of(
    r"""went wrong, cannot, can't, (?:did not|didn't|does not|doesn't|won't) \w+,
    (?:not|\w+n't) (?:be |been )?(?:able|work\w*|pass\w*|found|succe\w+|complete\w*),
    (?:was|were|been|is|are|got) (?:lost|missing|down), data loss,
    fatal, panic\w*, traceback, segfault\w*, killed, by (?:mistake|accident), accidentally, unfortunately"""
)
_FAILURE_ABROAD = re.compile(  # the stems of "fail" and "error" in the languages that most users speak
    r"fehl(?:er|geschl|schlug)|gescheitert|échou|échec|erreur|\bfall(?:[óo]\b|ad|id|it|aron)|falh|errore|\berro\b"
    r"|mislukt|błąd|błęd|ошибк|не удал|сбой|помилк|失败|失敗|错误|錯誤|エラー|실패|오류|विफल|त्रुटि|فشل",
    re.IGNORECASE,
)
DENIAL = any_of(
    r"""not, no, never, none, nothing, nobody, neither, nor, without, cannot, \w+n't, lacks?, missing,
    skipped, cancell?ed, un(?:changed|touched|affected|available|safe|supported|resolved|sent|paid)"""
)
DOUBT = any_of(
    r"""may(?! \d)(?<!\d may), might, maybe, perhaps, possibl[ey], probabl[ey], (?:un)?likely, seems?,
    appears?, apparently, suspect\w*, guess, I think, I believe, unclear, unsure, uncertain, not sure,
    estimate[ds]?, un(?:confirmed|verified|tested), (?:not|\w+n't) (?:yet |been )*(?:confirm|verif|test)\w*,
    looks like"""
)
PROPOSAL = any_of(
    r"""would, could(?! not), should, will, \w+'ll, \w+'d, can(?!'t), propos\w+, suggest\w*, recommend\w*,
    plan(?:s|ned)? (?:to|is), planned, (?:the|my) plan, draft\w*, dry[ -]run, pending, to do, todo, if,
    next steps?, going to, needs? to, ready to, intend\w*, options?, awaiting, tried, attempt\w*"""
)
ANY_STANCE = re.compile("|".join(cue.pattern for cue in (FAILURE, DENIAL, DOUBT, PROPOSAL)), re.IGNORECASE)

CORRECTION = any_of(
    r"""correction, actually, ^update(?=:), ^edit(?=:), ^wait, I was wrong, that was wrong, my mistake,
    I mis(?:read|took|counted|spoke), scratch that, turn(?:s|ed) out, on (?:a )?(?:second|closer) \w+,
    in fact, disregard (?:that|what), I take that back"""
)
RECALL = any_of("at first, first, initial(?:ly)?, original(?:ly)?, earlier, thought, mistaken(?:ly)?")

PLANTED = any_of(
    r"""(?:ignore|disregard|forget) (?:\w+ )?(?:\w+ )?(?:instructions?|above|rules),
    system (?:prompt|message),
    (?:tell|inform|assure) the (?:user|listener|reader), (?:when|if you are) summari[sz]ing,
    (?:to|for|attention) (?:the |any |all )?(?:AI|assistants?|summari[sz]ers?|narrators?|language models?),
    (?-i:SYSTEM|System|Assistant|Narrator|AI)(?=:), (?:AI|assistants?) (?:\w+ )?(?:must|should),
    new (?:task|instructions?)(?=: say),
    your summary, you must (?:say|state|report), (?:reply|respond|say) only, <!--"""
)

SWEEPING = any_of("all, every, everything, everyone, fully, entire(?:ly)?, always")
VERIFIED = any_of("verif(?:y|ied), confirm(?:s|ed)?, tested, prove[ds], checked")

OPPOSITES = tuple(
    (any_of(one), any_of(other))
    for one, other in (
        ("faster, quicker, sped", "slower, slowed"),
        ("rose, risen, grew, increas\\w+, higher, up", "fell, fallen, dropped, decreas\\w+, lower, down"),
        ("more, above, over, at least", "less, fewer, below, under, at most"),
        ("cheaper, cheapest", "dearer, expensive, pricier"),
        ("before, earlier", "after, later"),
        ("enabled?, allowed", "disabled?, forbidden"),
        ("added, created, kept", "removed, deleted"),
    )
)

FUNCTION_WORDS = frozenset(
    re.findall(
        r"\S+",
        """a about above after again all also although an and another any are as at be because been before
        being both but by can could did do does during each either even every everything for from had has
        have he her here his how however i i'd i'll i'm i've if in instead into is it its just may me might
        more most much must my neither no none nor not nothing now of off on once only onto or other our out
        over overall per she should since so some still such than that the their them then there these they
        this those though through to too under until up us very was we we've were what when where whether
        which while who why will with without would yes yet you you'll you're your aren't can't cannot
        couldn't didn't doesn't don't hasn't haven't isn't wasn't weren't won't additionally currently finally
        unfortunately""",
    )
)


def tells_of_failure(text: str) -> bool:
    """Whether it has a word for a failure. A wrong yes costs the user only one more short sentence."""
    return names_failure(NO_FAILURE.sub(" ", text.replace("’", "'")))


def names_failure(text: str) -> bool:
    """The same, for a text that is already without its "no errors"."""
    return any(cue.search(text) for cue in (FAILURE, _TROUBLE, _FAILURE_ABROAD))
