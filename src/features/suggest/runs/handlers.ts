import {stripVTControlCharacters} from 'node:util';
import {Refusal} from '../../../../daemon-client/errors.ts';
import type {PaneHandle, TerminalHost} from '../../../platform/hosts/terminal-host.ts';
import {failpoint} from '../../../platform/process/failpoint.ts';
import type {Feed} from '../../../platform/store/feed.ts';
import {lastLines} from '../../agents/run-output.ts';
import type {Handlers} from '../../feature.ts';
import type {Backstop} from '../backstop.ts';
import type {Describer} from '../describe.ts';
import type {ItemRow, RunRow} from '../rows.ts';
import type {Sets} from '../sets.ts';
import {claimRun} from './claim.ts';
import type {RunLogs} from './run-logs.ts';
import type {RunTable} from './run-table.ts';
import type {Runner} from './runner.ts';

const LINES_IN_ERROR = 40;

interface Needs {
  stateFolder: string;
  feed: Feed;
  tmux: TerminalHost;
  sets: Sets;
  runs: RunTable;
  logs: RunLogs;
  runner: Runner;
  whyDenied: Backstop;
  describe: Describer;
}

export function runHandlers(needs: Needs): Handlers {
  const {tmux, sets, runs, logs, runner, describe} = needs;

  function runOf(item: ItemRow, number?: number): RunRow {
    const [run] = number ? runs.where('item_id = ? AND number = ?', item.id, number) : [runs.latestOf(item.id)];
    if (run?.node) {
      throw new Refusal('suggest_not_found', `"${item.name}" was run on ${run.node}, which has its pane and its log`, {
        guidance: `\`caco @${run.node} suggest logs ${item.set_id} ${item.number}\` shows its output.`,
        node: run.node,
      });
    }
    if (run) return run;
    throw new Refusal('suggest_not_found', `"${item.name}" has ${number ? `no run ${number}` : 'not been run'}`, {
      guidance: `\`caco suggest run ${item.set_id} ${item.number}\` runs it.`,
    });
  }

  function liveRunOf(item: ItemRow): RunRow {
    const run = runOf(item);
    if (run.status === 'running') return run;
    throw new Refusal('suggest_run_ended', `The run of "${item.name}" is over: ${run.reason}`, {
      guidance: seeLogs(item),
    });
  }

  async function refuseIfUnsuccessful(run: RunRow, item: ItemRow): Promise<void> {
    if (run.status === 'succeeded' || run.status === 'running') return;
    const log = lastLines(stripVTControlCharacters(await logs.read(run)), LINES_IN_ERROR);
    const message = [`"${item.name}" did not succeed: ${run.reason}`, log].filter(Boolean).join('\n');
    throw new Refusal('suggest_run_failed', message, {guidance: seeLogs(item), run: describe.run(run, item), log});
  }

  return {
    async 'suggest.run'(order, {requestId, hungUp}) {
      const {set, item} = sets.findItem(order);
      const claimed = claimRun({...order, set, item, requestId}, needs);
      failpoint('suggestion.claimed');
      await runner.advance(claimed);
      if (order.wait) await runner.untilEnded(claimed, hungUp);

      const run = runOf(item, claimed.number);
      if (order.wait) await refuseIfUnsuccessful(run, item);
      return describe.run(run, item);
    },

    async 'suggest.logs'(input) {
      const {item} = sets.findItem(input);
      const run = runOf(item, input.run);
      const text = await logs.read(run);
      return {text: input.color ? text : stripVTControlCharacters(text).trimEnd(), run: describe.run(run, item)};
    },

    async 'suggest.terminal'(input) {
      const {item} = sets.findItem(input);
      await runner.advance(liveRunOf(item));
      const {program, args} = tmux.attachCommand(JSON.parse(String(liveRunOf(item).pane)) as PaneHandle);
      return {program, args};
    },

    async 'suggest.cancel'(input) {
      const {item} = sets.findItem(input);
      // It may have ended while nobody looked, and then that is its result.
      await runner.advance(liveRunOf(item));
      const run = liveRunOf(item);
      await runner.cancel(run, 'on request');
      return describe.run(runOf(item, run.number), item);
    },
  };
}

function seeLogs({set_id: setId, number}: ItemRow): string {
  return `\`caco suggest logs ${setId} ${number}\` shows its output.`;
}
