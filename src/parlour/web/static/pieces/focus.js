// When the keyboard's control has gone, its focus goes to the next piece that can be played.

const PLAYABLE = '.parlour-picker input:not([type="hidden"]), button:is(.parlour-holder, .parlour-spot):not([aria-disabled]), .parlour-map-view:has([role="button"])';

export function watchFocus() {
  document.addEventListener("parlour:update", ({ target: region }) => {
    // Patching leaves it on the page itself. After a tap it stays there, lest a stray key make a move.
    if (document.activeElement.matches("#main:focus-visible")) region.querySelector(PLAYABLE)?.focus();
  });
}
