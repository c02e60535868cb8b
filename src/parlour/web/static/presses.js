// Stops the presses that were not meant, and says why a control cannot be used.

import { requestFor } from "./asked.js";
import { dismissToast, toast } from "./speech.js";
import { _ } from "./words.js";

const BLOCKED = '[aria-disabled="true"], :disabled';
const ECHO_MS = 500;
const LONGEST_PRESS_MS = 2000;
const CLICK_LAG_MS = 100; // A touch screen's click comes a little after the finger has left.

let isMouse = false;
let lastMove = { value: null, until: 0, box: null };
let explained = null;
let press = null;

export const isQueued = (...elements) => elements.some((each) => each?.hasAttribute("data-queue"));

// Whether the same move may be meant twice running.
export const mayRepeat = (form, button) => isQueued(form, button) || Boolean(requestFor(form, button)?.ongoing);

// A redraw waits for this. Or it could take a control from under a finger, or put another there.
export const pressEnded = () => press?.ended;

export function watchPresses() {
  addEventListener("pointerdown", (event) => (isMouse = event.pointerType === "mouse"), true);
  addEventListener("keydown", () => (isMouse = false), true);
  document.addEventListener("click", onClick, true);
  // A `disabled` control gets no click.
  document.addEventListener("pointerup", ({ target }) => controlAt(target)?.matches(":disabled") && explain(controlAt(target)));
  document.addEventListener("parlour:update", withdrawExplanation);

  addEventListener("pointerdown", ({ target, button }) => button === 0 && beginPress(target), true);
  addEventListener("keydown", ({ target, key, repeat }) => key === " " && !repeat && beginPress(target), true);
  for (const type of ["pointerup", "keyup"]) addEventListener(type, () => press?.endIn(CLICK_LAG_MS), true);
  for (const type of ["click", "pointercancel"]) addEventListener(type, () => press?.endIn(0), true);
}

function beginPress(target) {
  if (!target.closest?.('[data-live] :is(button, a, label, summary, [type="checkbox"], [type="radio"])')) return;
  let end;
  const own = { ended: new Promise((resolve) => (end = resolve)) };
  own.endIn = (milliseconds) => setTimeout(() => {
    if (press === own) press = null;
    end();
  }, milliseconds);
  own.endIn(LONGEST_PRESS_MS);
  press?.endIn(0);
  press = own;
}

// Called as a button's move is sent. What it gives is called with whether the move was made.
export function guardAgainstEcho(button) {
  const move = (lastMove = { value: button.value, until: Infinity, box: button.getBoundingClientRect() });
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
  else if (mayRepeat(control.form, control)) toast(_("That button has only just come under your finger. Press it again if you mean it."));
}

// The next question, or another control, may already lie under the second half of a double press.
function isEcho(event, control) {
  if (!(control.type === "submit" || control.href) || !control.closest("[data-live]") || isQueued(control, control.form)) return false;
  if (mayRepeat(control.form, control)) return event.detail > 1 && control.name === "_move" && control.value !== lastMove.value && isInside(event, lastMove.box);
  // Keys do not count their presses as a mouse does, and nor does every touch screen.
  const isRepeat = !isMouse && control.name === "_move" && control.value === lastMove.value && performance.now() < lastMove.until;
  return event.detail > 1 || isRepeat;
}

const isInside = ({ clientX: x, clientY: y }, box) => box && box.left < x && x < box.right && box.top < y && y < box.bottom;

// A control with no reason of its own takes the board's, such as that it is not this seat's turn.
function reasonFor(control) {
  if (!control.matches(BLOCKED)) return undefined;
  const given = control.closest('[data-why]:not([data-why=""])')?.dataset.why;
  return given ?? (control.name === "_move" && !control.closest("[data-frozen], [data-over]") ? _("You cannot choose that now.") : undefined);
}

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
