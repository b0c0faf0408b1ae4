"""The names that systems give to the columns of a work log. In each list the surest come first."""

import re

from crowdsim.tables.columns import words_of

_FILLERS = {
    *("time", "date", "datetime", "timestamp", "stamp", "dttm", "dtm", "dt", "ts", "at", "on", "of", "in", "by", "to"),
    *("utc", "local", "call", "ticket", "contact", "job", "task", "item", "is", "was", "id", "name", "no", "number"),
    *("s", "sec", "secs", "seconds", "min", "mins", "minutes", "h", "hours", "hrs", "ms"),
}


def gist(name: str) -> str:
    """A name without its notes and fillers: "Call Answer Time (UTC)" and "answer_at" are both "answer"."""
    words = words_of(re.split(r"[(\[]", name)[0])
    telling = [word for word in words if word not in _FILLERS]
    return re.sub(r"(?<=...)(?:datetime|timestamp|time|date)$", "", "".join(telling or words))


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.split())


REPORT_BEGUN = _names(
    "dictationstart dictationstarted dictationbegin reportstart reportstarted reportopened readstart readingstart"
    " readbegin"
)
EXAM_DONE = _names("imagesavailable examcompleted examcomplete examend endexam studycompleted studyend scanend")
"""Where a log follows an exam to its report, the reader's queue begins when the exam is done."""

SURE_START = (
    *REPORT_BEGUN,
    *_names(
        "servicestart serstart workstart workstarted answered answer connected connectedagent agentconnect connect"
        " talkstart pickedup pickup seen firstseen seendoctor progress begun accepted examstart beginexam exambegin"
    ),
)
PLAIN_START = _names("start started begin began")
"""In a call system this is the arrival, and then another column says when the call was answered."""

MOMENTS = {
    "arrived": _names(
        "arrived arrival queued enqueued enqueue queueentry queuestart qstart enteredqueue offered enabled enable"
        " received created creation opened open requested request ordered order submitted registered checkin checkedin"
        " check initiation initiated logged reported available"
    ),
    "started": (
        *SURE_START,
        *PLAIN_START,
        *_names("assigned initiallyassigned firstresponse firstresponded firstreply responded acknowledged"),
    ),
    "ended": _names(
        "dictationend reportend readend reportsigned signed finalised finalized reportfinalised reportfinalized final"
        " verified serviceend serexit workend ended end endtime finished finish completed complete completion hangup"
        " hungup disconnect disconnected released resolved solved done closed close examend endexam examcompleted"
        " departed departure left"
    ),
}
ANY_MOMENT = _names("timestamp datetime calldate calltime call time date")
LENGTHS = {
    "wait": _names("wait waiting waited queue q queued queuewait queueduration waitduration speedanswer answer delay"),
    "service": _names(
        "service ser serviceduration talk talkduration billsec handle handling handleduration work worked spent"
        " processing read reading duration"
    ),
}
TEXTS = {
    "worker": _names(
        "worker agent agentusername answered handled resource orgresource server operator radiologist"
        " readingradiologist reader read signed reported physician doctor clinician provider seen assignee assigned"
        " resolved technician engineer employee staff performer originator analyst owner"
    ),
    "class": _names(
        "class queue skill skillgroup split activity concept modality type category kind servicetype examtype"
        " issuetype priority urgency acuity triage"
    ),
    "outcome": _names("outcome disposition result abandoned answered served status state"),
    "task": _names("task call ticket contact job accession unique id case caseconcept incident key"),
}
LIFECYCLE = _names("lifecycle lifecycletransition transition eventtype")
ALL = (*(name for names in (MOMENTS | LENGTHS | TEXTS).values() for name in names), *EXAM_DONE, *LIFECYCLE)
