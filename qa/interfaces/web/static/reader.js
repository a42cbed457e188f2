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

/** What stands between passages: worth showing if it has words, as a table's header does, and not if it is a bullet. */
function unindexed({ letters }) {
  const text = letters.join("").trim();
  return /\p{L}/u.test(text) && el("pre.unindexed", text);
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
  const earlier = ({ start }) => start > 0 && loader("Show earlier text", start - STRETCH, start, [earlier, show]);
  const later = ({ end, more }) => more && loader("Show later text", end, end + STRETCH, [show, later]);

  /** A button that gives way to what each of `makers` makes of a stretch. */
  function loader(words, start, end, makers) {
    const load = async () => {
      const part = await read(citation.key, start, end);
      const nodes = makers.map((make) => make(part));
      slot.replaceWith(el("div", nodes));
      body.focus({ preventScroll: true });
    };
    const control = button(() => load().catch(report), words);
    const slot = el("div.more", control);
    return slot;
  }

  fill(byId("reader-title"), citation.title || citation.doc);
  fill(byId("reader-path"), citation.path);
  byId("reader").showModal();
  update(body, async (signal) => {
    const part = await read(citation.key, at - STRETCH, at + STRETCH, signal);
    fill(body, earlier(part), show(part), later(part));
    body.querySelector(citation.text ? "mark" : ".sentence")?.scrollIntoView({ block: "center" });
  });
}
