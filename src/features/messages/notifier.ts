import {execa} from 'execa';
import pLimit from 'p-limit';
import {oneLine} from '../../../daemon-client/text.ts';
import type {LiveConfig} from '../../platform/config/config-file.ts';
import {desktopNotification} from '../../platform/process/desktop.ts';
import type {Feed, FeedRow} from '../../platform/store/feed.ts';
import type {AgentTable} from '../agents/agent-table.ts';

const DEADLINE_MS = 10_000;
const AT_ONCE = 2;
/** A notifier that hangs must not pile work up. What is dropped is still in the feed and the inbox. */
const LONGEST_BACKLOG = 100;
const FAILED = 'notify.failed';

/** Tells the operator of chosen feed events by desktop notification or by a command, whether or not a cockpit is open. */
export function notifier(config: LiveConfig, feed: Feed, agents: AgentTable): (event: FeedRow) => void {
  const limit = pLimit(AT_ONCE);
  const lastFailures = new Map<string, string>();

  async function run(setting: string, [program, ...args]: [string, ...string[]], env: Record<string, string>) {
    const result = await execa(program, args, {env, timeout: DEADLINE_MS, reject: false, stdio: 'ignore'});
    if (!result.failed) return void lastFailures.delete(setting);

    const ending = result.timedOut ? 'it took over 10 s' : `it exited with ${result.exitCode ?? result.signal}`;
    const why = result.code === 'ENOENT' ? `${program} is not installed` : ending;
    if (lastFailures.get(setting) !== why) feed.append(FAILED, `${setting} failed: ${why}`);
    lastFailures.set(setting, why);
  }

  return ({kind, text, agent_id: id, project}) => {
    const {events, desktop, command} = config.current.notify;
    if (!events.includes(kind) || kind === FAILED || limit.pendingCount > LONGEST_BACKLOG) return;
    const agent = id === null ? undefined : agents.where('id = ?', id)[0];
    if (agent?.muted) return;

    const line = oneLine(text);
    const variables = {
      ...{CACO_NOTIFY_KIND: kind, CACO_NOTIFY_TEXT: line, CACO_NOTIFY_PROJECT: project ?? ''},
      ...{CACO_NOTIFY_AGENT_ID: id ?? '', CACO_NOTIFY_AGENT_NAME: agent?.name ?? ''},
    };
    if (desktop) void limit(() => run('notify.desktop', desktopNotification(line), {}));
    if (command) void limit(() => run('notify.command', ['/bin/sh', '-c', command], variables));
  };
}
