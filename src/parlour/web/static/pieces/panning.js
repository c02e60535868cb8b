// Pans and zooms a map. Its view scrolls, so the browser itself follows one finger and the wheel.

export const VIEW = ".parlour-map-view";
const STEP = 1.5;
const SLACK = 6; // A mouse that moves less than this has clicked, and not dragged.
const LARGEST_CELL = 240; // In pixels. A cell is 100 of the map's own units.

const positions = new Map(); // By the view's id, since a redraw may move the view or make it anew.
const zoomOf = (view) => Number(view.style.getPropertyValue("--parlour-zoom") || 1);

export function watchPanning() {
  document.addEventListener("pointerdown", drag);
  document.addEventListener("touchstart", pinch, { passive: true });
  document.addEventListener("pointerover", ({ target }) => target.closest(VIEW)?.addEventListener("wheel", onWheel, { passive: false }));
  document.addEventListener("click", ({ target }) => {
    const way = target.closest("[data-parlour-zoom]")?.dataset.parlourZoom;
    if (way) zoomStep(target.closest(".parlour-map").querySelector(VIEW), way === "in" ? 1 : -1);
  });
  document.addEventListener("parlour:before-update", ({ detail: { region } }) => {
    for (const view of region.querySelectorAll(VIEW)) positions.set(view.id, [zoomOf(view), view.scrollLeft, view.scrollTop]);
    queueMicrotask(() => region.querySelectorAll(VIEW).forEach(restore));
  });
}

function restore(view) {
  const [zoom, left, top] = positions.get(view.id) ?? [1, 0, 0];
  setZoom(view, zoom);
  // Any scrolling by script would stop a flick that is under way.
  if (view.scrollLeft !== left || view.scrollTop !== top) view.scrollTo(left, top);
}

const setZoom = (view, zoom) => view.style.setProperty("--parlour-zoom", zoom > 1.01 ? zoom : "");

export function zoomStep(view, steps) {
  const { x, y, width, height } = (view.querySelector(':focus, [aria-expanded="true"]') ?? view).getBoundingClientRect();
  zoomBy(view, STEP ** steps, x + width / 2, y + height / 2);
}

// What lies at this point of the window stays there.
function zoomBy(view, factor, x, y) {
  const [box, { scrollLeft, scrollTop }, old] = [view.getBoundingClientRect(), view, zoomOf(view)];
  const { width, height } = view.firstElementChild.viewBox.baseVal;
  const cell = 100 * Math.min(box.width / width, box.height / height);
  setZoom(view, Math.min(old * factor, Math.max(LARGEST_CELL / cell, 2)));
  const grown = zoomOf(view) / old;
  view.scrollTo((scrollLeft + x - box.x) * grown - (x - box.x), (scrollTop + y - box.y) * grown - (y - box.y));
}

// A trackpad's pinch comes as the wheel with Ctrl. The bare wheel is left to scroll.
function onWheel(event) {
  if (!event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  zoomBy(event.currentTarget, Math.exp(-Math.max(-30, Math.min(30, event.deltaY)) / 100), event.clientX, event.clientY);
}

function drag(start) {
  const view = start.target.closest(VIEW);
  if (!view || start.pointerType !== "mouse" || start.button || zoomOf(view) === 1) return;
  const [{ scrollLeft, scrollTop }, ended] = [view, new AbortController()];
  const { signal } = ended;
  let isDrag = false;
  addEventListener("pointermove", ({ x, y }) => {
    isDrag ||= Math.hypot(x - start.x, y - start.y) > SLACK;
    if (isDrag) view.scrollTo(scrollLeft + start.x - x, scrollTop + start.y - y);
  }, { signal });
  addEventListener("click", (event) => isDrag && event.stopPropagation(), { signal, capture: true });
  // The click comes straight after the button is let go.
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => setTimeout(() => ended.abort()), { signal });
}

function pinch({ target, touches }) {
  const view = target.closest(VIEW);
  if (!view || touches.length !== 2) return;
  const ended = new AbortController();
  let last = spanOf(touches);
  view.addEventListener("touchmove", (event) => {
    if (event.touches.length !== 2) return;
    if (event.cancelable) event.preventDefault();
    const now = spanOf(event.touches);
    zoomBy(view, now.length / last.length, last.x, last.y);
    view.scrollBy(last.x - now.x, last.y - now.y);
    last = now;
  }, { signal: ended.signal, passive: false });
  for (const type of ["touchstart", "touchend", "touchcancel"]) addEventListener(type, () => ended.abort(), { signal: ended.signal, capture: true });
}

function spanOf([{ clientX: x0, clientY: y0 }, { clientX: x1, clientY: y1 }]) {
  return { x: (x0 + x1) / 2, y: (y0 + y1) / 2, length: Math.hypot(x1 - x0, y1 - y0) || 1 };
}
