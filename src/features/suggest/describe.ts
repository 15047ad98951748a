import type {Suggestion, SuggestionRun, SuggestionSet} from '../../../daemon-client/records/suggestion.ts';
import {denialOf, type Backstop} from './backstop.ts';
import type {Below} from './below.ts';
import {asksForAnswer, cautionFor} from './items/caution.ts';
import {changeSince, type Subject} from './items/subject.ts';
import type {ItemRow, RunRow, SetRow} from './rows.ts';
import {runFiles, sessionOf} from './runs/run-files.ts';
import type {RunTable} from './runs/run-table.ts';
import type {Sets} from './sets.ts';

export interface Describer {
  set: (set: SetRow) => SuggestionSet;
  item: (item: ItemRow, set: SetRow) => Suggestion;
  run: (run: RunRow, item: ItemRow) => SuggestionRun;
}

/** Makes the records. The deny list and the fleet change, so what they say of an item is never stored. */
export function describer(sets: Sets, runs: RunTable, whyDenied: Backstop, below: Below): Describer {
  function item(row: ItemRow, {cwd}: SetRow): Suggestion {
    const {id: uuid, number, name, reason, type, script, command, parse_error, edited_from} = row;
    const last = runs.latestOf(row.id);
    const subject = row.subject === null ? undefined : (JSON.parse(row.subject) as Subject);
    const isSpent = last !== undefined && !row.allow_multiple_runs;
    return {
      ...{uuid, number, name, reason, type},
      args: row.args === null ? null : (JSON.parse(row.args) as string[]),
      ...{script, command, allow_multiple_runs: Boolean(row.allow_multiple_runs)},
      ...{run_count: last?.number ?? 0, last_run_at: last?.started_at ?? null, last_run_status: last?.status ?? null},
      parse_valid: type === 'bash' && parse_error === null ? null : parse_error === null,
      parse_error,
      denied: denialOf(row, cwd, whyDenied) ?? null,
      caution: (parse_error === null && cautionFor(row, below)) || null,
      asks: parse_error === null && asksForAnswer(row),
      dismissed: Boolean(row.dismissed),
      agent_id: subject?.id ?? null,
      changed: (subject && !isSpent && changeSince(subject, below)) || null,
      edited_from,
    };
  }

  return {
    item,

    set(row) {
      const {id: uuid, node, scope, prompt, created_at, model, cwd} = row;
      return {
        ...{uuid, node, scope, prompt, created_at, source: model === null ? 'rules' : 'model', model, cwd},
        notes: JSON.parse(row.notes) as string[],
        suggestions: sets.itemsOf(uuid).map((each) => item(each, row)),
      };
    },

    run(row, {command}) {
      const {id: uuid, set_id: set_uuid, item_id: item_uuid, number, status, reason, exit_code} = row;
      return {
        ...{uuid, set_uuid, item_uuid, number, command, status, reason, exit_code},
        ...{started_at: row.started_at, ended_at: row.ended_at},
        ...{session: sessionOf(row), log: runFiles(below.stateFolder, row).log},
      };
    },
  };
}
