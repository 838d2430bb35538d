// Whatever a user's files say reaches the page through `textContent`, and so stays text.

export const byId = (id) => document.getElementById(id);
export const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
export const add = (parent, tag, properties) => parent.appendChild(make(tag, properties));

// Writing the same text again would drop a selection, or have a screen reader repeat it.
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
