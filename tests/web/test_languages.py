"""Who gets which language, and that no word of the studio escapes translation."""

import io
import json
import re
import threading
import zipfile
from dataclasses import replace
from html.parser import HTMLParser
from urllib.parse import parse_qs, urljoin, urlsplit

import pytest

import translate
from scribblescope.core import languages
from scribblescope.core.errors import InputError
from scribblescope.core.wording import text
from scribblescope.figures.reasons import Reason
from scribblescope.study.rating import sampling
from scribblescope.study.records import labels
from scribblescope.study.records.drawings import get_drawing
from scribblescope.study.records.scores import save_model_score
from scribblescope.web import worker
from tests.study import making as make
from tests.study.school_year import MAY, NOVEMBER, sit, two_tests

FRENCH = {"Accept-Language": "fr-CA,fr;q=0.9,en;q=0.8"}
PARTS = ["tables", "reports"]
TOO_DARK = replace(make.model_answer(status="review"), reasons=(Reason.DARK,))
# The product, the names of children, raters and tests, files, units, models' versions and
# what is to be typed as it stands.
UNTRANSLATED = re.compile(
    r"scribblescope|English|Pupil\d+|Surname|\b(AB|CD|px|mm|test)\b|\w+ 2024"
    r"|\{\w+\}|“all”|\S+\.(study|pdf)|\w+-[\w.-]*\d\S*"
)


def test_the_browser_chooses_and_the_menu_overrides_it(client):
    assert '<html lang="en">' in client.get("/").text
    french = client.get("/", headers=FRENCH).text
    assert ('<html lang="fr">' in french, "Accueil" in french) == (True, True)
    assert "faite par un modèle de langage" in french
    client.cookies["scribblescope-language"] = "pt"
    assert '<html lang="pt">' in client.get("/", headers=FRENCH).text
    client.cookies["scribblescope-language"] = "../xx"
    assert '<html lang="fr">' in client.get("/", headers=FRENCH).text


@pytest.mark.parametrize(
    ("url", "body", "said"),
    [
        ("/api/children", b'{"code": " "}', "Código del niño: este dato es necesario"),
        ("/api/pictures?name=a.pdf", b"%PDF-1.4\n", "a.pdf: el PDF está incompleto"),
        ("/api/children/1/ink?name=a.csv", b"x,y\n1,2\n3,4\nz,6\n7,8", "línea 4: x vale 'z'"),
        ("/api/restore?name=a.txt", b"notes", "a.txt no es un estudio"),
        ("/api/children", bytes(1_000_001), "supera el límite de 1 MB"),
    ],
    ids=["form", "picture", "ink", "backup", "guard"],
)
def test_a_refusal_is_in_the_language_of_its_request(client, study, url, body, said):
    make.add_child(study)
    headers = {"Accept-Language": "es", "Content-Type": "application/json"}
    assert said in client.post(url, content=body, headers=headers).json()["error"]


def test_a_letter_can_be_printed_in_another_language_than_the_screens(client):
    around, letter = client.get("/letter?language=es", headers=FRENCH).text.split('<div lang="es">')
    assert "Imprimer ou enregistrer" in around
    assert "Querida familia" in letter
    assert "Comment vous appelez-vous" in letter.partition("</article>")[2]


def test_a_handout_rewords_a_test_that_is_named_for_its_month(client, study):
    two_tests(study)
    study.update("rounds", 2, name="Autumn")
    may, autumn = (client.get(f"/reports/head?round={n}&language=pt").text for n in (1, 2))
    assert "Teste: maio de 2024" in may
    assert "Teste: Autumn" in autumn


def test_exported_reports_follow_the_screen_and_exported_data_does_not(client, study):
    child = make.add_child(study)
    make.record(study, child, make.SPIRAL)
    save_model_score(study, make.photograph(study, child), TOO_DARK)
    english, french = (
        zipfile.ZipFile(io.BytesIO(answer.content))
        for headers in ({}, FRENCH)
        for answer in [client.post("/api/export", json={"parts": PARTS}, headers=headers)]
    )
    assert english.namelist() == french.namelist()
    for name in english.namelist():
        if name.endswith(".csv") and "about" not in name:
            assert english.read(name) == french.read(name), name
    assert b"too dark" in french.read("tables/scores.csv")
    assert "Ligne en spirale" in french.read("reports/child-C1-1.html").decode()


