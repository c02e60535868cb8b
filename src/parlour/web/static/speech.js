// What the page says: aloud to screen readers, and in a passing note to everyone.

let fading;

export function toast(text) {
  const note = document.getElementById("toast");
  note.textContent = text;
  clearTimeout(fading);
  fading = setTimeout(() => (note.textContent = ""), 2500 + 50 * text.length);
}

export function announce(text) {
  const announcer = document.getElementById("announcer");
  // A new node each time, so that the same words twice are spoken twice.
  announcer.append(Object.assign(document.createElement("p"), { textContent: text }));
  while (announcer.childElementCount > 4) announcer.firstElementChild.remove();
}

export function sayings(region) {
  const spoken = (element) => element.textContent.replace(/\s+/g, " ").trim();
  return [...region.querySelectorAll("[data-say]")].map(spoken).filter(Boolean);
}

export function showConnection(text) {
  document.getElementById("connection").textContent = text;
}
