// Stops the presses that were not meant, and says why a control cannot be used.

import { dismissToast, toast } from "./speech.js";

const BLOCKED = '[aria-disabled="true"], :disabled';
const ECHO_MS = 500;

let isMouse = false;
let lastMove = { value: null, until: 0 };
let explained = null;

export const isQueued = (...elements) => elements.some((each) => each?.hasAttribute("data-queue"));

export function watchPresses() {
  addEventListener("pointerdown", (event) => (isMouse = event.pointerType === "mouse"), true);
  addEventListener("keydown", () => (isMouse = false), true);
  document.addEventListener("click", onClick, true);
  // A `disabled` control gets no click.
  document.addEventListener("pointerup", ({ target }) => controlAt(target)?.matches(":disabled") && explain(controlAt(target)));
  document.addEventListener("parlour:update", withdrawExplanation);
}

// Called as a button's move is sent. What it gives is called with whether the move was made.
export function guardAgainstEcho({ value }) {
  const move = (lastMove = { value, until: Infinity });
  return (wasMade) => (move.until = wasMade ? performance.now() + ECHO_MS : 0);
}

function controlAt(target) {
  const control = target.closest("button, a, input, label, [aria-disabled]");
  return control?.control ?? control;
}

function onClick(event) {
  const control = controlAt(event.target);
  if (!control || !(control.matches(BLOCKED) || isEcho(event, control))) return;
  event.preventDefault();
  event.stopPropagation();
  if (control.matches(BLOCKED)) explain(control);
}

// The next question, or another control, may already lie under the second half of a double press.
function isEcho(event, control) {
  if (!(control.type === "submit" || control.href) || !control.closest("[data-live]") || isQueued(control, control.form)) return false;
  // Keys do not count their presses as a mouse does, and nor does every touch screen.
  const isRepeat = !isMouse && control.name === "_move" && control.value === lastMove.value && performance.now() < lastMove.until;
  return event.detail > 1 || isRepeat;
}

// A control with no reason of its own takes the board's, such as that it is not this seat's turn.
const reasonFor = (control) => control.matches(BLOCKED) && control.closest('[data-why]:not([data-why=""])')?.dataset.why;

function explain(control) {
  const why = reasonFor(control);
  if (!why) return;
  explained = { control, why };
  toast(why);
}

function withdrawExplanation() {
  if (!explained || (explained.control.isConnected && reasonFor(explained.control) === explained.why)) return;
  if (document.getElementById("toast")?.textContent === explained.why) dismissToast();
  explained = null;
}
