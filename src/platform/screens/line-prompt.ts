import {oneLine} from './capture.ts';
import {promptShapes} from './clis/command.ts';
import type {Dialog} from './reading.ts';

/** The question that a plain program asks on its last line. */
export function findLinePrompt(lastLine: string): Dialog | undefined {
  const text = oneLine(lastLine);
  const shape = promptShapes.find(({match}) => match.test(text));
  if (!shape) return undefined;
  const {kind, summary, options} = shape;
  return {kind, summary, text, options: [...options], takesText: options.length > 0};
}
