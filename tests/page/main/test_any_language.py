"""Text as a reader sees it, its facts in many scripts, and what a page really is."""

import json
from pathlib import Path

import pandas as pd
import pytest

import webkb_lab as lab
from tests.page.main.test_main_text import PROSE, article, declaring, framed, read_main
from webkb_lab.page.page import Page

CODE = "def fare(bikes):\n    total = 3 + bikes\n\n    return total"
LINES = CODE.split("\n")
GERMAN = (
    "Nach zwei Wintern im Trockendock fährt die Inselfähre wieder. Sie hat einen neuen Motor "
    "und eine breitere Rampe, und die Preise bleiben, wie sie waren."
)


def around(middle):
    body = f"<p>{PROSE[0]}</p>{middle}<p>{PROSE[1]}</p><p>{PROSE[2]}</p>"
    return framed(f"<main><article><h1>The ferry returns</h1>{body}</article></main>")


def between(middle):
    text = read_main(around(middle)).main_text
    return text.partition(PROSE[0])[2].partition(PROSE[1])[0].strip("\n")


SAID = "The crew of five will stay the same, and so will the name of the boat."


@pytest.mark.parametrize(
    "markup",
    [
        f'<p>{SAID[:8]}<span class="sr-only"> (opens a window)</span>{SAID[8:]}</p>',
        f'<p>{SAID[:8]}<span role="tooltip">Crew: those on board</span>{SAID[8:]}</p>',
        f'<p class="md:hidden">{SAID}</p><p class="hidden md:block">{SAID}</p>',
        f'<div><div class="initial">T</div>{SAID[1:]}</div>',
        f"<p>{SAID.replace('crew', 'cr&shy;ew')}</p><aside><p>“{SAID[:39]}”</p></aside>",
        f'<p>{SAID}</p><div class="promo-7"><p>Advertisement</p><div></div></div>',
        f'<h3 class="visually-hidden">More of this story follows here</h3><p>{SAID}</p>',
    ],
)
def test_a_sentence_is_there_once_and_alone(markup):
    assert between(markup) == SAID


POWER = "<math><msup><mi>x</mi><mn>2</mn></msup></math>"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("2<sup>n+1</sup>, e<sup>-x</sup>, 1<sup>st</sup>", "2^(n+1), e^-x, 1st"),
        (f'<span>{POWER}</span><span aria-hidden="true"><i>x</i><i>2</i></span>', "x^2"),
        (f'<span style="display: none">{POWER}</span><img src="x.svg">', "x^2"),
        ("<math><mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><mn>2</mn></math>", "(a+1)/2"),
        ("<s>£5</s> £4", "£4"),
        ('<img alt="✅" src="tick.svg">', "✅"),
    ],
)
def test_formulas_and_corrections_read_as_they_look(markup, text):
    assert between(f"<p>{SAID} It is {markup} now.</p>") == f"{SAID} It is {text} now."


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ('1958<sup><a href="#n1">1</a></sup>', "1958[1]"),
        ('1958<a href="#n1"><sup>1</sup></a>', "1958[1]"),
        ('<span class="line-through">1957</span> 1958', "1958"),
        ('<span style="text-decoration: line-through">1957</span> 1958', "1958"),
    ],
)
def test_a_figure_is_not_joined_by_a_note_or_a_struck_one(markup, text):
    assert between(f"<p>{SAID} It is of {markup}.</p>") == f"{SAID} It is of {text}."


def test_neither_a_caption_nor_the_masthead_dates_or_signs_a_page():
    caption = '<figcaption>On 3 January 2019. <span class="author">Peter Salas</span></figcaption>'
    top = f"<h1>The ferry returns</h1><figure>{caption}</figure><p>By Ann Lee, 4 March 2025</p>"
    text = "".join(f"<p>{one}</p>" for one in PROSE)
    found = read_main(f"<div>Friday 14 March 2025</div><main><article>{top}{text}</article></main>")
    assert (found.author, found.published) == ("Ann Lee", "2025-03-04")


def test_teasers_do_not_make_an_error_page_content():
    teaser = (
        '<article><h3>Seville</h3><p class="author">By Ann Lee</p><time>2024-03-01</time></article>'
    )
    assert read_main(f'<body class="error404"><h1>Not found</h1>{teaser * 3}').status == "error"


def test_a_refrain_stays():
    assert between(f"<p>{SAID}</p><p>So the song goes on, in the port.</p>" * 2).count(SAID) == 2


