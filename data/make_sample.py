"""Generate the sample corpus: `python -m data.make_sample` rewrites data/sample.zip.

Six invented campus sites of 50 pages, filed as CLASS/TOPIC/URL. Pages borrow sentences from other
classes, titles are often vague and two sites have meaningless URLs, so no classifier is perfect.
"""

import random
import zipfile
from dataclasses import dataclass
from pathlib import Path

from data import sample_phrases as phrases

SEED = 2010
PAGES_PER_SITE = {"course": 11, "faculty": 9, "project": 9, "student": 14}
DIRECTORIES = {
    "course": "Courses",
    "faculty": "Faculty",
    "project": "Research",
    "student": "Students",
}
LOOKALIKES = {
    "course": ["faculty", "department", "student"],
    "faculty": ["student", "project", "course"],
    "student": ["faculty", "project", "course"],
    "project": ["faculty", "department", "student"],
    "department": ["project", "course", "faculty"],
}
# Each site has its own habits, so that a model must carry over to a site it has not seen.
PATH_STYLES = [
    {"course": "courses/{}/", "project": "research/{}/", "person": "~{}/"},
    {"course": "classes/{}.html", "project": "groups/{}.html", "person": "people/{}.html"},
    {"course": "teaching/{}/", "project": "{}/", "person": "users/{}/"},
    {"course": "~{}/", "project": "~{}/", "person": "~{}/"},
    None,
    None,
]


@dataclass(frozen=True)
class Page:
    label: str
    topic: str
    path: str
    name: str


