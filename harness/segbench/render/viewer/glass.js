// Draws pictures on a device's face. `face` is what Face.for_page() gives.

// A digit's lit segments, and above them its unknown ones. See trace/picture.py for the Braille.
const dots = (digit = "0") => (digit === "?" ? 0xf0 : digit > "z" ? digit.charCodeAt(0) : parseInt(digit, 16));
const isLit = (picture, segment) => (dots(picture[segment >> 2]) >> (segment & 3)) & 1;
const isUnprobed = (picture, segment) => Boolean((dots(picture[segment >> 2]) >> (4 + (segment & 3))) & 1);
const numbers = (text) => (text ? text.split(" ").map(Number) : []);

export function differingSegments(a, b) {
  const segments = new Set();
  for (let segment = 0; segment < 4 * Math.min(a.length, b.length); segment++) {
    const known = !isUnprobed(a, segment) && !isUnprobed(b, segment);
    if (known && isLit(a, segment) !== isLit(b, segment)) segments.add(segment);
  }
  return segments;
}

export class Glass {
  // `describe(segment)` gives the text to show while the pointer is on a segment.
  constructor(container, face, describe) {
    // A shadow tree keeps the artwork's ids and styles to itself, and containment keeps it in its box.
    const host = container.appendChild(document.createElement("div"));
    container.style.contain = "paint";
    this.root = host.attachShadow({ mode: "open" });
    const svg = new DOMParser().parseFromString(face.svg, "image/svg+xml").documentElement;
    svg.style.cssText += ";display:block;width:100%;height:auto;max-height:var(--tallest,70vh);user-select:none";
    const style = document.createElement("style");
    style.textContent = `.marked, .marked * { fill: ${face.mark} !important; color: ${face.mark} !important }`;
    this.root.append(style, svg);
    this.opacity = face.opacity;
    this.segments = [...svg.querySelectorAll("[data-segment]")].map((element) => ({
      element,
      segment: Number(element.dataset.segment),
      whenLit: element.style.opacity,
    }));
    this.composites = [...svg.querySelectorAll("[data-on]")].map((element) => ({
      element,
      on: numbers(element.dataset.on),
      off: element.dataset.off === undefined ? null : numbers(element.dataset.off),
    }));
    this.#explainOnPointing(container, describe);
  }

  show(picture, marked = new Set()) {
    const { dark, unprobed, markedDark } = this.opacity;
    for (const { element, segment, whenLit } of this.segments) {
      const whenDark = marked.has(segment) ? markedDark : isUnprobed(picture, segment) ? unprobed : dark;
      element.style.opacity = isLit(picture, segment) ? whenLit : whenDark;
      element.classList.toggle("marked", marked.has(segment));
    }
    const mayBeLit = (segment) => isLit(picture, segment) || isUnprobed(picture, segment);
    for (const { element, on, off } of this.composites) {
      const shows = on.every((segment) => isLit(picture, segment)) && !off?.some(mayBeLit);
      element.style.opacity = shows ? 1 : off ? 0 : on.some(mayBeLit) ? unprobed : dark;
    }
  }

  #explainOnPointing(container, describe) {
    const label = container.appendChild(document.createElement("div"));
    label.className = "pointed";
    label.style.cssText = "min-height:1.5em;font-size:.85em;color:#5b6570;text-align:center";
    this.root.addEventListener("pointerover", ({ target }) => {
      const segment = target.closest("[data-segment]")?.dataset.segment;
      label.textContent = segment === undefined ? "" : describe(Number(segment));
    });
    container.addEventListener("pointerleave", () => (label.textContent = ""));
  }
}
