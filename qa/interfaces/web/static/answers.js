// Answers, each in its sentence and with its source.

import { read } from "./api.js";
import { button, count, el, percent } from "./dom.js";
import { marksOf, openDocument } from "./reader.js";
import { connect, label, marked, tiesOf } from "./text.js";

/** Text of at most this length between two phrases is shown whole. */
const LONGEST_GAP = 240;
/** The other answers are unfolded if the second has this share of the first's confidence: documents may disagree. */
const RIVAL = 0.5;

/** The best answer or the closest passage, and then the other candidates. */
export async function showResult(result, signal) {
  const { answered, answers, sentences } = result;
  const cards = await Promise.all(answers.map((answer) => card(answer, signal)));
  if (answered) {
    cards[0].classList.add("best");
    const rivalled = answers[1]?.confidence >= RIVAL * answers[0].confidence;
    return [cards[0], folded(count(cards.length - 1, "other answer"), cards.slice(1), rivalled)];
  }
  const closest = sentences.length > 0 && asCitation(sentences[0]);
  const none = el(
    "article.card.none",
    el("h2", "No answer found"),
    el("p.hint", closest ? "This is the closest passage." : "No passage has the words of this question."),
    closest && [await quotation(closest, signal), el("footer", source(closest))].flat(),
  );
  return [none, folded(count(cards.length, "unlikely answer"), cards)];
}

const asCitation = (sentence) => ({ ...sentence, text: "", sentence: sentence.text, sentence_start: sentence.start });

const folded = (summary, cards, open = false) =>
  cards.length > 0 && el("details.others", { open }, el("summary", summary), cards);

async function card(answer, signal) {
  return el(
    "article.card",
    el(
      "header",
      el("h2", answer.text),
      el(
        "span.confidence",
        el("meter", { value: answer.confidence, ariaHidden: true }),
        `${percent(answer.confidence)} sure`,
      ),
    ),
    await quotation(answer, signal),
    el("footer", source(answer), answer.citations.length > 0 && ["also in", ...answer.citations.map(source)]),
  );
}

/** A citation's sentence, with the text that leads to its antecedents and to an answer outside it. */
async function quotation(citation, signal) {
  const ties = tiesOf(citation.links);
  const marks = marksOf(citation, ties);
  const pieces = await Promise.all(stretches(marks).map((stretch) => wholeSentences(citation.key, stretch, signal)));
  const quote = el(
    "blockquote.prose",
    pieces.map((piece, i) => [i > 0 && " […] ", ...marked(piece, marks)]),
  );
  return [connect(quote, ties), ties.length > 0 && el("ul.ties", ties.map(label))];
}

/** The stretches that cover some marks, joined where they are near. */
function stretches(marks) {
  const found = [];
  for (const { start, end } of marks.toSorted((a, b) => a.start - b.start)) {
    const last = found.at(-1);
    if (last && start - last.end <= LONGEST_GAP) last.end = Math.max(last.end, end);
    else found.push({ start, end });
  }
  return found;
}

/** A stretch of a document, widened to the ends of its sentences where those are near. */
async function wholeSentences(key, { start, end }, signal) {
  const part = await read(key, start, end, signal);
  const bounds = part.passages.flatMap((passage) => passage.sentences);
  const near = (edge, offset) => (Math.abs(edge - offset) <= LONGEST_GAP / 2 ? edge : offset);
  const first = near(bounds.findLast(([from]) => from <= start)?.[0], start);
  const last = near(bounds.find(([, to]) => to >= end)?.[1], end);
  return part.slice(first, last);
}

function source(citation) {
  const { path, doc, title, heading, page, line, row } = citation;
  const [name, folder] = path.split(/[\\/]/).reverse();
  const record = doc !== path ? doc : row && `row ${row}`;
  const place = [
    page && `page ${page}`,
    line && `line ${line}`,
    record,
    !name.startsWith(`${title}.`) && title,
    heading,
  ];
  const open = button(
    () => openDocument(citation),
    folder && `${folder}/`,
    el("b", name),
    el("span", [...new Set(place.filter(Boolean))].join(" · ")),
  );
  return Object.assign(open, { className: "source", title: `Open ${path} here` });
}
