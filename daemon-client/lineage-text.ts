import {namesSuccessor, type LineageRecord} from './records/lineage.ts';

const PAST_TENSE = {
  retry: 'retried',
  replace: 'replaced',
  recreate: 'recreated',
  handoff: 'handed off',
  fork: 'forked',
  resume: 'resumed',
};

/** What happened to the agent that a record starts from. */
export function whatHappened(record: LineageRecord): string {
  return record.transition === 'retry' && namesSuccessor(record) ? 'rewound' : PAST_TENSE[record.transition];
}
