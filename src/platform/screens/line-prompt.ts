import {oneLine} from './capture.ts';
import {promptShapes} from './clis/command.ts';
import type {Dialog} from './reading.ts';

const CONTEXT_LINES = 3;

/** The question that a plain program asks on its last line. */
export function findLinePrompt(lines: readonly string[]): Dialog | undefined {
  const text = oneLine(lines.at(-1) ?? '');
  const shape = promptShapes.find(({match}) => match.test(text));
  if (!shape) return undefined;
  const {kind, summary, options} = shape;
  const context = lines.slice(0, -1).map(oneLine).filter(Boolean).slice(-CONTEXT_LINES).join('\n') || undefined;
  return {kind, summary, text, context, options: [...options], takesText: options.length > 0};
}
