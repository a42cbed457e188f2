import random

from eval.training.templates import pairs
from qa.files.documents import Origin
from qa.files.plain import document


def test_each_fact_gets_a_question_that_it_answers_and_one_that_it_does_not():
    texts = ["Mary Jones opened the museum in 1991.", "John Smith closed the factory in 2003."]
    made = pairs([document(Origin("d", "d"), text) for text in texts], random.Random(0))
    found = {(asked, missed, fact.text[slice(*fact.answer)]) for fact, asked, missed in made}
    assert ("When did Mary Jones open the museum?", "When did Mary Jones close the museum?", "1991") in found
