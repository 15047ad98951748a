import type {DaemonClient} from '../../daemon-client/client.ts';
import {watchFleet} from '../../daemon-client/watch.ts';
import {answerChoice} from './prompts.ts';

/** Asks for the answer to an open choice. If the choice closes meanwhile, the answer is empty, and the daemon says why. */
export async function askChoice(prefix: string, client: DaemonClient): Promise<object | undefined> {
  const choice = (await client.call('choices.list', {})).find(({id}) => id.startsWith(prefix));
  if (!choice) return undefined;

  const over = new AbortController();
  void untilClosed(choice.id, client, over.signal).then(() => over.abort());
  const answer = await answerChoice(choice, over.signal);
  const hasClosed = over.signal.aborted;
  over.abort();
  if (!hasClosed) return answer;
  console.error();
  return {};
}

async function untilClosed(choiceId: string, client: DaemonClient, signal: AbortSignal): Promise<void> {
  for await (const update of watchFleet(client, signal)) {
    if (update.kind === 'away') continue;
    const {choices} = update.kind === 'snapshot' ? update.snapshot : update.delta;
    if (choices?.every(({id}) => id !== choiceId)) return;
  }
}
