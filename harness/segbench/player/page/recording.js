// Shows what has been played as a file, and saves it.
import { byId, make, setText } from "./dom.js";

export class RecordingPanel {
  #files = new Map();
  #unanswered = 0;
  #isSaving = false;
  #isStale = false;

  constructor(send) {
    this.send = send;
    byId("format").addEventListener("change", () => this.#draw());
    byId("save").addEventListener("click", () => {
      this.#isSaving = true;
      this.#ask();
    });
  }

  // The server replays each version before it answers, so only one is asked for at a time.
  refresh() {
    this.#isStale = this.#unanswered > 0;
    if (!this.#isStale) this.#ask();
  }

  receive(files) {
    this.#unanswered -= 1;
    this.#files = new Map(Object.entries(files));
    this.#draw();
    if (this.#isSaving && !this.#unanswered) this.#download();
    if (this.#isStale) this.refresh();
  }

  #ask() {
    this.#unanswered += 1;
    this.send({ do: "record" });
  }

  #draw() {
    setText(byId("script"), this.#files.get(byId("format").value) ?? "");
  }

  #download() {
    this.#isSaving = false;
    const name = byId("format").value;
    const href = URL.createObjectURL(new Blob([this.#files.get(name)], { type: "application/octet-stream" }));
    make("a", { href, download: name }).click();
  }
}
