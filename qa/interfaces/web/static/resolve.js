// The view that resolves pasted text.

import { api, update } from "./api.js";
import { button, byId, copy, count, el, fill } from "./dom.js";
import { characters, connect, endsOf, label, mark, marked, tiesOf } from "./text.js";

const form = byId("resolve-form");
const fields = form.elements;

export function setUpResolve({ resolvers, default_resolver: usual }) {
  fields.resolver.append(...resolvers.map((name) => new Option(name, name, name === usual, name === usual)));
  fields.resolver.onchange = () => fields.text.value && form.requestSubmit();
  fields.text.onkeydown = ({ key, ctrlKey, metaKey }) =>
    key === "Enter" && (ctrlKey || metaKey) && form.requestSubmit();
  byId("example").onclick = () => {
    fields.text.value = fields.text.placeholder;
    form.requestSubmit();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    const request = { text: fields.text.value, resolver: fields.resolver.value };
    update(byId("resolved"), async (signal) =>
      fill(byId("resolved"), show(request.text, await api("resolve", request, signal))),
    );
  };
}

function show(text, { anaphors, rewritten }) {
  const ties = tiesOf(anaphors.map((anaphor) => ({ ...anaphor, anaphor })));
  const loose = anaphors.filter((anaphor) => !anaphor.antecedent).map((anaphor) => mark(anaphor, "loose"));
  const prose = el("p.prose.pasted", marked({ start: 0, letters: characters(text) }, [...endsOf(ties), ...loose]));
  for (const tie of ties) tie.from.nodes[0].tabIndex = 0;
  return [
    el(
      "article.card",
      el(
        "header",
        el("h3", count(ties.length, "link")),
        loose.length > 0 && el("span.hint", `${loose.length} with no antecedent`),
      ),
      connect(prose, ties),
      el("ul.ties", ties.map(label)),
    ),
    ties.length > 0 &&
      el(
        "article.card",
        el(
          "header",
          el("h3", "Rewritten"),
          button(({ target }) => copy(rewritten, target), "Copy"),
        ),
        el("p.rewritten.pasted", rewritten),
      ),
  ];
}
