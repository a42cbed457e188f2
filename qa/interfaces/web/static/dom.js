// Every element is built here, from nodes and strings, so no text is ever parsed as markup.

export const byId = (id) => document.getElementById(id);

/** An element, from "tag.class.class", any properties (attributes, if their names have a dash) and children. */
export function el(selector, ...children) {
  const properties = children[0]?.constructor === Object ? children.shift() : {};
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-")) node.setAttribute(name, value);
    else node[name] = value;
  }
  return fill(node, ...children);
}

/** Replace a node's children. Lists are flattened, and what is false or empty is left out. */
export function fill(node, ...children) {
  node.replaceChildren(...children.flat(2).filter(Boolean));
  return node;
}

export const button = (onclick, ...label) => el("button.quiet", { type: "button", onclick }, ...label);

/** Copy text, and say so on the button that asked. Browsers lend the clipboard only to localhost and HTTPS. */
export async function copy(text, control) {
  if (!navigator.clipboard) return prompt("Copy this:", text);
  await navigator.clipboard.writeText(text);
  control.classList.add("done");
  setTimeout(() => control.classList.remove("done"), 1500);
}

export const percent = (share) => (share < 0.01 ? "<1%" : `${Math.round(share * 100)}%`);
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
