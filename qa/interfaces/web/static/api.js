import { byId } from "./dom.js";
import { characters } from "./text.js";

/** The JSON reply to a GET or, given a body, a POST. A refusal is thrown, with the server's own words. */
export async function api(path, body, signal) {
  const token = sessionStorage.getItem("qa-token");
  const response = await fetch(`api/${path}`, {
    method: body ? "POST" : "GET",
    headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
    body: JSON.stringify(body),
    signal,
  }).catch((error) => {
    throw signal?.aborted ? error : new Error("The server does not reply. Is qa serve still running?");
  });
  if (response.ok) return response.json();
  if (response.status === 401) {
    byId("unlock").hidden = false;
    byId("unlock").elements.token.focus();
  }
  const refusal = await response.json().catch(() => ({ detail: response.statusText }));
  throw new Error(refusal.detail);
}

/** The passages that cover a stretch of a document, and `slice` for how any text within them reads. */
export async function read(key, start, end, signal) {
  const part = await api(`document?${new URLSearchParams({ key, start: Math.max(start, 0), end })}`, undefined, signal);
  const letters = characters(part.text);
  // Each letter keeps its place, so offsets hold once markup reads as nothing and a broken word as one.
  // A table's row is shown as written: its edits make a sentence for the models, in words that are not the author's.
  const edits = part.passages.flatMap((passage) => (passage.kind === "row" ? [] : passage.edits));
  for (const [from, to, text] of edits.reverse()) {
    letters.fill("", from - part.start, to - part.start);
    letters[from - part.start] = text + (letters[from - part.start] ?? "");
  }
  return {
    ...part,
    slice: (from, to) => ({ start: from, letters: letters.slice(from - part.start, to - part.start) }),
  };
}

const running = new Map();

/** Fill a region by `work(signal)`. Earlier work there is ended, so that a slow reply never hides a newer one. */
export async function update(region, work) {
  running.get(region)?.abort();
  const controller = new AbortController();
  running.set(region, controller);
  byId("error").hidden = true;
  region.ariaBusy = true;
  try {
    await work(controller.signal);
  } catch (error) {
    if (controller.signal.aborted) return;
    region.replaceChildren();
    report(error);
  }
  if (controller.signal.aborted) return;
  region.ariaBusy = false;
  running.delete(region);
}

export function report(error) {
  byId("reader").close();
  Object.assign(byId("error"), { textContent: error.message, hidden: false }).scrollIntoView({ block: "nearest" });
}
