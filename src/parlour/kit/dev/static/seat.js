// One seat's frame on the bench.

import { setServerNow } from "/static/clock.js";

const TALLEST = 1200;

// The bench's clock stands still until the author moves it, so countdowns do too.
let { now } = document.body.dataset;
document.addEventListener("parlour:update", ({ detail }) => (now = detail.now));
setInterval(() => setServerNow(now), 40);

// The site swallows a press on a disabled move. Here it asks the rules for their reason.
addEventListener(
  "click",
  ({ target }) => {
    const button = target.closest('button[name="_move"][aria-disabled="true"]');
    if (button) fetch(`${location.pathname}/why`, { method: "POST", body: new URLSearchParams({ _move: button.value }) });
  },
  true,
);

// It only ever grows: a board that is sized by the window's height would shrink to nothing.
const main = document.getElementById("main");
new ResizeObserver(() => {
  const wanted = Math.min(main.offsetHeight + 3, TALLEST);
  if (frameElement && wanted > frameElement.offsetHeight) requestAnimationFrame(() => (frameElement.style.height = `${wanted}px`));
}).observe(main);
