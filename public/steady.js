// Changes a page without moving anything under the pointer.

/** Long enough to notice that a button has changed. */
const NOTICE_MS = 500;
const NEARBY_PX = 20;

/** Where the mouse rests or the last tap fell. Typing forgets it. */
let pointer;
/** The place and time at which a button changed under the pointer. */
let surprise;

export const usesKeyboard = () => pointer === undefined;

const underPointer = () => pointer && document.elementFromPoint(pointer.x, pointer.y);

function actionUnderPointer() {
  const button = underPointer()?.closest('button');
  return button?.form && `${button.form.action} ${button.value} ${button.textContent}`;
}

/** Lets an element grow from now on, but never shrink. */
export function holdHeight(element, like = element) {
  element.style.minHeight = `${like.getBoundingClientRect().height}px`;
}

/** Runs `change`, then scrolls so that the part of the page under the pointer, or else `fallback`, has not moved. */
export function steadily(fallback, change) {
  const part = underPointer()?.closest('.card, #review-bar') ?? fallback;
  const controls = underPointer()?.closest('.controls');
  const place = () =>
    (controls?.isConnected ? controls : document.getElementById(part?.id))?.getBoundingClientRect().top ?? 0;
  const before = { action: actionUnderPointer(), controls: place(), part: part?.getBoundingClientRect().top ?? 0 };
  change();
  scrollBy(0, place() - (controls?.isConnected ? before.controls : before.part));
  const action = actionUnderPointer();
  if (action && action !== before.action) surprise = { ...pointer, until: performance.now() + NOTICE_MS };
}

export function watchPointer() {
  for (const type of ['pointermove', 'pointerdown']) {
    addEventListener(type, ({ clientX: x, clientY: y }) => {
      pointer = { x, y };
    });
  }
  addEventListener('keydown', () => {
    pointer = undefined;
  });
  // A click on a button that has only just come there was meant for something else.
  addEventListener(
    'click',
    (event) => {
      const near = surprise && Math.hypot(event.clientX - surprise.x, event.clientY - surprise.y) < NEARBY_PX;
      if (near && event.detail > 0 && performance.now() < surprise.until) event.preventDefault();
    },
    { capture: true },
  );
}
