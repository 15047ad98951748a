import {randomUUID} from 'node:crypto';
import type {ParsedInput} from '../../../../daemon-client/catalog/index.ts';
import {Refusal} from '../../../../daemon-client/errors.ts';
import {findProgram} from '../../../platform/process/find-program.ts';
import type {Feed} from '../../../platform/store/feed.ts';
import {inheritedFrom, withCaco} from '../../agents/environment.ts';
import {denialOf, type Backstop} from '../backstop.ts';
import type {ItemRow, RunRow, SetRow} from '../rows.ts';
import {runFiles, writeRunFiles} from './run-files.ts';
import type {RunTable} from './run-table.ts';

interface Order extends Pick<ParsedInput<'suggest.run'>, 'columns' | 'rows' | 'environment'> {
  set: SetRow;
  item: ItemRow;
  requestId: string | undefined;
}

interface Needs {
  stateFolder: string;
  feed: Feed;
  runs: RunTable;
  whyDenied: Backstop;
}

/** Decides whether an item may run, and stores the run. It never waits, so no other order can come between the two. */
export function claimRun(order: Order, needs: Needs): RunRow {
  const {set, item, requestId, columns, rows} = order;
  const {stateFolder, runs} = needs;
  // A daemon that was killed may have claimed it for this very request.
  const [own] = requestId ? runs.where('item_id = ? AND request_id = ?', item.id, requestId) : [];
  if (own) return own;

  const last = runs.latestOf(item.id);
  refuseIfUnfit(order, needs);
  refuseIfSpent(order, last);

  const run: RunRow = {
    ...{id: randomUUID(), set_id: set.id, item_id: item.id, number: (last?.number ?? 0) + 1},
    ...{request_id: requestId ?? null, status: 'running', reason: 'it is running', cancel_reason: null},
    ...{exit_code: null, size: JSON.stringify({columns, rows}), pane: null},
    ...{started_at: new Date().toISOString(), ended_at: null, node: null},
  };
  const environment = withCaco(stateFolder, inheritedFrom(order.environment));
  const shell = item.type === 'bash' ? bashIn(environment) : '/bin/sh';
  writeRunFiles(runFiles(stateFolder, run), {command: item.command, shell, cwd: set.cwd, environment});
  runs.claim(run);
  return run;
}

function refuseIfUnfit({set, item}: Order, {feed, whyDenied}: Needs): void {
  const edit = `caco suggest edit ${set.id} ${item.number} --script TEXT`;
  const denial = denialOf(item, set.cwd, whyDenied);
  if (denial) {
    feed.append('suggest.denied', `The suggestion "${item.name}" was refused: ${denial}`);
    throw new Refusal('suggest_run_denied_high_risk', `"${item.name}" is denied: ${denial}`, {
      guidance: `If you mean it, run it in a shell of your own. \`${edit}\` makes a changed copy.`,
    });
  }
  if (item.parse_error === null) return;
  throw new Refusal('suggest_item_invalid', `"${item.name}" is invalid: ${item.parse_error}`, {
    guidance: `\`${edit}\` makes a corrected copy.`,
  });
}

function refuseIfSpent({set, item}: Order, last: RunRow | undefined): void {
  if (!last || (item.allow_multiple_runs && last.status !== 'running')) return;
  const why = last.status === 'running' ? 'is running' : 'has run, and runs only once';
  throw new Refusal('suggest_run_already_run', `"${item.name}" ${why}`, {
    guidance: `\`caco suggest logs ${set.id} ${item.number}\` shows its output.`,
  });
}

function bashIn(environment: NodeJS.ProcessEnv): string {
  const bash = findProgram('bash', environment) ?? findProgram('bash', process.env);
  if (bash) return bash;
  throw new Refusal('runtime_not_found', 'The script needs bash, which is not on PATH', {guidance: 'Install bash.'});
}
