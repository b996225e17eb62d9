"""The library's messages, with controls named in place of flags and Python arguments."""

import re

_ON_SCREEN = {
    r"add pages, leave such classes out with --classes, or ": (
        "under Pages, raise “Pages of each class” or switch such classes off; or "
    ),
    r"name the folder that holds a subfolder for each class,": (
        "under Pages, switch another class on, or load a folder with a subfolder for each class,"
    ),
    r"by-university needs a `university` column with two values or more": (
        "“unseen universities” needs pages from two universities or more"
    ),
    r"by-site(?= needs )": "“unseen sites”",
    r"use by-site$": "set “Test on” to “unseen sites”",
    r"use cv$": "set “Test on” to “5 random folds”",
    r"use auto$": "set “Test on” to “new pages (automatic)”",
    r"use more pages or a percent nearer 50": "use more pages, or set “Train %” nearer 50",
    r"lower the minimum word length or use more of each page": (
        "under Extraction, lower “Shortest word”, raise “Page share %” or drop fewer “Stop words”"
    ),
    r"use the weighting count": "under Extraction, set “Weights” to “counts”",
    r"write \.arff for WEKA": "press “Save ARFF” for WEKA",
    r"no model is named; .*": "the box is empty; type module:name in “Your own classifier”",
    r"a path, a URL or a DataFrame": "a path or a URL",
    r"; pass a table with an `html` column": "; paste HTML under Classify",
    r"; load\(\.\.\.\)\.attrs.*": "",
    r"the pages of a site nearly always share their class; --pool-sites.*": "",
    r"\(--host (\S+) allows that\)": r"(to crawl that, give its address in “URL or corpus”)",
    r"raise --max-pages": "raise “Pages to crawl”",
    r"; raise --max-(seconds|depth) for more|; crawl again to go on": "",
}


def on_screen(message: object) -> str:
    """Empty if the message is about an option that no control has."""
    text = str(message)
    for pattern, words in _ON_SCREEN.items():
        text = re.sub(pattern, words, text)
    return text
