// Counts down by the server's clock. The device's own may be wrong, and buys nothing.

let ahead = Date.now() - performance.now();

export function setServerNow(text) {
  if (text) ahead = Date.parse(text) - performance.now();
}

export const serverNow = () => performance.now() + ahead;

function spell(seconds) {
  const two = (number) => String(number).padStart(2, "0");
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  if (hours) return `${hours}:${two(minutes)}:${two(seconds % 60)}`;
  return minutes ? `${minutes}:${two(seconds % 60)}` : `${seconds} s`;
}

export function drawClocks() {
  for (const clock of document.querySelectorAll("[data-countdown]")) {
    const left = Math.max(0, (Date.parse(clock.getAttribute("datetime")) - serverNow()) / 1000);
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