def test_work_in_the_background_reports_in_the_language_last_used(client, studio, monkeypatch):
    asked = threading.Event()

    def refuse(study):
        asked.set()
        raise InputError(text("tuning.wait"))

    monkeypatch.setattr(worker, "reclassify_next", refuse)
    client.get("/", headers=FRENCH)
    studio.worker.start()
    assert asked.wait(60)
    studio.worker.stop()
    assert studio.worker.stroke_error.startswith("Le modèle lit encore")


def test_the_menu_changes_the_page_and_its_scripts(server, open_page):
    page = open_page(f"{server.url}/children", locale="es-MX")
    assert page.locator("h1").first.inner_text() == "Niños"
    with page.expect_navigation():
        page.select_option("#language", "fr")
    said = page.evaluate("""async () => {
        const { text, number } = await import("/static/js/page.js");
        return [0, 2, 101].map((count) => text("points", { count })).concat(number(1.5));
    }""")
    assert said == ["0 point", "2 points", "101 points", "1,5"]
    with page.expect_navigation():
        page.select_option("#language", "")
    assert page.locator("h1").first.inner_text() == "Niños"


@pytest.fixture
def no_latin(monkeypatch, tmp_path):
    """Offer a make-believe Greek, in which every translated letter is a lambda."""
    monkeypatch.setattr(languages, "LOCALE_FOLDER", tmp_path)
    catalogue = translate.read_catalogue("el")
    for message in list(translate.collect_english())[1:]:
        forms = message.id if message.pluralizable else [message.id]
        hidden = [re.sub(r"(\{.*?\})|[A-Za-z]", lambda m: m[1] or "λ", form) for form in forms]
        words = tuple(hidden) if message.pluralizable else hidden[0]
        catalogue.add(message.id, words, context=message.context)
    translate.save_catalogue("el", catalogue)
    languages.list_languages.cache_clear()
    yield {"Accept-Language": "el"}
    languages.list_languages.cache_clear()


class Reader(HTMLParser):
    """Gathers a page's links, and the words that a person sees or hears."""

    def __init__(self, html):
        super().__init__()
        self.links, self.words, self._hidden = [], [], False
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        self._hidden = tag in ("script", "style", "code")
        self.links += [given["href"]] if tag == "a" else []
        self.words += [given.get(name) or "" for name in ("title", "alt", "aria-label")]
        self.words.append(given.get("placeholder") or "")

    def handle_endtag(self, tag):
        self._hidden = False

    def handle_data(self, data):
        self.words += [] if self._hidden else [data]


def kind_of(url):
    parts = urlsplit(url)
    return re.sub(r"\d+", "N", parts.path), *parse_qs(parts.query)


def test_no_page_shows_a_word_that_cannot_be_translated(client, study, no_latin):
    child = two_tests(study)
    sit(study, [child], MAY, [30])
    sit(study, [child], NOVEMBER, [7])
    ink = make.record(study, child, make.SPIRAL, make.DOT, hand="left")
    client.post(f"/api/pictures?name=1.pdf&child={child}", content=make.class_pdf(1))
    save_model_score(study, photo := get_drawing(study, ink["id"] + 1), TOO_DARK)
    sampling.draw_sample(study, "scribbles", 2)
    for number, rater in enumerate(("AB", "CD")):
        labels.add_blind_rating(study, make.stroke_ids(study, ink)[0], rater, number)
    client.cookies["rater"] = "AB"
    client.get("/results")  # which must not leave its English behind

    waiting = ["/", f"/children/{child}", f"/record/{ink['uid']}", "/rounds/1", "/nowhere"]
    waiting += [f"/drawings/{ink['id']}", f"/api/drawings/{ink['id']}/strokes/1"]
    waiting += [f"/drawings/{photo['id']}/review"]
    seen, latin = set(), {}
    for url in waiting:
        if kind_of(url) not in seen:
            seen.add(kind_of(url))
            answer = client.get(url, headers=no_latin)
            if answer.headers["Content-Type"].startswith("image/"):
                continue
            page = Reader(json.loads(answer.text)["html"] if "/api/" in url else answer.text)
            waiting += [urljoin(answer.url.path, link).partition("#")[0] for link in page.links]
            for words in page.words:
                if found := re.search(r"[A-Za-z]{2,}", UNTRANSLATED.sub("", words)):
                    latin[found.string.strip()] = url
    assert len(seen) > 40
    assert not latin, "\n".join(f"{url}: {words}" for words, url in latin.items())
