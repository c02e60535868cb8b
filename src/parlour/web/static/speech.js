// What the page says: aloud to screen readers, and in a passing note to everyone.

import { moveAside, raise } from "./placing.js";

const note = document.getElementById("toast");
const banner = document.getElementById("connection");
const said = { socket: "", form: "" };
let fading;

// With a `link`, which has a `text` and an `href`, the note stays until it is dismissed.
export function toast(text, link) {
  note.textContent = text;
  if (link) note.append(" ", Object.assign(document.createElement("a"), link));
  place();
  clearTimeout(fading);
  if (text && !link) fading = setTimeout(dismissToast, 2500 + 50 * text.length);
}

export const dismissToast = () => toast("");

function place() {
  raise(note);
  moveAside(note);
}

function whileShown(type, act) {
  addEventListener(type, (event) => note?.textContent && act(event), true);
}

whileShown("click", ({ target }) => target === note && dismissToast());
whileShown("keydown", ({ key }) => key === "Escape" && dismissToast());
whileShown("input", dismissToast);
// A sheet that opens later would lie on top, and a patch drops what it did not put in a dialog.
whileShown("toggle", ({ target }) => target !== note && target !== banner && place());
whileShown("parlour:update", () => (note.isConnected ? moveAside(note) : place()));
for (const type of ["scrollend", "resize"]) whileShown(type, () => moveAside(note));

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

// What has become of an unsent form matters more than the state of the socket.
export function showConnection(text, about = "socket") {
  said[about] = text;
  const shown = said.form || said.socket;
  if (banner.textContent === shown) return;
  banner.textContent = shown;
  raise(banner);
  moveAside(banner);
}
