// Letters that are no keys mean that someone takes a field to have the focus. The keys then stay off until asked for.

/** Long enough to notice that the highlight has moved by itself. */
const NOTICE_MS = 1000;
let watchUntil = 0;

const note = Object.assign(document.createElement('p'), {
  id: 'keys-off',
  className: 'callout warn',
  role: 'status',
  textContent: 'The keys are off, since you may be typing and no field has the focus. Press Esc to turn them on.',
});

export const keysAreOff = () => note.isConnected || performance.now() < watchUntil;

export const turnKeysOff = () => document.body.append(note);

export function turnKeysOn() {
  note.remove();
  watchUntil = 0;
}

/** A key pressed just now was meant for the page as it stood before. */
export function pauseKeys() {
  watchUntil = performance.now() + NOTICE_MS;
}
