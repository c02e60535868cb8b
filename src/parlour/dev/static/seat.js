// The frame of one seat, or of the big screen, on the bench.

import { watchChat } from "/static/chat.js";
import { setServerNow } from "/static/clock.js";

const [SHORTEST, TALLEST] = [384, 1200];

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

// The frame fits its board. Without a floor, one that is sized by the window would dwindle away.
const board = document.querySelector(".dev-board");
if (board) {
  watchChat(board);
  new ResizeObserver(() => {
    const height = Math.min(Math.max(board.offsetHeight + 3, SHORTEST), TALLEST);
    requestAnimationFrame(() => frameElement?.style.setProperty("height", `${height}px`));
  }).observe(board);
}
