// Counts down by the server's clock. The device's own may be wrong, and buys nothing.

const LEAST_SLEEP = 500;

let ahead = Date.now() - performance.now();

export function setServerNow(text) {
  if (!allowForSleep() && text) ahead = Date.parse(text) - performance.now();
}

// For a message that may have been long on its way. The time cannot be earlier than it says.
export function catchUpWith(text) {
  if (Date.parse(text) > serverNow()) setServerNow(text);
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

export function serverNow() {
  allowForSleep();
  return performance.now() + ahead;
}

function spell(seconds) {
  const two = (number) => String(number).padStart(2, "0");
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  if (hours) return `${hours}:${two(minutes)}:${two(seconds % 60)}`;
  return minutes ? `${minutes}:${two(seconds % 60)}` : `${seconds} s`;
}

export function drawClocks() {
  const now = serverNow();
  for (const clock of document.querySelectorAll("[data-countdown]")) {
    const left = Math.max(0, (Date.parse(clock.getAttribute("datetime")) - now) / 1000);
    const text = spell(Math.ceil(left));
    if (clock.textContent !== text) clock.textContent = text;
    clock.toggleAttribute("data-urgent", left <= 5);
    clock.parentElement.style.setProperty("--seconds-left", left.toFixed(2));
  }
}

export function startClocks() {
  setServerNow(document.body.dataset.now);
  drawClocks();
  setInterval(drawClocks, 100);
}
