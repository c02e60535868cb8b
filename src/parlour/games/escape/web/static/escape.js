// What the escape pages add to the site's script: stopwatches, the news, and a place for focus.

import { serverNow } from "../parlour.js";
import { moveAside } from "../placing.js";

function face(seconds) {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const two = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}

function drawWatches() {
  const now = serverNow() / 1000;
  for (const watch of document.querySelectorAll("[data-from], [data-to]")) {
    const { from, to } = watch.dataset;
    const seconds = Math.max(0, from ? Math.floor(now - from) : Math.ceil(to - now));
    if (watch.textContent !== face(seconds)) watch.textContent = face(seconds);
    watch.closest("[data-expires]")?.toggleAttribute("hidden", !seconds);
  }
}

function isInSight(words) {
  return [...document.querySelectorAll("main p")].some((each) => {
    const { top, bottom, height } = each.getBoundingClientRect();
    return each.textContent.trim() === words && height && each.contains(document.elementFromPoint(innerWidth / 2, (top + bottom) / 2));
  });
}

function tell(news) {
  const region = document.getElementById("news");
  const line = Object.assign(document.createElement("p"), { textContent: news });
  line.classList.toggle("aloud", isInSight(news));
  region.append(line);
  while (region.childElementCount > 2) region.firstElementChild.remove();
  moveAside(region);
  setTimeout(() => line.remove(), 3000 + 60 * news.length);
}

// To a team, a refusal such as "too many guesses" is one more outcome, and must not interrupt.
if (document.getElementById("news")) {
  const toast = document.getElementById("toast");
  toast.setAttribute("role", "status");
  toast.setAttribute("aria-live", "polite");
  addEventListener("scrollend", () => moveAside(document.getElementById("news")));
}

// When the control in use goes away, focus rests on the heading of the card that held it.
let home;
document.addEventListener("pointerdown", () => (home = undefined));
document.addEventListener("focusin", ({ target }) => {
  if (target.id !== "main") home = target.closest("[data-home]");
});

document.addEventListener("parlour:update", ({ detail }) => {
  drawWatches();
  if (detail.news) tell(detail.news);
  const ending = document.getElementById("ending-title");
  if (ending && detail.events.some((event) => event.type === "phase")) {
    ending.focus({ preventScroll: true });
    scrollTo(0, 0);
  } else if (document.activeElement.id === "main") {
    home?.querySelector("[data-rest]").focus({ preventScroll: true });
  }
});

document.querySelector("[data-print]")?.addEventListener("click", () => print());

setInterval(drawWatches, 250);
