"""What a reply with words and no call means.

It is every vendor's normal ending, but also how a model gives up or asks a question. Words that
sound like either count for nothing until the model has said which it is by calling `finish`.
"""

from __future__ import annotations

import re

from surefoot.planners.finish import FINISH
from surefoot.results import Action

ASK_FOR_FINISH = (
    "Nobody can answer you. Carry on with the task if you can. Otherwise call `finish`, with "
    "success true only if the whole task is done."
)

_COURTESY = re.compile(r"[^.!?\n]*\b(anything|something) else\b[^.!?\n]*\?", re.I)
_QUOTED = re.compile(r'"[^"\n]*"|“[^”\n]*”|https?://\S+')
_DOUBTFUL = re.compile(
    r"""[?？؟](?!\w)
    | \b(I|we)(\ \w+)?\ (can(no|')t|can\ not|couldn't|could\ not|won't|will\ not|did\ not|didn't
        |do\ not|don't|have\ not|haven't|failed|need|gave\ up|give\ up|must\ decline|stopped)\b
    | (^|[.!:]\ )(can(no|')t|couldn't|could\ not|failed|error)\b
    | \b(unable|(not|n't)\ (been\ )?able|wasn't\ able|(not\ |im)possible\ to|sorry|unfortunately)\b
    | \b(can(no|')t|couldn't|could\ not)\ be\ (done|completed|found)\b
    | \btask\ (failed|(is|was)\ (not|incomplete|impossible))\b
    | \b(I'm|I\ am)\ (stuck|blocked|not)\b | \b(I'll|I\ will|let\ me(?!\ know))\b
    | \bplease\ (provide|confirm|tell|specify|clarify|log|sign|enter|solve|complete)\b
    | \b(leider|désolée?|lo\ siento|no\ (puedo|pude)|não\ (posso|consegui)|не\ (могу|удалось))\b
    | 无法 | 抱歉 | できません""",
    re.I | re.X | re.M,
)
_FENCED = re.compile(r"```(?:json)?\s*(.*?)```", re.S)


def is_doubtful(text: str) -> bool:
    if _FENCED.sub(r"\1", text).startswith(("{", "[")):  # data, whose words are not the model's
        return False
    return bool(_DOUBTFUL.search(_COURTESY.sub("", _QUOTED.sub("", text.replace("’", "'")))))


def finish_with(text: str, *, wants_output: bool) -> Action:
    if not wants_output:
        return Action(type=FINISH, success=True, message=text)
    fenced = _FENCED.search(text)
    return Action(type=FINISH, success=True, message=text, output=fenced[1] if fenced else text)
