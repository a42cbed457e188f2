// A document's text with phrases marked in it, and each anaphor wired to its antecedent.

import { el, percent } from "./dom.js";
import { wire } from "./wires.js";

const HUES = 5;
const MOST_WIRES = 16;

/** Offsets count Unicode code points, where a JavaScript string counts UTF-16 units. */
export const characters = (text) => Array.from(text);

/** A piece of text, as spans cut wherever a mark starts or ends. Each mark collects its spans in `nodes`. */
export function marked({ start, letters }, marks) {
  const last = start + letters.length;
  const inside = marks.filter((mark) => mark.start < last && mark.end > start);
  const edges = inside.flatMap((mark) => [Math.max(mark.start, start), Math.min(mark.end, last)]);
  const cuts = [...new Set([start, ...edges, last])].sort((a, b) => a - b);
  return cuts.slice(1).map((end, i) => {
    const over = inside.filter((mark) => mark.start <= cuts[i] && end <= mark.end);
    const node = el(over.some((mark) => mark.classes.includes("answer")) ? "mark" : "span");
    node.append(letters.slice(cuts[i] - start, end - start).join(""));
    for (const mark of over) {
      node.classList.add(...mark.classes);
      mark.nodes.push(node);
    }
    return node;
  });
}

export const mark = ({ start, end }, ...classes) => ({ start, end, classes, nodes: [] });

/** The links that have an antecedent, with a mark for either end. Those of one chain share a colour. */
export function tiesOf(links) {
  const entities = new Map();
  let next = 0;
  return links
    .filter((link) => link.antecedent)
    .map((link) => {
      const [from, to] = [link.anaphor, link.antecedent].map(({ start, end }) => `${start}-${end}`);
      const entity = entities.get(to) ?? next++;
      entities.set(from, entity).set(to, entity);
      const hue = `hue-${entity % HUES}`;
      return {
        link,
        entity,
        hue,
        from: mark(link.anaphor, "anaphor", hue),
        to: mark(link.antecedent, "antecedent", hue),
      };
    });
}

export const endsOf = (ties) => ties.flatMap((tie) => [tie.to, tie.from]);

/** A tie in words. */
export const label = ({ link, hue }) =>
  el(
    `li.tie.${hue}`,
    { title: `${percent(link.confidence)} sure` },
    link.anaphor.text,
    " → ",
    el("b", link.antecedent.text),
  );

/** Wire the ties whose marks are in a container. Of many, only the one under the pointer or the focus is drawn. */
export function connect(container, ties) {
  const shown = ties.filter((tie) => tie.from.nodes.length && tie.to.nodes.length);
  let active = null;
  const draw = wire(container, (boxes) =>
    (active ? [active] : shown.length > MOST_WIRES ? [] : shown).map((tie) => ({
      points: between(boxes(tie.from.nodes[0])[0], tie.to.nodes.flatMap(boxes), tie.entity % 3),
      classes: [tie.hue],
    })),
  );
  const activate = (tie) => {
    active = tie;
    draw();
  };
  for (const tie of shown) {
    const [node] = tie.from.nodes;
    node.title = `${tie.link.antecedent.text} (${percent(tie.link.confidence)} sure)`;
    node.onpointerenter = node.onfocus = () => activate(tie);
    node.onpointerleave = node.onblur = () => activate(null);
  }
  return container;
}

/** A route that keeps to the gaps between lines and to the left margin, so that it crosses no word. */
function between(from, targets, lane) {
  const to = targets.reduce((a, b) => (Math.abs(b.y - from.y) < Math.abs(a.y - from.y) - 1 ? b : a));
  const gap = 7 + 2.5 * lane;
  const side = (box, below) => {
    const x = box.x + Math.min(box.width / 2, 14);
    return below
      ? [
          [x, box.bottom + 1],
          [x, box.bottom + gap + 1],
        ]
      : [
          [x, box.top],
          [x, box.top - gap],
        ];
  };
  const rise = from.y - to.y;
  const [start, out] = side(from, rise < -from.height / 2);
  const [end, back] = side(to, rise > from.height / 2);
  if (Math.abs(out[1] - back[1]) < from.height) return [start, [start[0], back[1]], back, end];
  const margin = -7 - 4 * lane;
  return [start, out, [margin, out[1]], [margin, back[1]], back, end];
}
