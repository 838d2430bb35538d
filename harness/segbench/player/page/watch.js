// The decoded fields and the spec's clauses.
import { add, byId, setText } from "./dom.js";

const cells = new Map();
const items = new Map();

export function showFields(fields, grids) {
  for (const [name, value] of fields) {
    if (!cells.has(name)) {
      const row = add(byId("fields"), "tr");
      row.dataset.field = name;
      add(row, "th", { textContent: name });
      cells.set(name, add(row, "td", { className: grids.includes(name) ? "grid" : "" }));
    }
    setText(cells.get(name), value);
  }
}

export function listClauses(clauses) {
  for (const [id, text] of clauses) {
    const item = add(byId("clauses"), "li");
    item.dataset.clause = id;
    const verdict = add(item, "span");
    add(item, "b", { textContent: id });
    add(item, "div", { textContent: text });
    items.set(id, { item, verdict, finding: add(item, "div", { className: "finding" }) });
  }
}

export function showClauses({ remark, checked }) {
  const byClause = new Map(checked.map(([id, ...rest]) => [id, rest]));
  for (const [id, { item, verdict, finding }] of items) {
    const [word, checks, said] = byClause.get(id) ?? ["", 0, ""];
    item.className = word;
    setText(verdict, word === "pass" ? `pass ×${checks}` : word);
    setText(finding, said);
  }
  const count = (word) => checked.filter(([, verdict]) => verdict === word).length;
  const tally = `${count("pass")} pass, ${count("fail")} fail, ${count("noted")} noted, ${items.size - checked.length} unexercised`;
  setText(byId("tally"), items.size ? tally : "");
  setText(byId("remark"), remark);
}
