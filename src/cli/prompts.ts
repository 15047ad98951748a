import type {Choice} from '../../daemon-client/records/choice.ts';
import {oneLine, printable} from '../../daemon-client/text.ts';

const FILES_SHOWN = 20;

export interface Candidate {
  id: string;
  full_id: string;
  name: string;
  state: string;
}

export async function pickAgent(candidates: readonly Candidate[]): Promise<string | undefined> {
  for (const [index, {name, state, full_id: fullId}] of candidates.entries()) {
    console.error(oneLine(`${index + 1}. ${name} · ${state} · ${fullId}`));
  }
  return candidates[Number(await ask(`Which agent? [1-${candidates.length}] `)) - 1]?.id;
}

export async function confirmCommit(files: readonly string[]): Promise<boolean> {
  console.error('These files are not committed:');
  for (const file of files.slice(0, FILES_SHOWN)) console.error(`  ${oneLine(file)}`);
  if (files.length > FILES_SHOWN) console.error(`  and ${files.length - FILES_SHOWN} more`);
  return confirm('Commit them and land?');
}

/** Resolves to nothing if the operator gives no answer, if the choice takes none, or once it is `over`. */
export async function answerChoice(
  choice: Choice,
  over: AbortSignal,
): Promise<{option: number} | {text: string} | undefined> {
  const {agent_name: name, question, detail, options, takes_text: takesText} = choice;
  const ways = [...(options.length > 0 ? [`1-${options.length}`] : []), ...(takesText ? ['your own words'] : [])];
  if (ways.length === 0) return undefined;

  const listed = options.map((label, index) => `  ${index + 1}. ${oneLine(label)}`);
  console.error(printable([`${name} asks: ${question}`, ...(detail ? [detail] : []), ...listed].join('\n')));
  for (;;) {
    const answer = await ask(`Your answer [${ways.join(', or ')}] `, over);
    const isNumber = /^\d+$/.test(answer) && options.length > 0;
    if (answer === '') return undefined;
    if (isNumber && options[Number(answer) - 1] !== undefined) return {option: Number(answer)};
    if (!isNumber && takesText) return {text: answer};
  }
}

export async function confirm(question: string): Promise<boolean> {
  return /^y(es)?$/i.test(await ask(`${question} [y/N] `));
}

/** Ctrl+C, Ctrl+D and the signal give an empty answer. */
async function ask(question: string, signal?: AbortSignal): Promise<string> {
  const {createInterface} = await import('node:readline');
  const prompt = createInterface({input: process.stdin, output: process.stderr, signal});
  return new Promise((resolve) => {
    prompt.once('close', () => resolve(''));
    prompt.question(question, (answer) => {
      resolve(answer.trim());
      prompt.close();
    });
  });
}
