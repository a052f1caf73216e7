// Keeps the page from changing what a click means. The page redraws itself while people aim at it, so:
//   - a list keeps its order while the pointer is over it (stableOrder);
//   - what is under the pointer keeps its place on the screen when the rest grows or shrinks (steadily);
//   - a control that comes under the pointer all the same takes no click until the pointer has left it,
//     and a button takes none just after it has appeared or moved, when a hand may be on its way.
// The keyboard needs none of this, because the focus never moves to another control by itself.

// reactionTime is how long it takes to notice a change and hold a click back, in milliseconds.
const reactionTime = 700;
const controls = 'a, button, summary, input, textarea, select';
const landmarks = `${controls}, tr[data-key], section[data-key]`;

// position is where the pointer is, if it is over the page. blocked identifies the control that came under it.
let position, blocked;
// unsettled holds, for each button that has just appeared or moved, when it takes clicks again.
const unsettled = new Map();

const serials = new WeakMap();
let lastSerial = 0;
const serialOf = element => serials.get(element) ?? serials.set(element, ++lastSerial).get(element);

// identify returns a value that stays the same when a region redraws an element with the same meaning.
function identify(element) {
  if (!element) return undefined;
  const region = element.parentElement?.closest('[data-region]'), key = element.dataset.key, href = element.getAttribute('href');
  return region && (key || href) ? JSON.stringify([serialOf(region), element.tagName, key, href]) : serialOf(element);
}

const underPointer = selector => position && document.elementFromPoint(position.x, position.y)?.closest(selector);

export const isUnderPointer = element => element.contains(underPointer('*') ?? null);

export const pointsAtControlIn = element => element.contains(underPointer(controls) ?? null);

// stableOrder returns a function that puts the items of a list into the order to draw them in. While
// the pointer is over the element, items keep their places, those that have left are marked as `gone`,
// and new ones come last. A change of `view`, such as the user's search, starts afresh.
export function stableOrder(element, keyOf) {
  let drawn = [], drawnView;
  return (items, view) => {
    const kept = view === drawnView && isUnderPointer(element) ? drawn : [];
    const places = new Map(kept.map(item => [keyOf(item), { ...item, gone: true }]));
    for (const item of items) places.set(keyOf(item), item);
    [drawn, drawnView] = [[...places.values()], view];
    return drawn;
  };
}

// The page is padded at its top and bottom where it cannot scroll far enough to hold something still.
function pad(top, height) {
  Object.assign(document.querySelector('main').style, { marginTop: top ? `${top}px` : '', minHeight: height ? `${height}px` : '' });
}

// scrollPage moves the content up by a distance, or down if that is negative.
function scrollPage(distance) {
  const target = scrollY - (parseFloat(document.querySelector('main').style.marginTop) || 0) + distance;
  pad(Math.max(0, -target), Math.max(0, target) + innerHeight);
  scrollTo(scrollX, Math.max(0, target));
}

function buttonPlaces() {
  return new Map([...document.querySelectorAll('button:enabled')].map(button => [identify(button), button.getBoundingClientRect()]));
}

function block(identity) {
  blocked = identity;
  document.documentElement.classList.toggle('blocked', identity !== undefined);
}

// steadily makes a change that the user does not expect at this instant.
export function steadily(change) {
  const aimedAt = identify(underPointer(controls)), before = buttonPlaces();
  const landmark = underPointer(landmarks), identity = identify(landmark), top = landmark?.getBoundingClientRect().top;
  change();

  const redrawn = landmark && (landmark.isConnected ? landmark : [...document.querySelectorAll(landmarks)].find(other => identify(other) === identity));
  const shift = redrawn ? redrawn.getBoundingClientRect().top - top : 0;
  if (Math.abs(shift) >= 1) scrollPage(shift);

  const now = performance.now();
  for (const [button, until] of unsettled) if (until < now) unsettled.delete(button);
  for (const [button, place] of buttonPlaces()) {
    const old = before.get(button);
    if (!old || Math.hypot(old.x - place.x, old.y - place.y) >= 2) unsettled.set(button, now + reactionTime);
  }
  // A link that appears where there was no control has displaced nothing, and following it changes no run.
  const control = underPointer(controls);
  if (identify(control) !== aimedAt) block(aimedAt !== undefined || control?.matches('button') ? identify(control) : undefined);
}

function track(event) {
  position = { x: event.clientX, y: event.clientY };
  if (blocked !== undefined && identify(underPointer(controls)) !== blocked) block(undefined);
}

let noticeTimer;
function ignoreIfSurprising(event) {
  const control = identify(event.target.closest(controls));
  const byKeyboard = event.detail === 0;
  if (byKeyboard || control === undefined || (control !== blocked && !(unsettled.get(control) > performance.now()))) return;
  event.preventDefault();
  event.stopPropagation();
  const notice = document.getElementById('ignored');
  notice.textContent = 'That click did nothing, because the page had changed under the pointer. Move the pointer away and try again.';
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => notice.replaceChildren(), 5000);
}

for (const type of ['pointermove', 'pointerover', 'pointerdown']) addEventListener(type, track, { capture: true, passive: true });
document.documentElement.addEventListener('pointerleave', () => { position = undefined; block(undefined); });
addEventListener('click', ignoreIfSurprising, { capture: true });
addEventListener('hashchange', () => pad(0, 0));
