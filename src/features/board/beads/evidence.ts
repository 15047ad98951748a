import type {EvidenceKind} from '../../../platform/config/board-schema.ts';
import {labelsOf, type BeadEventRow, type BeadRow} from './rows.ts';

/** A bead with this label is tested on the stand. */
const STAND_LABEL = 'stand';

/** A bead's work, as it is now. */
export interface Work {
  agentId: string;
  head: string;
  /** Its commits change something that the target does not have. */
  hasChanges: boolean;
  uncommitted: string[];
}

export interface Facts {
  bead: BeadRow;
  history: readonly BeadEventRow[];
  work: Work | undefined;
  note: string | undefined;
  blockedBy: readonly string[];
}

export interface Gap {
  evidence: EvidenceKind;
  /** What is missing, and how to supply it. */
  text: string;
}

const CHECKS: Record<EvidenceKind, (facts: Facts) => string | undefined> = {
  plan({bead, history}) {
    if (history.some(({kind}) => kind === 'plan')) return undefined;
    return `a plan: \`caco bd note ${bead.id} --kind plan 'TEXT'\``;
  },
  commit({work}) {
    if (work && work.uncommitted.length > 0) {
      return `a commit of ${work.uncommitted.slice(0, 5).join(', ')}: commit all work, or add --commit to the move`;
    }
    return work?.hasChanges ? undefined : "a commit: the bead's branch changes nothing yet";
  },
  test: testGap,
  still_tested: (facts) => (facts.bead.was_tested ? testGap(facts) : undefined),
  approval(facts) {
    if (latestAbout('approval', facts)) return undefined;
    return `an approval${ofCommit(facts)}: \`caco bd note ${facts.bead.id} --kind approval 'TEXT'\``;
  },
  dependencies: ({blockedBy}) => (blockedBy.length > 0 ? `${blockedBy.join(', ')} to be closed` : undefined),
  reason: ({note}) => (note ? undefined : "a reason: add --note 'TEXT' to the move"),
};

export function missingEvidence(needs: readonly EvidenceKind[], facts: Facts): Gap[] {
  return needs.flatMap((evidence) => {
    const text = CHECKS[evidence](facts);
    return text ? {evidence, text} : [];
  });
}

function testGap(facts: Facts): string | undefined {
  const {id} = facts.bead;
  const needsStand = labelsOf(facts.bead).some((label) => label.toLowerCase() === STAND_LABEL);
  const latest = latestAbout('test', facts);
  const onStand = latestAbout('test', {...facts, history: facts.history.filter(({on_stand: onStand}) => onStand)});
  if (latest?.result === 'pass' && (!needsStand || onStand?.result === 'pass')) return undefined;

  const last = latest && latest.result !== 'pass' ? ` (the last result is ${latest.result})` : '';
  return needsStand
    ? `a pass on the stand${ofCommit(facts)}${last}: \`caco stand lease ${id}\`, then \`caco stand release --result pass\``
    : `a passed test${ofCommit(facts)}${last}: \`caco bd note ${id} --result pass 'WHAT YOU RAN'\``;
}

function latestAbout(wanted: BeadEventRow['kind'], {history, work}: Facts): BeadEventRow | undefined {
  return history.findLast(({kind, commit_id: commit}) => kind === wanted && commit === (work?.head ?? null));
}

function ofCommit({work}: Facts): string {
  return work ? ` of commit ${work.head.slice(0, 7)}` : '';
}
