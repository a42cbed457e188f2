// "Why this answer": the question's graph beside the sentence's, and what each strategy makes of the question.

import { api, update } from "./api.js";
import { button, el, fill, percent } from "./dom.js";
import { wire } from "./wires.js";

const COLUMNS = ["Strategy", "Answer", "Sure", "Best sentence, as ranked"];

/** A section that asks for its explanation when it is first opened. */
export function whySection(request, answered, summaries) {
  const body = el("div");
  const explain = async (signal) => {
    fill(body, el("p.hint", "Trying every strategy…"));
    const { chosen, results } = await api("strategies", request, signal);
    const detail = el("div");
    const rows = Object.entries(results).map(([strategy, result]) => {
      const onclick = () => {
        pick(strategy);
        detail.scrollIntoView({ block: "nearest" });
      };
      return strategyRow([button(onclick, strategy), el("small", summaries[strategy])], result);
    });
    const pick = (strategy) => {
      Object.keys(results).forEach((name, i) => (rows[i].ariaCurrent = name === strategy));
      fill(detail, explanation(strategy, results[strategy]));
    };
    const head = COLUMNS.map((name) => el("th", name));
    const table = el("table.strategies", el("thead", el("tr", head)), el("tbody", rows));
    fill(body, detail, el("h3", "Strategies side by side"), table);
    pick(chosen);
  };
  const ontoggle = ({ target }) => target.open && !body.hasChildNodes() && update(body, explain);
  return el("details.why", { ontoggle }, el("summary", answered ? "Why this answer" : "Why no answer"), body);
}

function strategyRow(name, { answered, answers, sentences }) {
  return el(
    "tr",
    el("th", { scope: "row" }, name),
    el(answered ? "td.found" : "td.hint", answered ? answers[0].text : "no answer"),
    el("td.hint", answers.length > 0 && percent(answers[0].confidence)),
    el("td.submitted", sentences[0]?.submitted),
  );
}

function explanation(strategy, { answers: [answer], explanation: { sort, graph, candidates, seconds } }) {
  const cited = ({ sentence }) => sentence.key === answer?.key && sentence.start === answer.sentence_start;
  const candidate = candidates.find(cited) ?? candidates[0];
  const figures = (title, values, format) =>
    el(
      "dl.figures",
      el("dt", title),
      el(
        "dd",
        Object.entries(values).map(([name, value]) => el("span", `${name} `, el("b", format(value)))),
      ),
    );
  return el(
    "div.card",
    el(
      "div.graph-heads",
      el("h3", "The question", el("small", `expects: ${sort}`)),
      el("h3", "The sentence", el("small", `strategy: ${strategy}`)),
    ),
    graphs(graph, candidate?.graph ?? []),
    el(
      "p.legend",
      el("span.node.open", "asked for"),
      el("span.node.matched", "matched"),
      el("span.node.merged", "merged from an antecedent"),
    ),
    candidate && figures("Scores", candidate.scores, (score) => score.toFixed(2)),
    figures("Time", seconds, (time) => `${Math.round(time * 1000)} ms`),
  );
}

/** Two columns of predications. Roles run down the outer sides, and matches across the middle. */
function graphs(question, sentence) {
  const matched = new Set(sentence.map((predication) => predication.matches));
  const left = question.map((predication) => node(predication, matched.has(predication.variable)));
  const right = sentence.map((predication) => node(predication, predication.matches));
  const column = (nodes) => el("ol", ...nodes.map(({ element }) => element));
  const frame = el("div.graphs", column(left), column(right));
  wire(frame, (boxes) => {
    const middle = ({ element }, side, shift = 0) => {
      const [box] = boxes(element);
      return [box[side], box.y + box.height / 2 + shift];
    };
    const roles = (nodes, side, outwards) =>
      nodes.flatMap((from, i) =>
        Object.values(from.roles)
          .flatMap((names) => names.split(" & "))
          .flatMap((variable) => {
            const j = nodes.findIndex((to) => to.variable === variable && to !== from);
            if (j < 0) return [];
            const [start, end] = [middle(from, side, j > i ? 6 : -6), middle(nodes[j], side)];
            const x = start[0] + outwards * (4 + 7 * Math.min(Math.sqrt(Math.abs(i - j)), 4));
            return { points: [start, [x, start[1]], [x, end[1]], end], classes: ["role"] };
          }),
      );
    const matches = right.flatMap((to) => {
      const from = left.find((predication) => predication.variable === to.matches);
      if (!from) return [];
      const [start, end] = [middle(from, "right"), middle(to, "left")];
      return { points: [start, [start[0] + 8, start[1]], [end[0] - 12, end[1]], end], classes: ["match"] };
    });
    return [...roles(left, "left", -1), ...roles(right, "right", 1), ...matches];
  });
  return frame;
}

function node(predication, matched) {
  const { predicate, variable, roles, text, merged } = predication;
  const filled = Object.entries(roles).map(([role, value]) => `${role}\u00a0${value}`);
  const element = el(
    "li.node",
    { title: text },
    el("b", predicate, el("sub", variable)),
    el("code", filled.join(", ")),
    el("span.unseen", matched && " matched", merged && " merged"),
  );
  element.classList.toggle("matched", Boolean(matched));
  element.classList.toggle("merged", merged);
  element.classList.toggle("open", predicate.startsWith("?"));
  return { ...predication, element };
}
