// The panel that opens a document at a citation. A long document arrives a stretch at a time.

import { read, report, update } from "./api.js";
import { button, byId, el, fill } from "./dom.js";
import { characters, endsOf, mark, marked, tiesOf } from "./text.js";

const STRETCH = 20000;

const sentenceOf = (citation) => ({
  start: citation.sentence_start,
  end: citation.sentence_start + characters(citation.sentence).length,
});

/** The marks of a citation: its sentence, its links and, unless it is only a sentence, its answer. */
export const marksOf = (citation, ties) => [
  mark(sentenceOf(citation), "sentence"),
  ...endsOf(ties),
  ...(citation.text ? [mark(citation, "answer")] : []),
];

/** What stands between passages: worth showing if it is code or a running header, and not if it is a bullet. */
function unindexed({ letters }) {
  const text = letters.join("").trim();
  return /\p{L}/u.test(text) && el("pre.unindexed", {}, text);
}

export function openDocument(citation) {
  const body = fill(byId("reader-text"));
  const marks = marksOf(citation, tiesOf(citation.links));
  const at = citation.text ? citation.start : citation.sentence_start;

  const show = ({ passages, slice }) =>
    passages.flatMap(({ start, end, kind, page, line, sentences }) => {
      const [first, last] = [sentences[0][0], sentences.at(-1)[1]];
      const place = page ? `p. ${page}` : (line ?? "");
      const indexed = el(`p.passage.${kind}`, { "data-place": place }, marked(slice(first, last), marks));
      return [unindexed(slice(start, first)), indexed, unindexed(slice(last, end))];
    });
  const earlier = ({ start }) => start > 0 && more("Show earlier text", start - STRETCH, start, (part) => [earlier(part), show(part)]);
  const later = ({ end, more: goesOn }) => goesOn && more("Show later text", end, end + STRETCH, (part) => [show(part), later(part)]);
  const more = (words, start, end, nodes) => {
    const slot = el("div.more");
    const load = () => read(citation.key, start, end).then((part) => fill(slot, nodes(part)).classList.remove("more"));
    return fill(slot, button(() => load().then(() => body.focus({ preventScroll: true }), report), words));
  };

  fill(byId("reader-title"), citation.title || citation.doc);
  fill(byId("reader-path"), citation.path);
  byId("reader").showModal();
  update(body, async (signal) => {
    const part = await read(citation.key, at - STRETCH, at + STRETCH, signal);
    fill(body, earlier(part), show(part), later(part));
    body.querySelector(citation.text ? "mark" : ".sentence")?.scrollIntoView({ block: "center" });
  });
}
