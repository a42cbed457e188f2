// The question view. The address holds its whole state, so a link, a reload and the back button all work.

import { showResult } from "./answers.js";
import { api, update } from "./api.js";
import { button, byId, copy, el, fill } from "./dom.js";
import { whySection } from "./why.js";

const MOST_RECENT = 6;
const form = byId("ask-form");
const fields = form.elements;
const results = byId("results");

export function setUpAsk({ folders, presets, resolvers }, go) {
  fields.in.append(...folders.map((name) => new Option(name, name)));
  fields.preset.append(...presets.map((name, i) => new Option(name, i ? name : "")));
  fields.resolver.append(...resolvers.map((name) => new Option(name)));
  form.onsubmit = (event) => {
    event.preventDefault();
    go(`?${new URLSearchParams([...new FormData(form)].filter(([, value]) => value))}`);
  };
  form.onchange = ({ target }) => target !== fields.q && fields.q.value && form.requestSubmit();
  byId("share").onclick = ({ target }) => copy(location.href, target);
}

export function showAsk(address, { strategies }) {
  const question = (fields.q.value = address.get("q") ?? "");
  const request = { question };
  for (const select of form.querySelectorAll("select")) {
    const value = address.get(select.name) ?? "";
    // A link may hold a glob that the list lacks, and the form must show what is really asked.
    if (![...select.options].some((option) => option.value === value)) select.append(new Option(value));
    select.value = value;
    if (value) request[select.name] = value;
  }
  if (question) document.title = `${question} · ${document.title}`;
  else fields.q.focus();
  byId("ask").classList.toggle("asked", Boolean(question));
  update(results, async (signal) => {
    if (!question) return fill(results, recentQuestions());
    const result = await api("ask", request, signal);
    const [first, others] = await showResult(result, signal);
    signal.throwIfAborted();
    fill(results, first, others, result.sentences.length > 0 && whySection(request, result.answered, strategies));
    fill(byId("status"), result.answered ? result.answers[0].text : "No answer found");
    localStorage.setItem("qa-recent", JSON.stringify([...new Set([question, ...recent()])].slice(0, MOST_RECENT)));
  });
}

const recent = () => JSON.parse(localStorage.getItem("qa-recent")) ?? [];

function recentQuestions() {
  const forget = () => {
    localStorage.removeItem("qa-recent");
    fill(results);
  };
  const link = (q) => el("li", el("a", { href: `?${new URLSearchParams({ q })}`, "data-view": "" }, q));
  return (
    recent().length > 0 &&
    el(
      "section.recent",
      el("header", el("h2", "Recent questions"), button(forget, "Forget")),
      el("ul", recent().map(link)),
    )
  );
}
