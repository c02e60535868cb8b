// A piece with an id glides from where it was to where an update has put it.

const PIECE = ".parlour-piece[id]";
const TIMING = { id: "parlour-glide", duration: 380, easing: "cubic-bezier(0.25, 0.8, 0.3, 1)", fill: "backwards" };
const [TURN_OVER, FADE_IN] = [{ transform: ["scaleX(0)", "none"] }, { opacity: [0, 1] }];
const [BETWEEN_DEALS, LONGEST_DEAL] = [140, 900];

export function watchGlides() {
  document.addEventListener("parlour:before-update", ({ detail: { region } }) => {
    if (document.hidden || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const before = placesIn(region);
    const backs = new Set([...region.querySelectorAll(".parlour-holder:has(> [data-parlour-back]:not([id]))")]);
    // Patching is over by then. Not `parlour:update`, which a replay's steps lack.
    queueMicrotask(() => glide(region, before, backs));
  });
}

// Within the board, so that nothing glides when the page scrolls or the whole board is pushed down.
function placeOf(element) {
  const box = element.getBoundingClientRect();
  const board = (element.closest(".board") ?? document.body).getBoundingClientRect();
  return { x: box.x + box.width / 2 - board.x, y: box.y + box.height / 2 - board.y, width: box.width };
}

const placesIn = (region) => new Map([...region.querySelectorAll(PIECE)].map((piece) => [piece.id, placeOf(piece)]));

// `backs` has the places in hands where a card lay face down.
function glide(region, before, backs) {
  const pieces = [...region.querySelectorAll(PIECE)];
  for (const each of pieces.flatMap((piece) => piece.getAnimations())) if (each.id === TIMING.id) each.cancel();
  const after = placesIn(region);
  const dealt = pieces.filter((piece) => !before.has(piece.id) && !backs.has(piece.parentElement) && sourceOf(piece));
  const starts = new Map([...before, ...dealt.map((piece) => [piece.id, placeOf(sourceOf(piece))])]);

  function shiftOf(piece) {
    const [from, to] = [starts.get(piece?.id), after.get(piece?.id)];
    return from?.width && to?.width ? [from.x - to.x, from.y - to.y, from.width / to.width] : [0, 0, 1];
  }

  for (const piece of pieces) {
    // What holds the piece may be gliding too, and carries it that far.
    const [[x, y, ratio], [carriedX, carriedY]] = [shiftOf(piece), shiftOf(piece.parentElement.closest(PIECE))];
    const turn = dealt.indexOf(piece);
    if (!starts.has(piece.id)) {
      piece.animate(backs.has(piece.parentElement) ? TURN_OVER : FADE_IN, TIMING);
    } else if (Math.hypot(x - carriedX, y - carriedY) > 1) {
      // A hand that gains a card is wider, and has not come nearer.
      const scale = piece.matches('[role="img"], .parlour-custom-card') ? ratio : 1;
      const transform = [`translate(${x - carriedX}px, ${y - carriedY}px) scale(${scale})`, "none"];
      const delay = Math.max(turn, 0) * Math.min(BETWEEN_DEALS, LONGEST_DEAL / (dealt.length || 1));
      piece.animate({ transform, zIndex: [5, 5], visibility: [turn < 0 ? "visible" : "hidden", "visible"] }, { ...TIMING, delay });
    }
  }
}

const sourceOf = (piece) => document.getElementById(piece.closest("[data-from]")?.dataset.from ?? "");