@pytest.mark.parametrize(
    "markup",
    [
        f"<pre><button>Copy</button><code>{CODE}</code></pre>",
        f'<table class="highlighttable"><tr><td><pre>1\n2\n3\n4</pre><td><pre>{CODE}</pre></table>',
        '<table class="highlight">'
        + "".join(f'<tr>\n <td data-line-number="1"></td>\n <td>{one}</td></tr>' for one in LINES)
        + "</table>",
        '<div class="syntaxhighlighter"><table><td><div>1</div><div>2</div><td class="code">'
        + "".join(f"<div>{one.replace('    ', '&nbsp;' * 4) or '&nbsp;'}</div>" for one in LINES)
        + "</table></div>",
        "<pre>" + "\n".join(f"<i>{n}</i>{one}" for n, one in enumerate(LINES, 7)) + "</pre>",
    ],
)
def test_code_is_whole_and_has_no_line_numbers(markup):
    assert between(markup) == CODE


def test_code_that_opens_with_many_figures_is_read():
    figures = "1234567890 " * 20 + "rows"
    assert between(f"<pre>{figures}</pre>") == figures


def test_a_spanned_cell_keeps_the_others_in_their_columns():
    rows = "<tr><th>Port<th>Load<th>Fare<tr><td rowspan=2>East<td>Car<td>3<tr><td>Van<td>5"
    assert between(f"<table>{rows}</table>").endswith("East | Car | 3\n| Van | 5")


@pytest.mark.parametrize(
    ("line", "author"),
    [
        ("2024年3月12日 来源：港城日报 作者：林晚舟", "林晚舟"),
        ("بقلم: سلمى الورداني | ١٢ آذار ٢٠٢٤", "سلمى الورداني"),
        ("<span class=author>القاهرة - سلمى الورداني</span> 12 مارس 2024", "سلمى الورداني"),
        ("<span class=author>القاهرة - 12 مارس 2024</span>", ""),
        ("نویسنده: علی رضایی تاریخ انتشار: 2024-03-12", "علی رضایی"),
        ("文・山田太郎　写真・佐藤花子 2024年3月12日", "山田太郎"),
        ("Von Jörg Lorn, Berlin | 12.03.2024", "Jörg Lorn"),
        ("By Ida Lorn in Nairobi and Bo Ray in New York | 12 March 2024", "Ida Lorn, Bo Ray"),
        ("लेखक: मीरा सहगल | 12 मार्च 2024", "मीरा सहगल"),
        ("โดย มาลี แสงทอง | 12 มี.ค. 2567", "มาลี แสงทอง"),
        ("ผู้เขียน: มาลี แสงทอง | 12 มี.ค. 67", "มาลี แสงทอง"),
        ("كتب: سلمى الورداني الثلاثاء 12 مارس/ آذار 2024", "سلمى الورداني"),
        (
            "By <a rel=author href=a>Ida Lorn</a>, <a rel=author href=b>Bo Ray</a> 2024-03-12",
            "Ida Lorn, Bo Ray",
        ),
        ("한서준 기자 | 입력 2024. 3. 12.", "한서준"),
        ("By Minh Le Van | 12 March 2024", "Minh Le Van"),
    ],
)
def test_bylines_in_any_script(line, author):
    assert read_main(article(f'<p class="byline">{line}</p>'))[2:4] == (author, "2024-03-12")


@pytest.mark.parametrize("name", ["Lars von Tarn", "Ursula von der Aue", "Anna di Sole"])
def test_a_declared_name_is_never_cut(name):
    assert read_main(article(head=f'<meta name="author" content="{name}">')).author == name


def test_the_day_is_the_one_that_the_page_shows():
    head = declaring({"@type": "NewsArticle", "datePublished": "2024-03-13T02:30:00Z"})
    assert read_main(article("<p>March 12, 2024, 7:30 pm</p>", head)).published == "2024-03-12"


WALLS = {
    "consent": "<h1>Ihre Privatsphäre</h1><p>Wir nutzen Cookies.</p><button>Akzeptieren</button>",
    "challenge": "<h1>Just a moment</h1><p>We must verify that you are human.</p>",
    "login": "<h1>Connectez-vous</h1><p>Réservé aux abonnés.</p><input type=password>",
    "error": framed("<h1>ページが見つかりません</h1>"),
    "empty": "<div id=app></div>",
}


def test_each_page_has_a_status_a_language_and_its_first_copy():
    again = article().replace("Harbour Post", "Island News")
    pages = [article(), f'<html lang="en"><p>{GERMAN}', again, *WALLS.values()]
    found = lab.extract_main(pd.DataFrame({"html": pages}))
    assert found["status"].tolist() == ["ok"] * 3 + list(WALLS)
    assert found["language"].tolist()[:2] == ["en", "de"]
    assert found["duplicate_of"].tolist() == ["", "", "0"] + [""] * 5


