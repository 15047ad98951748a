import type {ParsedInput} from '../../daemon-client/catalog/index.ts';
import {isRefusal} from '../../daemon-client/errors.ts';
import type {FeedEvent} from '../../daemon-client/records/feed.ts';
import {watchFleet} from '../../daemon-client/watch.ts';
import {currentFolder} from '../platform/process/current-folder.ts';
import {toJson} from './print/json.ts';
import {turnLine} from './print/roles.ts';
import {feedLine} from './print/system.ts';
import type {Session} from './session.ts';

const PAGE = 1000;

/** The operations that read the feed, and how each shows an event. */
const LINES = {feed: feedLine, 'driven-log': turnLine};

/** Prints events until it is interrupted, with no gap or repeat across restarts of the daemon. */
export async function followFeed(
  name: keyof typeof LINES,
  input: ParsedInput<'feed'>,
  session: Session,
  json: boolean,
): Promise<void> {
  const {client, quietClient} = session;
  const {project, limit} = input;
  const named = input.agent && (await client.call('agent.status', {agent: input.agent, project, cwd: currentFolder()}));
  const filter = {project, ...(named && {agent: named.id})};
  let after = input.after ?? 0;

  function print(events: readonly FeedEvent[]): number {
    for (const event of events) console.log(json ? toJson(event) : LINES[name](event));
    after = events.at(-1)?.seq ?? after;
    return events.length;
  }

  async function catchUp(): Promise<void> {
    if (print(await quietClient.call(name, {...filter, after, limit: PAGE})) === PAGE) await catchUp();
  }

  print(await client.call(name, {...filter, limit, after: input.after}));
  for await (const update of watchFleet(quietClient, new AbortController().signal)) {
    if (update.kind === 'away' && isRefusal(update.cause, 'unauthorized')) throw update.cause;
    if (update.kind === 'away' || (update.kind === 'delta' && !update.delta.feed)) continue;
    // If the daemon has gone, the snapshot of the next one leads here again.
    await catchUp().catch((error: unknown) => {
      if (!isRefusal(error) || !error.body.retryable) throw error;
    });
  }
}
