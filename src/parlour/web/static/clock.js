// Counts down by the server's clock. The device's own may be wrong, and buys nothing.

import { _ } from "./words.js";

const LEAST_SLEEP = 500;

let ahead = Date.now() - performance.now();
let stoppedAt;
const stoppers = new Set();

export function setServerNow(text) {
  if (!allowForSleep() && text) ahead = Date.parse(text) - performance.now();
}

// For a message that may have been long on its way. The time cannot be earlier than it says.
export function catchUpWith(text) {
  if (Date.parse(text) > wallNow()) setServerNow(text);
}

// `performance.now()` stands still while a device sleeps, and `Date.now()` does not.
const slip = () => Date.now() - performance.now();
let knownSlip = slip();

// A jump may also be someone setting the device's clock, so sockets ask the server which it was.
function allowForSleep() {
  const jump = slip() - knownSlip;
  knownSlip += jump;
  if (jump < LEAST_SLEEP) return false;
  ahead += jump;
  document.dispatchEvent(new Event("parlour:woke"));
  return true;
}

// The server's time of day, which runs on through an outage.
export function wallNow() {
  allowForSleep();
  return performance.now() + ahead;
}

// The time to measure the page's deadlines against. It stands still while they cannot be trusted.
export function serverNow() {
  const now = wallNow();
  return stoppedAt ?? now;
}

const roundTrips = [];

export function noteRoundTrip(milliseconds) {
  roundTrips.push(milliseconds);
  if (roundTrips.length > 3) roundTrips.shift();
}

// The page's clock is behind by one way's delay, and what it sends takes the other way's.
export const slowestRoundTrip = () => Math.max(0, ...roundTrips);

// Each socket speaks for itself, and the clocks run when none of them says to stop.
export function stopClocks(socket, isStopped) {
  if (isStopped) stoppers.add(socket);
  else stoppers.delete(socket);
  stoppedAt = stoppers.size ? serverNow() : undefined;
}

// For deadlines that have come by another way while the clocks are stopped.
export function stopClocksAfresh() {
  stoppedAt &&= wallNow();
}

// This is apart from stopping them, so that a socket that is back at once makes nothing flicker.
export function showClocksAsStopped(isShown) {
  if (document.documentElement.hasAttribute("data-clocks-stopped") === isShown) return;
  document.documentElement.toggleAttribute("data-clocks-stopped", isShown);
  for (const clock of document.querySelectorAll('[role="timer"]')) {
    if (isShown) clock.setAttribute("aria-label", _("Paused on this page"));
    else clock.removeAttribute("aria-label");
  }
}

function spell(seconds) {
  const two = (number) => String(number).padStart(2, "0");
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  if (hours) return `${hours}:${two(minutes)}:${two(seconds % 60)}`;
  return minutes ? `${minutes}:${two(seconds % 60)}` : _("{n} s", { n: seconds });
}

export function drawClocks() {
  const now = serverNow();
  for (const clock of document.querySelectorAll("[data-countdown]")) {
    const left = Math.max(0, (Date.parse(clock.getAttribute("datetime")) - now) / 1000);
    const text = spell(Math.ceil(left));
    if (clock.textContent !== text) clock.textContent = text;
    clock.toggleAttribute("data-urgent", left <= 5 && stoppedAt === undefined);
    clock.parentElement.style.setProperty("--seconds-left", left.toFixed(2));
  }
}

export function startClocks() {
  setServerNow(document.body.dataset.now);
  drawClocks();
  setInterval(drawClocks, 100);
}