def test_a_short_report_of_what_was_not_found_is_content():
    lines = ["The man was not found on Sunday.", "He left on Friday.", "Forty people searched."]
    title = "Missing hiker not found after third day"
    html = f"<title>{title}</title><article><h1>{title}</h1><p>{'<p>'.join(lines)}</article>"
    assert lab.extract_main(pd.DataFrame({"html": [html]}))["status"].tolist() == ["ok"]


def test_most_invented_walls_are_caught_and_articles_about_them_are_not():
    pages = pd.read_json(Path(__file__).parents[3] / "benchmarks/walls.jsonl", lines=True)
    is_ok = lab.extract_main(pages[["html"]])["status"] == "ok"
    assert is_ok[pages["status"] != "ok"].mean() < 0.2 < 0.8 < is_ok[pages["status"] == "ok"].mean()


@pytest.mark.parametrize(
    "html",
    [
        f"<frameset><frame src=a.html><noframes>{'Welcome to our site. ' * 50}</noframes></frameset>",
        f"<title>A shop</title>{' ' * 1000}<div id=app></div>",
    ],
    ids=["frameset", "spaces"],
)
def test_the_quick_status_is_that_of_the_main_text(html):
    assert Page(html).status == Page(html).main.status == "empty"


@pytest.mark.parametrize(
    ("text", "button", "status"),
    [
        ("Czy masz ukończone 18 lat?", "Tak", "consent"),
        ("A smooth red. You must be 18 or over to buy it.", "Add to basket", "ok"),
        ("We bake our cookies every morning.", "Add to basket", "ok"),
    ],
)
def test_a_question_of_age_is_a_wall_and_a_shop_is_none(text, button, status):
    assert read_main(f"<h1>Vinum</h1><p>{text}</p><button>{button}</button>").status == status


def test_a_walls_word_counts_after_one_that_only_holds_it():
    assert read_main("<title>Groups</title><h1>Groups: oups !</h1>").status == "error"


def test_walls_are_set_aside_unless_they_are_labelled():
    sample = lab.load("sample", links=False)[::4]
    walls = pd.DataFrame({"page": list(WALLS), "html": list(WALLS.values())})
    heap = pd.concat([sample[["page", "html"]], walls], ignore_index=True)
    with pytest.warns(lab.LabWarning, match=r"set aside 5 pages without content \(1 consent"):
        assert not lab.suggest(heap, 20)["page"].isin(WALLS).any()
    with pytest.warns(lab.LabWarning, match="set aside 4 pages"):
        groups = lab.group(heap.assign(label=heap["page"].map({"login": "wall"})), 3)
    assert groups["page"][groups["group"].isna()].tolist() == [w for w in WALLS if w != "login"]
    found = lab.predict("page-types", walls, accept=0.6, details=True)
    assert found["review"].all() and found["status"].tolist() == list(WALLS)


@pytest.mark.parametrize(
    ("frame", "topics"),
    [
        ("今日は{}と{}です。", ["ラーメン 寿司 カレー", "サッカー 野球 スタジアム"]),
        ("今天介绍{}和{}的故事。", ["饺子 火锅 麻婆豆腐", "足球 守门员 世界杯"]),
    ],
)
def test_groups_are_named_in_whole_words(frame, topics):
    pages = [
        f"<h1>{words[n % 3]}</h1><p>{frame.format(words[n % 3], words[(n + n // 3 % 2 + 1) % 3]) * 3}"
        for words in map(str.split, topics)
        for n in range(6)
    ]
    names = set(lab.group(pd.DataFrame({"html": pages}), 2)["name"])
    assert {frozenset(name.split(", ")) for name in names} == {frozenset(t.split()) for t in topics}


def test_stems_follow_the_language_and_are_saved(tmp_path, cli):
    german = lab.Extraction(language="de")
    assert lab.page_terms("<p>Die Häuser in Städten", german) == ["die", "haus", "in", "stadt"]
    assert lab.page_terms("<p>running", lab.Extraction(language="ja")) == ["running"]
    with pytest.raises(lab.InputError, match="unknown language"):
        lab.Extraction(language="german")
    cli("train", "sample", "--model", "svm", "--language", "de", "-o", tmp_path / "m.model")
    assert lab.load_model(tmp_path / "m.model").pipeline[0].settings == german


def test_the_command_writes_markdown(cli, write):
    folder = write({"a.html": around("<h2>Fares</h2>"), "b.html": around("<h2>Fares</h2>")})
    rows = list(map(json.loads, cli("extract", folder, "--markdown").out.splitlines()))
    assert "\n## Fares\n" in rows[0]["main_text"] and rows[1]["duplicate_of"] == "a.html"
