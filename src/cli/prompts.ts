import {oneLine} from '../../daemon-client/text.ts';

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

export async function confirm(question: string): Promise<boolean> {
  return /^y(es)?$/i.test(await ask(`${question} [y/N] `));
}

/** Ctrl+C and Ctrl+D give an empty answer. */
async function ask(question: string): Promise<string> {
  const {createInterface} = await import('node:readline');
  const prompt = createInterface({input: process.stdin, output: process.stderr});
  return new Promise((resolve) => {
    prompt.once('close', () => resolve(''));
    prompt.question(question, (answer) => {
      resolve(answer.trim());
      prompt.close();
    });
  });
}