class Site:
    """One university's pages, written from a shared stream of random numbers."""

    def __init__(self, university: str, style: dict[str, str] | None, rng: random.Random) -> None:
        self.university, self.style, self.rng = university, style, rng
        self.host = f"www.cs.{university}.example"
        self.pages = [Page("department", "news", "", f"Computing at {university.title()}")]
        for label, heading in DIRECTORIES.items():
            self.pages.append(Page("department", "directory", f"{heading.lower()}.html", heading))
            for number in range(PAGES_PER_SITE[label]):
                self._add(label, list(phrases.AREAS)[number % len(phrases.AREAS)])
        self.pages += [
            Page("department", "news", f"{name.lower()}.html", name) for name in ("News", "Events")
        ]

    def _add(self, label: str, area: str) -> None:
        number = 100 + 7 * len(self.pages)
        if label == "course":
            name, slug = f"CS {number}: {self._topic(area).title()}", f"cs{number}"
        elif label == "project":
            name = self._word()
            slug = f"{name.lower()}{number % 10}"
        else:
            name = self._person()
            slug = f"{name.split()[1].lower()}{name[0].lower()}"
        opaque = f"node/{self.rng.randrange(10**6)}"
        path = self.style.get(label, self.style["person"]).format(slug) if self.style else opaque
        self.pages.append(Page(label, area, path, name))

    def _word(self) -> str:
        return "".join(self.rng.sample(phrases.SYLLABLES, self.rng.choice([2, 3]))).title()

    def _person(self) -> str:
        return f"{self._word()} {self._word()}"

    def _topic(self, area: str) -> str:
        if area not in phrases.AREAS or self.rng.random() < 0.2:
            area = self.rng.choice(list(phrases.AREAS))
        return self.rng.choice(phrases.AREAS[area].split(", "))

    def _fill(self, templates: list[str], page: Page) -> str:
        return self.rng.choice(templates).format(
            topic=self._topic(page.topic),
            other=self._topic(page.topic),
            name=self._person(),
            number=self.rng.randrange(100, 500),
            year=self.rng.randrange(1975, 1996),
            hobby=self.rng.choice(phrases.HOBBIES),
        )

    def _paragraph(self, page: Page, purity: float) -> str:
        sentences = []
        for _ in range(self.rng.randint(2, 4)):
            lookalike = phrases.SENTENCES[self.rng.choice(LOOKALIKES[page.label])]
            foreign = self.rng.choice([phrases.FILLER, lookalike])
            own = self.rng.random() < purity
            sentences.append(self._fill(phrases.SENTENCES[page.label] if own else foreign, page))
        return f"<p>{' '.join(dict.fromkeys(sentences))}</p>"

    def _years(self, fewest: int, most: int) -> list[int]:
        return sorted(self.rng.sample(range(1984, 2011), self.rng.randint(fewest, most)))

    def _publications(self, page: Page) -> str:
        items = "".join(
            f"<li>{self._person()}. <i>{self._fill(phrases.PAPER_TITLES, page)}</i>. "
            f"{self.rng.choice(phrases.VENUES)} {self._topic(page.topic).title()}, "
            f"pages {(first := self.rng.randrange(1, 400))}-{first + 11}, {year}.</li>\n"
            for year in self._years(3, 6)
        )
        return f"<h2>Publications</h2>\n<ul>\n{items}</ul>"

    def _history(self, page: Page) -> str:
        is_course = page.label == "course"
        header = ("Taught by", "Enrolled") if is_course else ("Milestone", "Users")
        rows = "".join(
            f"<tr><td>{year}</td>"
            f"<td>{self._person() if is_course else self.rng.choice(phrases.MILESTONES)}</td>"
            f"<td>{self.rng.randrange(12, 300)}</td></tr>\n"
            for year in self._years(4, 7)
        )
        cells = "".join(f"<th>{name}</th>" for name in ("Year", *header))
        return f"<h2>History</h2>\n<table>\n<tr>{cells}</tr>\n{rows}</table>"

    def _news(self, page: Page) -> str:
        return "\n".join(
            f"<h2>{year}</h2>\n<ul>"
            + "".join(
                f"<li>{self._person()} gave a talk on {self._topic(page.topic)}.</li>"
                for _ in range(3)
            )
            + "</ul>"
            for year in self._years(2, 4)
        )

    def _links(self, targets: list[Page]) -> str:
        items = "".join(f'<li><a href="/{page.path}">{page.name}</a></li>\n' for page in targets)
        return f"<ul>\n{items}</ul>"

    def _targets(self, page: Page) -> list[Page]:
        if not page.path:
            return [other for other in self.pages[1:] if other.label == "department"]
        if page.topic == "directory":
            # Real directories are out of date: they miss about half of their pages.
            listed = [other for other in self.pages if DIRECTORIES.get(other.label) == page.name]
            return self.rng.sample(listed, len(listed) // 2 + 1)
        near = [other for other in self.pages if other.topic == page.topic and other != page]
        return self.rng.sample(near, min(len(near), self.rng.randint(1, 3)))

    def source(self, page: Page) -> str:
        """The page as a crawler of the 1990s saved it: HTTP headers, then HTML."""
        chance = self.rng.random
        purity = self.rng.uniform(0.35, 0.85)
        title = page.name if chance() < 0.6 else self.rng.choice(["Home Page", "Welcome"])
        head = [f"<title>{title}</title>"]
        if chance() < 0.3:
            summary = self._fill(phrases.SENTENCES[page.label], page)
            head.append(f'<meta name="description" content="{summary}">')
            head.append(f'<meta name="keywords" content="{self._topic(page.topic)}, computing">')
        if chance() < 0.3:
            head.append("<script>var visits = window.counter; // count visitors</script>")
        body = [f"<h1>{title}</h1>"]
        body += [self._paragraph(page, purity) for _ in range(self.rng.randint(1, 4))]
        if chance() < {"faculty": 0.7, "student": 0.35, "project": 0.45}.get(page.label, 0):
            body.append(self._publications(page))
        if chance() < {"course": 0.5, "project": 0.4}.get(page.label, 0):
            body.append(self._history(page))
        if page.topic == "news":
            body.append(self._news(page))
        body.append(self._links(self._targets(page)))
        body.append(f'<address><a href="/">{self.university.title()} University</a></address>')
        lines = ["<html><head>", *head, "</head><body>", *body, "</body></html>\n"]
        headers = f"Server: {self.university}-httpd\nContent-Type: text/html; charset=utf-8\n\n"
        return headers + "\n".join(lines)


def sample_files() -> dict[str, str]:
    """Each page's source, by its name in the archive."""
    rng = random.Random(SEED)
    files = {}
    for university, style in zip(phrases.UNIVERSITIES, PATH_STYLES, strict=True):
        site = Site(university, style, rng)
        for page in site.pages:
            name = f"http_^^{site.host}^{page.path.replace('/', '^')}"
            files[f"sample/{page.label}/{page.topic}/{name}"] = site.source(page)
    return dict(sorted(files.items()))


if __name__ == "__main__":
    with zipfile.ZipFile(Path(__file__).with_name("sample.zip"), "w") as archive:
        for name, source in sample_files().items():
            # ZipInfo's fixed default date keeps the archive the same from run to run.
            archive.writestr(zipfile.ZipInfo(name), source, zipfile.ZIP_DEFLATED)
