import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from qa.semantics.strategies import STRATEGIES

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
VELA = "/?q=When+did+Ana+Ruiz+found+Vela%3F"

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, http):
    """A page that must raise no error, break no policy, and ask nothing of any other machine."""
    faults = []
    with browser.new_context(base_url=str(http.base_url)) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith("http://127.0.0.1:") or faults.append(request.url))
        yield page
    assert faults == []


def ask(page, question):
    page.get_by_label("Question").fill(question)
    page.keyboard.press("Enter")
    expect(page).to_have_title(f"{question} · anaphora-qa")
    expect(page.locator("#results")).to_have_attribute("aria-busy", "false")


def test_from_question_to_document_by_keyboard(page):
    page.goto("/")
    expect(page.get_by_label("Question")).to_be_focused()
    page.keyboard.type("When did Ana Ruiz found Vela?\n")
    best = page.locator(".best")
    # The emoji before these phrases are one character to the server, and two to JavaScript.
    expect(best.locator("mark")).to_have_text("1998")
    expect(best.locator(".anaphor").first).to_have_text("She")
    expect(best.locator(".antecedent").first).to_have_text("Ana Ruiz")
    expect(best.locator(".wires path")).to_have_count(1)
    expect(best.locator(".source")).to_contain_text("vela.txtline 3")
    for _ in range(6):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#reader mark")).to_have_text("1998")
    page.keyboard.press("Escape")
    expect(best.locator(".source")).to_be_focused()
    page.keyboard.press("/")
    expect(page.get_by_label("Question")).to_be_focused()


def test_the_address_holds_the_question_and_the_folder(page):
    page.goto(VELA)
    expect(page.locator(".best h2")).to_have_text("1998")
    page.locator("[name=in]").select_option("science")
    expect(page.locator(".none h2")).to_have_text("No answer found")
    assert page.url.endswith(f"{VELA}&in=science")
    page.go_back()
    expect(page.locator(".best h2")).to_have_text("1998")
    expect(page.locator("[name=in]")).to_have_value("")


def test_no_answer_shows_the_closest_passage(page):
    page.route("**/api/ask", lambda route: route.continue_(post_data=route.request.post_data_json | {"threshold": 1}))
    page.goto("/?q=How+much+did+the+comet+weigh%3F")
    expect(page.locator(".none blockquote")).to_have_text("Miriam Okafor discovered the comet in 1974.")
    page.locator(".none .source").click()
    expect(page.locator("#reader .sentence")).to_be_in_viewport()
    for words in "Show earlier text", "Show later text":
        before = page.locator(".passage").count()
        page.get_by_role("button", name=words).click()
        expect(page.locator(".passage")).not_to_have_count(before)
    lines = page.locator(".passage").evaluate_all("passages => passages.map(p => Number(p.dataset.place))")
    assert lines == list(range(lines[0], lines[-1] + 1, 2))


def test_markdown_reads_as_prose(page):
    page.goto("/?q=Who+designed+the+Petrel+gauge%3F")
    expect(page.locator(".best blockquote")).to_have_text("Tomas Lindqvist designed the Petrel gauge.")
    page.locator(".best .source").click()
    shown = [
        "Gauges",
        "Tomas Lindqvist designed the Petrel gauge.",
        "Use",
        "measure(tide)",
        "Call it daily.",
        "| Porto | 4 m |",
    ]
    expect(page.locator(".passage")).to_have_text(shown)
    expect(page.locator(".unindexed").last).to_contain_text("| Port | Range |")


def test_markup_stays_text(page):
    page.goto("/")
    ask(page, "Who painted the <i>Zephyr</i> mural?")
    expect(page.locator("#results blockquote").first).to_contain_text("<img src=x onerror=document.title='run'>")
    page.locator(".why summary").click()
    expect(page.locator(".graphs")).to_be_visible()
    page.locator(".source").first.click()
    expect(page.locator("#reader-path")).to_contain_text("<b>bold.txt")
    expect(page.locator("#reader-text")).to_contain_text("<i>Zephyr</i>")
    expect(page.locator("main :is(img, i), dialog :is(img, i, b)")).to_have_count(0)


def test_why_marks_what_matched_and_what_was_merged_even_on_a_phone(page):
    page.set_viewport_size({"width": 340, "height": 700})
    page.goto(VELA)
    page.get_by_text("Why this answer").click()
    expect(page.locator(".graphs .merged.matched", has_text="ruiz")).to_be_visible()
    expect(page.locator(".graphs .match").first).to_be_attached()
    expect(page.locator(".strategies button")).to_have_text(list(STRATEGIES))
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    page.get_by_role("button", name="baseline").click()
    expect(page.locator(".graphs .merged")).to_have_count(0)


def test_pasted_text_is_resolved(page):
    page.goto("/?view=resolve")
    page.get_by_label("Text", exact=True).fill("🌊🌊 Ana Ruiz sold her boat.")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#resolved .anaphor")).to_have_text("her")
    expect(page.locator(".rewritten")).to_have_text("🌊🌊 Ana Ruiz sold Ana Ruiz's boat.")
    page.locator("#resolve select").select_option("none")
    expect(page.locator("#resolved h3").first).to_have_text("0 links")


def test_a_refusal_is_shown(page):
    page.goto("/?q=Who&preset=fastest")
    expect(page.get_by_role("alert")).to_contain_text("'thorough'")


def test_the_theme_follows_the_system_until_it_is_switched(page):
    def is_dark():
        return page.evaluate("getComputedStyle(document.documentElement).backgroundColor.match(/\\d+/)[0] < 128")

    page.goto("/")
    assert not is_dark()
    page.emulate_media(color_scheme="dark")
    assert is_dark()
    page.locator("#theme").click()
    page.reload()
    assert not is_dark()


def test_the_token_is_asked_for(page, serve, service):
    page.goto(str(serve(service, token="sesame").base_url.join(VELA)))
    page.get_by_label("Token").fill("sesame")
    page.keyboard.press("Enter")
    expect(page.locator(".best h2")).to_have_text("1998")


def test_the_openapi_page_works_under_the_policy(page):
    page.goto("/docs")
    page.get_by_text("/api/health").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"ok"')
