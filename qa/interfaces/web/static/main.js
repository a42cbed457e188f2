import { api, report } from "./api.js";
import { setUpAsk, showAsk } from "./ask.js";
import { byId, count, fill } from "./dom.js";
import { setUpResolve } from "./resolve.js";

let info;

function go(address) {
  if (new URL(address, location).href !== location.href) history.pushState(null, "", address);
  show();
}

function show() {
  const address = new URLSearchParams(location.search);
  const view = address.get("view") === "resolve" ? "resolve" : "ask";
  for (const link of document.querySelectorAll("nav [data-view]")) {
    link.ariaCurrent = link.dataset.view === view ? "page" : null;
    byId(link.dataset.view).hidden = link.dataset.view !== view;
  }
  byId("reader").close();
  byId("error").hidden = true;
  document.title = "anaphora-qa";
  if (view === "ask") showAsk(address, info);
  else focusField();
}

function focusField() {
  const field = document.querySelector("section:not([hidden]) :is(input, textarea)");
  field.focus();
  field.select();
}

async function start() {
  info = await api("info");
  fill(byId("collection"), `${count(info.documents, "document")}, ${count(info.sentences, "sentence")}`);
  setUpAsk(info, go);
  setUpResolve(info);
  addEventListener("popstate", show);
  addEventListener("click", (event) => {
    const link = event.target.closest("a[data-view]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(link.href);
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input, textarea, select")) return;
    event.preventDefault();
    focusField();
  });
  show();
}

const root = document.documentElement;
root.dataset.theme = localStorage.getItem("qa-theme") ?? "";
byId("theme").onclick = () => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const other = system === "dark" ? "light" : "dark";
  root.dataset.theme = root.dataset.theme === other ? "" : other;
  localStorage.setItem("qa-theme", root.dataset.theme);
};
byId("reader").onclick = ({ target }) => target === byId("reader") && target.close();
byId("unlock").onsubmit = (event) => {
  event.preventDefault();
  sessionStorage.setItem("qa-token", event.target.elements.token.value.trim());
  location.reload();
};
start().catch(report);
