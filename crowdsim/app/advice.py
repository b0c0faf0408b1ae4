"""The library's advice names commands and options. In the app, it must name screens and buttons."""

import html
import re

_IN_THE_APP = {
    r'^"" is not': "An empty box is not",
    r"try crowdsim plan": "open “Find a plan”",
    r"let crowdsim plan": "let “Find a plan”",
    r"(, and then|\. Then) give it to crowdsim run( or crowdsim plan)?": "",
    r"To see where the gap comes from, run again with --explain\.": "",
    r"with --truth or --truth-file": "in a column of the file, and choose it under “The right answer”",
    r"leave out --positive": "make each “An answer of its own”",
    r"use crowdsim run": "open its week",
    r"crowdsim run shows": "the week's full report shows",
    r"measure it with crowdsim fit": "measure it by dropping a file of labels on the first screen",
    r"given with --work\b(?!-)": "dropped on the first screen",
    r" \(--replications\)": "",
    r"\b([Aa])dd --replications (\d+)": r"\1sk for \2 runs under Edit, General",
    r",? or pass --no-limits": "",
    r",? (in the files )?or with --set \S+?=\.\.\.": "",
    r",? or start from an example with `crowdsim new`": "",
    r"pass --no-guards": "untick “Protect what the targets do not name”",
    r"pass --lock \S.*?every\b": "tick “Time between checks” and search again",
    r"pass --minimise error": "plan in the terminal, as the manual explains under “Harm and budgets”",
    r"Allow more with --vary": "Give the shifts more posts, and search again",
    r"Allow one with --vary": "Set one under Edit, Rule or steps, and search again",
    r"vary their arrival rate with --vary": "raise their arrival rate under Edit, People",
    r"To search (a threshold or a number of labels), name it with --vary": r"To try \1, change it in a proposal",
    r"--vary or --lock keeps its shifts": "its shifts are ticked to stay as they are",
    r"see --lock and --vary": "untick them below",
    r"Try one with crowdsim check --set, to see why": "Untick some of the settings below, and search again",
    r"Let crowdsim plan choose them and use the scenario that it writes": "Open “Find a plan” to have them chosen",
    r"until crowdsim plan": "until “Find a plan”",
    r"Such options belong to `crowdsim fit .*": "To choose how it is read, drop it on the first screen.",
    r"This key is missing\. Add `\w+`\.": "This must be filled in.",
    r'with --positive "ANSWER" .*': "in the lists below.",
}
# The lists on the screen of a dropped file that stand for options of `fit`.
_LISTS = {
    "task": "What was judged",
    "worker": "Who judged it",
    "label": "Their answer",
    "truth": "The right answer",
    "positive": "Positive",
    "ignore": "Leave out",
    "work-ignore": "Leave out",
    "abandoned": "Gave up waiting",
    "work-column": "How it was read",
    "arrival-time": "When it arrived",
    "arrival-count": "How many",
    "arrival-id": "Its number",
    "dates": "Dates such as 03/04",
    **dict.fromkeys(("sheet", "work-sheet", "arrival-sheet"), "Sheet"),
}
_OPTION = re.compile(r'(?:\b([Aa])dd )?(?<![\w-])--([a-z-]+)(?: ("[^"]*"|none\b|\w+-first))?')

# A page's text, from one tag to the next. Code within a sentence is part of it, and a block of code is not text.
_PAGE_TEXT = re.compile(r"<(script|style|pre)\b.*?</\1>|<(?!/?code>)[^>]*>|(?P<text>(?:[^<]|</?code>)+)", re.DOTALL)


def for_the_app(sentence: str) -> str:
    """Point to the app's screens where a sentence points to a command or an option."""
    for advice, instead in _IN_THE_APP.items():
        sentence = re.sub(advice, instead, sentence)
    return _OPTION.sub(_as_a_list, sentence)


def page_for_the_app(page: str) -> str:
    """Do the same for the sentences of a report. All else in its HTML stays as it is."""

    def reworded(found: re.Match[str]) -> str:
        text = html.unescape(re.sub("</?code>", "", found["text"] or ""))
        instead = for_the_app(text)
        return found[0] if instead == text else html.escape(instead)

    return _PAGE_TEXT.sub(reworded, page)


def _as_a_list(option: re.Match[str]) -> str:
    """An option that the app lacks is left as it is, for use in the terminal."""
    adds, name, value = option.groups()
    if name not in _LISTS:
        return option[0]
    verb = {"A": "Choose ", "a": "choose ", None: ""}[adds]
    return f"{verb}“{_LISTS[name]}”{f': {value}' if value else ''}"
