"""Whole questions, with the real models."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from eval.questions import read_questions
from qa import AnaphoraError, Index

SAMPLE = Path(__file__).parents[3] / "data"
# Watson, Preiss and Briscoe (2003), section 1.
TUNGSTEN = (
    "The 15 countries attending the three-day annual market review, which ended yesterday, account for about 90 per "
    "cent of world trade in tungsten products. They include China, the biggest producer, which represents over 60 per "
    "cent of world trade."
)


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    index = Index(tmp_path_factory.mktemp("sample"))
    index.add(SAMPLE / "documents")
    return index


@pytest.fixture
def indexed(tmp_path):
    def make(*texts, **named):
        (tmp_path / "docs").mkdir()
        for name, text in {**{f"{n}.txt": text for n, text in enumerate(texts)}, **named}.items():
            (tmp_path / "docs" / name).write_bytes(text.encode())
        index = Index(tmp_path / "index")
        index.add(tmp_path / "docs")
        return index

    return make


@pytest.mark.parametrize("question", read_questions(SAMPLE / "questions.jsonl"), ids=lambda question: question.id)
def test_sample_questions_are_answered_with_exact_offsets(sample, question):
    result = sample.ask(question.text)
    assert result.answered
    assert question.is_right(result.answers[0].text)
    for answer in result.answers:
        text = "".join(passage.text for passage in sample.document(answer.key))
        assert text.startswith(answer.sentence, answer.sentence_start)
        for phrase in (answer, *(end for link in answer.links for end in (link.anaphor, link.antecedent))):
            assert text[phrase.start : phrase.end] == phrase.text
    confidences = [answer.confidence for answer in result.answers]
    assert confidences == sorted(confidences, reverse=True)


@pytest.mark.parametrize("preset", ["default", "paper", "thorough"])
def test_the_papers_tungsten_question(indexed, preset):
    index = indexed(TUNGSTEN, "Tungsten producing and consuming countries have been meeting this week in Geneva.")
    result = index.ask("What country is the biggest producer of tungsten?", preset=preset, explain=True)
    assert result.answered
    assert result.answers[0].text == "China"
    links = result.explanation.candidates[0].sentence.links
    assert ("They", "The 15 countries") in [(link.anaphor.text, link.antecedent.text) for link in links]


def test_a_pronoun_answers_as_its_antecedent_on_the_evidence_of_its_own_sentence(indexed):
    answers = indexed("Ana Ruiz grew up in Lima.\r\nShe founded Vela in 1998.").ask("Who founded Vela?").answers
    assert (answers[0].text, answers[0].start, answers[0].line) == ("Ana Ruiz", 0, 1)
    assert answers[0].sentence == "She founded Vela in 1998."
    assert [(link.anaphor.text, link.antecedent.text) for link in answers[0].links] == [("She", "Ana Ruiz")]
    assert "She" not in [answer.text for answer in answers]


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("Who won the Faraday Medal?", "Ingrid Solberg"),
        ("When did Ingrid Solberg die?", "2003"),
        ("When did Nils Solberg die?", "1944"),
    ],
)
def test_a_life_story_that_names_its_subject_once(indexed, question, wanted):
    paragraphs = [
        "Ingrid Solberg was an engineer. She was born in 1921. Her father, Nils Solberg, kept a lighthouse.",
        "He taught her to repair radios. He died in 1944.",
        "She studied physics in Oslo. After the war she moved to Boston. The winters there were hard.",
        "In 1956 she invented the tide clock. It was patented two years later. She left Boston in 1961.",
        "She won the Faraday Medal in 1975. She never learned to drive. She died in Bergen in 2003.",
    ]
    result = indexed("\n\n".join(paragraphs)).ask(question)
    assert (result.answered, result.answers[0].text) == (True, wanted)


def test_lines_of_notes_and_wrapped_names_are_read_apart_and_whole(indexed):
    index = indexed(
        "Action items\nDana - write the escalation guide\nTom - migrate the billing database",
        "Brightwater Foods acquired Nutmeg Labs in 2019. The company paid $14 million.\n"
        "Nutmeg Labs was not acquired by Grainco, despite the rumours. In 2022 Pellam\n"
        "Logistics sued Brightwater Foods over late payments. Fernhill Dairy was sued by\n"
        "Brightwater Foods a year later.",
    )
    assert index.ask("Who is migrating the billing database?").answers[0].text == "Tom"
    assert index.ask("Who sued Brightwater Foods?").answers[0].text == "Pellam\nLogistics"


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_a_question_in_a_document_is_not_its_own_answer(indexed, preset):
    index = indexed(**{"faq.md": "## Can I get a refund?\n\nYou can get a refund within 30 days."})
    assert "within 30 days" in index.ask("Can I get a refund?", preset=preset).answers[0].text


def test_a_resolved_sentence_beats_one_that_only_has_the_words(indexed):
    index = indexed("Ana Ruiz is an engineer. She was born in Cádiz.", "A book on Ana Ruiz is by a man born in Oslo.")
    assert index.ask("Where was Ana Ruiz born?").answers[0].text == "Cádiz"


def test_a_pronoun_without_an_antecedent_is_no_answer(indexed):
    result = indexed("She founded Vela in 1998.").ask("Who founded Vela?")
    assert not result.answered
    assert "She" not in [answer.text for answer in result.answers]


@pytest.mark.parametrize(
    ("text", "question"),
    [
        (
            "Marta Klein joined the orchestra in 1991. She left Vienna in 2003.",
            "When did Marta Klein return to Vienna?",
        ),
        ("Dana Cole reports to Priya Nair.", "Who reports to Dana Cole?"),
        (
            "Lucía offered Marcus Webb the job on Monday. He has not accepted it.",
            "When did Marcus Webb accept the job?",
        ),
        ("Orbis was not acquired by Tessel.", "Who acquired Orbis?"),
        ("Globex bought Acme in 2015.", "Who bought Globex?"),
        ("The Dunmore bridge is 410 metres long.", "How wide is the Dunmore bridge?"),
        (TUNGSTEN, "What is the capital of France?"),
        (TUNGSTEN, "What is it?"),
        (TUNGSTEN, 'zxqv AND "*:[?'),
        (TUNGSTEN, "?!"),
    ],
)
def test_near_misses_and_empty_questions_get_no_answer(indexed, text, question):
    assert not indexed(text).ask(question).answered


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("Why did Paul Denholm close the dome?", "light from the new"),
        ("Was Vela acquired by Kestrel Marine?", "not acquired by Kestrel Marine"),
    ],
)
def test_why_and_yes_no_questions_get_the_clause(sample, question, wanted):
    result = sample.ask(question)
    assert result.answered
    assert wanted in result.answers[0].text


@pytest.mark.parametrize(("form", "wanted"), [("full", "Freya Roth"), ("first", "Freya"), ("last", "Roth")])
def test_a_name_is_given_in_the_form_that_is_asked(indexed, form, wanted):
    filler = "The winter was long and the roads were closed for weeks. " * 12
    index = indexed(f"Professor Freya Roth lives in Graz.\n\n{filler}\n\nOne night Freya repairs the lighthouse.")
    assert index.ask(f"What is the {form} name of the person who repairs the lighthouse?").answers[0].text == wanted


def test_one_answer_cites_every_copy(indexed):
    answer = indexed(*["The Petrel gauge was designed by Tomas Lindqvist."] * 11).ask("Who designed Petrel?").answers[0]
    assert len({citation.path for citation in (answer, *answer.citations)}) == 11


def test_reports_that_disagree_each_give_their_answer_and_a_year_picks_one(indexed):
    staff = {2019: "120", 2020: "135", 2021: "160", 2022: "210"}
    index = indexed(**{f"{y}.md": f"# Annual report {y}\n\nHalden Foods employs {n} people." for y, n in staff.items()})
    result = index.ask("How many people does Halden Foods employ?")
    assert result.answered
    assert {(one.title[-4:], one.text[:3]) for one in result.answers} >= {(str(y), n) for y, n in staff.items()}
    for year, number in staff.items():
        assert index.ask(f"How many people did Halden Foods employ in {year}?").answers[0].text.startswith(number)


def test_a_heading_is_not_taken_for_the_answer_below_it(indexed):
    index = indexed(**{"a.md": "# Gauges\n\nTomas Lindqvist designed the Petrel gauge."})
    assert index.ask("Who designed the Petrel gauge?").answers[0].text == "Tomas Lindqvist"


def test_an_answer_does_not_depend_on_what_is_asked_beside_it(sample):
    questions = [question.text for question in read_questions(SAMPLE / "questions.jsonl")]
    alone = [replace(sample.ask(question), seconds=0) for question in questions]
    with ThreadPoolExecutor(4) as threads:
        together = [replace(result, seconds=0) for result in threads.map(sample.ask, reversed(questions))]
    assert together[::-1] == alone


@pytest.mark.parametrize("question", ["", " \n", "x" * 1001])
def test_an_empty_or_overlong_question_is_refused(sample, question):
    with pytest.raises(AnaphoraError, match="question"):
        sample.ask(question)


def test_a_long_question_in_another_script_fits_the_models(sample):
    assert not sample.ask("Vela " + "語😀" * 490 + "\udcff").answered
