import {diagnosisFacts, heartbeatFacts, remediationFacts} from '../../daemon-client/health-text.ts';
import type {Agent} from '../../daemon-client/records/agent.ts';
import {clockTime, duration, oneLine} from '../../daemon-client/text.ts';
import {usageFacts} from '../../daemon-client/usage-text.ts';
import {agentById} from '../stores/fleet.ts';
import {surroundings} from '../stores/surroundings.ts';
import type {Panel} from './facts-document.ts';

const MESSAGES_SHOWN = 10;
const ATTEMPTS_SHOWN = 10;

/** What the Health tab shows of an agent. */
export async function healthPanels({id, project}: Agent): Promise<Panel[]> {
  const {reader} = surroundings;
  const [diagnosis, remediation, heartbeat, messages, loops] = await Promise.all([
    reader.call('agent.diagnose', {agent: id}),
    reader.call('agent.remediation', {agent: id}),
    reader.call('heartbeat.status', {agent: id}),
    reader.call('msg.inbox', {agent: id, limit: MESSAGES_SHOWN, brief: true}),
    reader.call('loop.list', {}),
  ]);
  const agent = agentById(id);
  const letters = [
    ...loops
      .filter((loop) => (loop.agent_id ? loop.agent_id === id : loop.project === project))
      .map(({interval_secs: seconds, body}) => [`every ${duration(seconds)}`, oneLine(body.slice(0, 200))] as const),
    ...messages
      .toReversed()
      .map(
        ({created_at: at, kind, body, status, reason}) =>
          [clockTime(at), `${kind}: ${oneLine(body)}\n${status}: ${reason}`] as const,
      ),
  ];
  return [
    {heading: 'Diagnosis', facts: diagnosisFacts(diagnosis)},
    {
      heading: 'Remediation',
      facts: remediationFacts({...remediation, attempts: remediation.attempts.slice(-ATTEMPTS_SHOWN)}),
    },
    {heading: 'Heartbeat', facts: heartbeatFacts(heartbeat)},
    ...(agent?.usage ? [{heading: 'Cost', facts: usageFacts(agent)}] : []),
    {heading: 'Messages', facts: letters.length > 0 ? letters : {'': 'none'}},
  ];
}
