import {homedir} from 'node:os';
import {Refusal} from '../../../../daemon-client/errors.ts';
import {agentFiles} from '../../agents/agent-files.ts';
import {savedEnvironment} from '../../agents/environment.ts';
import {isEnding, type AgentRow} from '../../agents/rows.ts';
import type {Letter} from '../../messages/mailbox.ts';
import {isBeyondReach} from '../../messages/readiness.ts';
import type {Below} from '../below.ts';
import {hasLostParent} from '../children.ts';
import type {Audit} from './audit.ts';
import {ChildFiles, RESULT} from './child-files.ts';
import type {HerdTable} from './herd-table.ts';

const REPORT_AGAIN = 'When that is done, report again as your contract says.';

type Needs = Pick<Below, 'stateFolder' | 'agents' | 'mailbox'> & {herd: HerdTable; audit: Audit};

/** A child at work gets the text in its turn. One that has reported takes it as a new task, with a new outcome. */
export function steer(needs: Needs, agent: AgentRow, {body, ...letter}: Omit<Letter, 'kind'>): void {
  const {stateFolder, agents, mailbox, herd, audit} = needs;
  const {id, name} = agent;
  if (letter.requestId && mailbox.where('agent_id = ? AND request_id = ?', id, letter.requestId).length > 0) return;

  const child = herd.get(id);
  if (child.outcome === 'blocked') {
    throw new Refusal('child_invalid_state', `${name} waits for an answer`, {guidance: 'Give it with `herd reply`.'});
  }
  if (isBeyondReach(agent) || isEnding(agent) || child.phase === 'closing') {
    throw new Refusal('child_invalid_state', `${name} is closed`, {
      guidance: 'Spawn another. A child with `keep_alive` stays open for more work.',
    });
  }

  const isNewTask = child.outcome !== null;
  if (isNewTask) audit.begin(savedEnvironment(agentFiles(stateFolder, agent)).HOME || homedir());
  agents.together(() => {
    const text = isNewTask && agent.type !== 'command' ? `${body}\n\n${REPORT_AGAIN}` : body;
    mailbox.post(id, {...letter, kind: 'steer', body: text});
    herd.note(id, 'steered', `${letter.sender}: ${body}`);
    if (!isNewTask) return;
    herd.keepResult(id, null);
    herd.update(id, {
      ...{phase: 'open', outcome: null, verdict: null, findings: '[]', tampering: '[]', rescue: null, taken: 0},
      ...{left_ms: child.budget_ms, settled_at: null, wake_id: null, run_id: agent.run_id},
      outlives_parent: Number(hasLostParent(agents, agent)),
      spent_result: new ChildFiles(stateFolder, agent).stamp(RESULT) ?? null,
    });
  });
}
