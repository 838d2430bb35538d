// The picture with its outlines, and the dragging of them. Places are in the frame's pixels.

import { byId, setText } from "./dom.js";
import { boxOf, poseBetween } from "./geometry.js";

const CORNERS = ["top left", "top right", "bottom right", "bottom left"];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEYS_END_MS = 300;
const LEAST_DRAG = 3; // of the screen's pixels; less is a tap

function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

const draw = (parent, tag, attributes = {}) =>
  parent.appendChild(set(document.createElementNS(parent.namespaceURI, tag), attributes));
const describe = ({ name, state, confidence }) =>
  state === "unsure" ? `${name} is unsure` : `${name} is ${state}, with a confidence of ${confidence}%`;

export class Picture {
  #svg = byId("picture");
  #send;
  #view = null;
  #held = null; // a corner's or a part's index, and how far it has been moved
  #isZoomed = false;
  #pixel = 1; // one of the screen's
  #keysEnd;

  constructor(send) {
    this.#send = send;
    CORNERS.forEach((name, index) => {
      const label = `Corner ${index + 1}, ${name}`;
      const corner = draw(byId("corners"), "g", { class: "corner", tabindex: 0, role: "button", "aria-label": label });
      draw(corner, "circle", { class: "grip", r: 22 });
      draw(corner, "circle", { class: "ring", r: 10 });
      draw(corner, "text").textContent = index + 1;
      this.#makeMovable(corner, { corner: index });
    });
    new ResizeObserver(() => this.#view && this.#draw()).observe(this.#svg);
  }

  get isHeld() {
    return this.#held !== null;
  }

  show(view) {
    const names = ({ parts }) => JSON.stringify(parts.map((part) => [part.name, part.segments.length]));
    const isNew = !this.#view || names(view) !== names(this.#view);
    this.#view = view;
    if (isNew) this.#makeParts();
    this.#frame(isNew);
  }

  zoom(isZoomed) {
    this.#isZoomed = isZoomed;
    if (this.#view) this.#frame(true);
  }

  turn() {
    this.drop();
    const corners = this.#view.corners;
    this.#place([...corners.slice(1), corners[0]]);
  }

  // Hands on the move that is under way.
  drop() {
    const held = this.#held;
    clearTimeout(this.#keysEnd);
    if (held?.by && "corner" in held) {
      this.#place(this.#corners());
    } else if (held?.by) {
      const part = this.#view.parts[held.part];
      for (const segment of part.segments) segment.rings = this.#rings(segment, held.part);
      this.#send({ do: "move", part: part.name, by: held.by });
    } else if (held) {
      this.#send({ do: "look" }); // for any answer that was passed over meanwhile
    }
    this.#held = null;
  }

  #place(corners) {
    this.#view.corners = corners;
    this.#send({ do: "place", corners });
  }

  #makeParts() {
    byId("parts").replaceChildren();
    // The largest first, or a frame round a digit would cover it.
    const area = ({ segments }) => boxOf(segments.flatMap((each) => each.rings.flat())).slice(2).reduce((a, b) => a * b);
    const parts = [...this.#view.parts.entries()].sort((a, b) => area(b[1]) - area(a[1]));
    for (const [index, { name, segments }] of parts) {
      const part = draw(byId("parts"), "g", { class: "part", tabindex: 0, role: "button", "aria-label": name, "data-index": index });
      draw(part, "rect", { class: "grip", "vector-effect": "non-scaling-stroke" });
      const now = () => this.#view.parts[index].segments;
      segments.forEach((_, place) => {
        const segment = draw(part, "g");
        draw(segment, "path");
        draw(segment, "path");
        segment.onpointerenter = () => setText(byId("pointed"), `${describe(now()[place])}.`);
      });
      part.addEventListener("keyup", ({ key }) => {
        if (key === "Tab") setText(byId("pointed"), `${now().map(describe).join("; ")}.`);
      });
      this.#makeMovable(part, { part: index });
    }
  }

  #makeMovable(element, what) {
    let start = null;
    element.onpointerdown = (event) => {
      if (event.button || !event.isPrimary || !this.#view) return;
      this.drop();
      element.setPointerCapture(event.pointerId);
      element.focus({ preventScroll: true });
      start = [event.clientX, event.clientY];
      this.#held = { ...what };
    };
    element.onpointermove = (event) => {
      if (!start || !this.#held) return;
      const by = [event.clientX - start[0], event.clientY - start[1]];
      if (this.#held.by || Math.hypot(...by) >= LEAST_DRAG) this.#held.by = by.map((each) => each * this.#pixel);
      this.#draw();
    };
    element.onlostpointercapture = () => {
      start = null;
      this.drop();
    };
    element.onkeydown = (event) => {
      const way = ARROWS[event.key];
      if (!way || !this.#view) return;
      event.preventDefault();
      const step = Math.max(1, this.#pixel) * (event.shiftKey ? 10 : 1);
      const by = this.#held?.by ?? [0, 0];
      this.#held = { ...what, by: by.map((each, axis) => each + way[axis] * step) };
      this.#draw();
      clearTimeout(this.#keysEnd);
      this.#keysEnd = setTimeout(() => this.drop(), KEYS_END_MS);
    };
    element.addEventListener("blur", () => this.#held?.by && this.drop());
  }

  #moved([x, y]) {
    return [x + this.#held.by[0], y + this.#held.by[1]];
  }

  #corners() {
    const held = this.#held?.by && this.#held.corner;
    return this.#view.corners.map((corner, index) => (index === held ? this.#moved(corner) : corner));
  }

  #rings({ rings }, part) {
    const isHeld = this.#held?.by && this.#held.part === part;
    return isHeld ? rings.map((ring) => ring.map((point) => this.#moved(point))) : rings;
  }

  // What part of the picture shows. Every corner must, to be within reach.
  #frame(afresh) {
    const { corners, size } = this.#view;
    const { x, y, width, height } = this.#svg.viewBox.baseVal;
    const rim = 0.02 * width;
    const shows = ([px, py]) => px > x + rim && px < x + width - rim && py > y + rim && py < y + height - rim;
    if (afresh || !corners.every(shows)) {
      const [left, top, across, down] = boxOf(corners);
      const margin = 0.06 * Math.max(across, down);
      const glass = [[left - margin, top - margin], [left + across + margin, top + down + margin]];
      set(this.#svg, { viewBox: boxOf(this.#isZoomed ? glass : [...glass, [0, 0], size]).join(" ") });
    }
    set(byId("frame"), { width: size[0], height: size[1] });
    this.#draw();
  }

  #draw() {
    const view = this.#view;
    const corners = this.#corners();
    const pixel = (this.#pixel = 1 / this.#svg.getScreenCTM().a);
    const isBeingPlaced = this.#held?.by && "corner" in this.#held;
    const posed = isBeingPlaced ? poseBetween(view.posed, corners) : (point) => point;
    this.#svg.style.setProperty("--line", Math.min(1, Math.max(0.5, boxOf(corners)[2] / pixel / 600)));
    set(byId("hatch"), { patternTransform: `rotate(-45) scale(${pixel})` });
    set(byId("box"), { points: corners.join(" ") });
    corners.forEach((corner, index) => set(byId("corners").children[index], { transform: `translate(${corner}) scale(${pixel})` }));
    for (const element of byId("parts").children) {
      const index = Number(element.dataset.index);
      const [grip, ...outlines] = element.children;
      const points = view.parts[index].segments.flatMap((segment, place) => {
        const rings = this.#rings(segment, index).map((ring) => ring.map(posed));
        set(outlines[place], { class: `segment ${segment.state}` });
        for (const path of outlines[place].children) set(path, { d: rings.map((ring) => `M${ring.join(" ")}z`).join("") });
        return rings.flat();
      });
      const [x, y, width, height] = boxOf(points);
      set(grip, { x: x - 2 * pixel, y: y - 2 * pixel, width: width + 4 * pixel, height: height + 4 * pixel });
    }
  }
}
