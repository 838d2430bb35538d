// Talks to segbench, one command at a time, and shows each answer.

import { add, byId, setText } from "./dom.js";
import { Picture } from "./picture.js";

const LIVE_EVERY_MS = 200;
const LEAST_LISTED = 5;
const socket = new WebSocket(`ws://${location.host}/aim`);
const picture = new Picture(send);
const waiting = [];
let asked = null;
let view = null;
let nextLook;

function send(command) {
  // Of a run of these, only the last matters.
  if (["seek", "place"].includes(command.do) && waiting.at(-1)?.do === command.do) waiting.pop();
  waiting.push(command);
  if (command.do !== "look") {
    document.body.setAttribute("aria-busy", "true");
    say("error", "");
    say("news", command.do === "save" ? "Saving…" : "");
  }
  ask();
}

function ask() {
  if (asked || !waiting.length || socket.readyState !== WebSocket.OPEN) return;
  asked = waiting.shift();
  socket.send(JSON.stringify(asked));
}

function say(id, text) {
  setText(byId(id), text);
  byId(id).hidden = !text;
}

function showList(parent, items, fill) {
  const shown = JSON.stringify(items);
  if (parent.dataset.shown === shown) return;
  parent.dataset.shown = shown;
  parent.replaceChildren();
  items.forEach(fill);
}

function show() {
  setText(byId("title"), (document.title = view.title));
  setText(byId("destination"), view.destination);
  for (const [state, count] of Object.entries(view.counts)) setText(byId(state), String(count));
  showList(byId("warnings"), view.warnings, (text) => add(byId("warnings"), "li", { textContent: text }));
  showList(byId("fields"), view.fields, ([name, text]) => {
    const row = add(byId("fields"), "tr");
    add(row, "th", { textContent: name });
    add(row, "td", text === null ? { textContent: "cannot be read", className: "unread" } : { textContent: text });
  });
  const segments = view.isFound ? view.parts.flatMap((part) => part.segments) : [];
  const least = segments.sort((a, b) => a.confidence - b.confidence).slice(0, LEAST_LISTED);
  showList(byId("least"), least.map(({ name, state, confidence }) => [name, state, confidence]), ([name, state, confidence], index) => {
    if (!index) add(byId("least"), "caption", { textContent: "Lowest confidence" });
    const row = add(byId("least"), "tr");
    add(row, "th", { textContent: name });
    add(row, "td", { textContent: state === "unsure" ? state : `${state}, ${confidence}%` });
  });
  byId("undo").disabled = !view.canUndo;
  byId("reset").disabled = byId("save").disabled = !view.hasChanges;
  byId("restart").hidden = !view.canRestart;
  byId("film").hidden = !view.duration;
  byId("slider").max = view.duration;
  if (document.activeElement !== byId("slider")) byId("slider").value = view.t;
  setText(byId("time"), `${view.t.toFixed(2)} s`);
}

socket.onopen = () => send({ do: "look" });
socket.onmessage = ({ data }) => {
  view = JSON.parse(data);
  asked = null;
  if (view.error) say("news", "");
  for (const id of ["error", "news"]) if (view[id]) say(id, view[id]);
  if (view.image) byId("frame").setAttribute("href", view.image);
  show();
  // While the user is ahead of segbench, its outlines would pull back what is being dragged.
  if (!waiting.length && !picture.isHeld) {
    picture.show(view);
    document.body.setAttribute("aria-busy", "false");
  }
  clearTimeout(nextLook);
  if (view.isLive) nextLook = setTimeout(() => send({ do: "look" }), LIVE_EVERY_MS);
  ask();
};
socket.onclose = () => {
  document.body.classList.add("disconnected");
  say("error", "segbench has ended. Run it again, and open the address that it prints.");
};

for (const name of ["undo", "reset", "save", "restart"]) {
  byId(name).onclick = () => {
    picture.drop();
    send({ do: name });
  };
}
byId("turn").onclick = () => picture.turn();
byId("slider").oninput = ({ target }) => send({ do: "seek", t: Number(target.value) });
byId("zoom").onchange = ({ target }) => picture.zoom(target.checked);
byId("outlined").onchange = ({ target }) => byId("picture").classList.toggle("plain", !target.checked);
addEventListener("keydown", (event) => {
  if ((event.ctrlKey || event.metaKey) && event.key === "z") byId("undo").click();
});
