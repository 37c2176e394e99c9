"""What a reply with words and no call means.

It is every vendor's normal ending, but also how a model refuses, gives up or asks a question, in
any words and any language. So the model is asked to say which it is by calling `finish`. The words
themselves are weighed only if it then gives no verdict.
"""

from __future__ import annotations

import re

from surefoot.planners.finish import FINISH
from surefoot.results import Action

ASK_FOR_FINISH = (
    "Nobody can answer you. Carry on with the task if you can. Otherwise call `finish` with your "
    "whole answer, and with success true only if the whole task is done."
)

_FENCED = re.compile(r"```(?:json)?\s*(.*?)```", re.S)
_QUOTED = re.compile(r""""[^"\n]*"|“[^”\n]*”|(?<!\w)'[^'\n]*'(?!\w)|`[^`\n]*`|https?://\S+""")
_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|\n")
_COURTESY = re.compile(r"(is there|do you need) (any|some)thing else\b|let me know if\b", re.I)
_RESERVATION = re.compile(
    r"""[?？؟] | n't\b | 'll\b | \b(un|in|im|dis)\w+(ble|ful) \b
    | \b(no|not|none|nothing|nowhere|never|neither|cannot|without|but|however|(al)?though
        |only|yet|still|instead|except|until|unless|before|if|partly|partial\w*|almost|half
        |rest|remain\w*|can|could|will|would|should|must|may|might|need\w*|requir\w+|want\w*
        |ask\w*|please|sorry|(?<!for\ )(?<!as\ )(?<!thank\ )you|yourself|unfortunately
        |tr(y|ied|ying)|attempt\w*|fail\w*|errors?|problems?|issues?|trouble|wrong|invalid
        |incorrect|incomplete|unfinished|missing|empty|gone|broken|down|offline|blank|stuck
        |(b|un)?lock\w*|disabled|expired|denied|reject\w*|refus\w*|declin\w*|stop\w*|halted
        |paused|abort\w*|abandon\w*|skipped|quit|(gave|given)\ up|timed|crashed|frozen
        |encountered|prevent\w*|forbidden|prohibited|restricted|protected|limits?|captcha
        |\w*wall|behind|beyond|outside|against|out\ of|sold\ out|polic\w+|guidelines|harmful
        |unsafe|illegal|unethical|inappropriate|fraud\w*|phishing|scam|[45]0\d)\b""",
    re.I | re.X,
)
_ALL_DONE = re.compile(
    r"""((all|it's|it\ is|I'm|I\ am|(the\ )?task(\ is|\ was|\ has\ been)?)\ )?(now\ )?
    (done|finished|completed?|success|ok|okay|set)(\ successfully)?\s*([.!:,;—–-]|$)""",
    re.I | re.X,
)
_DID = r"""((success|now|just|also)\w*\ )?
    ([a-z]{2,}ed|sent|set|put|made|found|chosen?|done|bought|paid|wrote|written|read|went)\b"""
_REPORT = re.compile(
    rf"""(I|I've|I\ have)\ {_DID} | {_DID}(\ (the|a|an|it|in|on|to|and|successfully)\b|\ _|\W*$)
    | [\w\ ]{{1,40}}\ (has\ been|have\ been|successfully)\ {_DID}
    | [\w\ ]{{1,40}}\ is\ the\b
    | [a-z]+\ (submitted|saved|sent|clicked|added|placed|created|updated|completed?|successful)\W*$
    | (?!the\ (task|request)\b)(it|s?he|they|there|here|(the|its|your)\ .{{1,60}}?)
        ('s|\ (is|are|was|were|has|costs?|says|shows|reads))\b
    | [$€£]?[a-z_.@+-]*[\d@][\w.,:@%/+-]*$""",  # a bare value
    re.I | re.X | re.A,
)


def says_only_done(text: str) -> bool:
    """Such as "Done.", which leaves no room for a failure."""
    return bool(_ALL_DONE.fullmatch(text))


def reports_success(text: str) -> bool:
    """Whether the words are an English report of something done or found, with no reservation."""
    own = _QUOTED.sub("_", _FENCED.sub("", text).replace("’", "'")).replace("*", "")
    sentences = [
        s for s in map(str.strip, _SENTENCE_END.split(own)) if s and not _COURTESY.match(s)
    ]
    if not sentences or any(map(_RESERVATION.search, sentences)):
        return False
    if _ALL_DONE.match(sentences[0]):
        return True
    return all(_REPORT.match(each) or _ALL_DONE.match(each) for each in sentences)


def is_data(text: str) -> bool:
    """Whether it is only JSON, which the task's schema will judge."""
    return text.startswith(("{", "[")) or bool(_FENCED.fullmatch(text))


def finish_with(text: str, *, wants_output: bool) -> Action:
    if not wants_output:
        return Action(type=FINISH, success=True, message=text)
    fenced = _FENCED.search(text)
    return Action(type=FINISH, success=True, message=text, output=fenced[1] if fenced else text)
