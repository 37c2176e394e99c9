"""English words that sharpen the checks. Without a match, the more careful reading applies."""

from __future__ import annotations

import re


def _any(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(words.split()).replace('_', ' ')})\b", re.I)


def _opening(words: str) -> re.Pattern[str]:
    """Any of the words at the start of a clause."""
    return re.compile(rf"(?:^|[.,;:\n]|\b(?:and|then|please))\s*{_any(words).pattern}", re.I)


FLAGS = frozenset({"yes", "no", "y", "n", "true", "false", "on", "off", "0", "1", "x"})

# On a page.
SUCCESS = _any(
    "success(?:ful|fully)? thanks? saved placed added created updated changed deleted removed sent "
    "submitted received confirmed completed? booked registered approved accepted paid done"
)
CONDITION = _any("after once if when will until not")
REFUSAL = _any(
    "declined denied rejected refused failed invalid unsuccessful forbidden expired unable_to "
    r"(?<!no\s)(?<!0\s)(?<!without\s)errors? could(?:_not|n.t) cannot is_required went_wrong "
    r"already_(?:exists|taken|in_use|\w+ed) enter_a_valid out_of_stock "
    "not_(?:a_)?(?:valid|found|allowed|accepted|saved|sent|placed|added|created|available) "
    "incorrect is_(?:too_(?:short|long)|taken) please_(?:correct|fix)"
)
DATES = _any(
    "jan(?:uary)? feb(?:ruary)? mar(?:ch)? apr(?:il)? (?-i:May) june? july? aug(?:ust)? "
    "sep(?:t|tember)? oct(?:ober)? nov(?:ember)? dec(?:ember)? (?:mon|tues|wednes|thurs|fri)day "
    r"(?:satur|sun)day (?-i:Mon|Tue|Wed|Thu|Fri|Sat|Sun) today tomorrow yesterday [ap]\.?m "
    "morning afternoon evening"
)

# On a control.
_READING = (
    "search find filter look_up (?:log|sign)_?in show view more menu details back expand previous "
    "track calculate refresh"
)
READING = _any(_READING)  # harmless even if it posts
PASSING = _any(f"{_READING} open edit new close next continue check_?out load")
PAGING = re.compile(r"\W*(?:next(?: page)?|(?:load|show) more|older)\W*|[›»>→▶]+|(?:page )?2", re.I)
TOTAL = _any("totals? sum")
SIGNING_IN = _any("(?:log|sign)_?in")
ONWARD = _any("next continue check_?out")
DISMISSING = _any("cookies? necessary accept_all reject_all agree dismiss got_it no_thanks later")
_COMMITTING = (
    "add save submit send pay buy order place book reserve create delete remove cancel confirm "
    "update change set rename register subscribe approve reject publish post transfer archive "
    "fill enter type click upload invite"
)
COMMITTING = _any(_COMMITTING)

# In an instruction.
CHOOSING = _any(
    "cheapest dearest newest latest oldest earliest lowest highest largest smallest biggest best "
    "worst shortest longest nearest closest fastest most least top (?:first|last)(?!.?name) "
    "second third"
)
FILTERING = _any(
    r"(?:under|over|below|above|than|before|after|since|between|up_to)(?=_[$€£]?[\d{]) "
    "whose except excluding (?:that|which|who)_(?:is|are|ha(?:s|ve)|costs?|were) in_stock"
)
TOGGLING = _any("toggle flip invert click")
EVERY = _any("all every each any until")
RELATIVE_TIME = _any(
    r"today tomorrow yesterday tonight now ago in_\w+_(?:day|week|month)s? "
    r"(?:next|last|this|current|coming)_(?:\w*day|week|weekend|month|year|date|time)"
)
ASKING = _opening(
    "what which who whose when where why how is are does did tell report return give extract list "
    "summari[sz]e sum_up describe compare count say answer name show_me find_out let_me_know"
)
LOOKING = _opening("find get read note check look see")  # which may or may not ask
DOING = _opening(
    f"{_COMMITTING} log sign open go close search press select choose pick tick download move drag "
    "mark accept visit navigate follow scroll hover switch turn toggle enable disable expand"
)
YES_OR_NO = re.compile(r"\b(?:whether|if)\b|(?:^|[.,] )(?:is|are|does|do|did|has|can|was)\b", re.I)

# In a closing message, these say nothing of the page.
_FILLER = (
    "a an and as at by for from has have i in is are it its of on s that the to was were with been "
    "all done finished complete completed ok okay success successful successfully task"
)
FILLER = frozenset(_FILLER.split())
