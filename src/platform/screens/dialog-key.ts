import {squeeze} from './capture.ts';
import type {Dialog} from './reading.ts';

/**
 * Names what a dialog asks, whatever is selected or typed and however its lines are wrapped. A clipped dialog shows
 * other text in a pane of another size, and so gets another key: nothing says that the hidden part is the same.
 */
export function dialogKey({kind, context = '', text, options}: Dialog): string {
  // Where a question's label ends and its description starts is a guess, which may differ from width to width.
  const labels = options.map(({label}) => (kind === 'question' ? label.split(' ', 1)[0] : squeeze(label)));
  return JSON.stringify([kind, squeeze(context + text), ...labels]);
}

export function sameDialog(a: Dialog, b: Dialog): boolean {
  if (dialogKey(a) !== dialogKey(b)) return false;
  return a.options.every(({label}, at) => {
    const [one, other] = [squeeze(label), squeeze(b.options[at]?.label ?? '')];
    return one.startsWith(other) || other.startsWith(one);
  });
}
