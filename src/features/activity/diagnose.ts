import type {ParsedInput} from '../../../daemon-client/catalog/index.ts';
import {Refusal} from '../../../daemon-client/errors.ts';
import type {Diagnosis, Evidence} from '../../../daemon-client/records/health.ts';
import type {Config} from '../../platform/config/schema.ts';
import {cliOf} from '../../platform/runtimes/index.ts';
import {readScreen} from '../../platform/screens/read-screen.ts';
import type {Verdict} from '../../platform/screens/reading.ts';
import type {AgentTable} from '../agents/agent-table.ts';
import {shown} from './judge-activity.ts';
import type {Watcher} from './watcher.ts';

const DIAGNOSES: Partial<Record<Verdict, Diagnosis['diagnosis']>> = {
  asking: 'stuck_on_prompt',
  rate_limited: 'rate_limited',
  auth_failed: 'auth_failed',
};

const NO_RULE: Evidence = {source: 'screen', rule: 'none', text: 'no rule matches this screen'};

export function diagnoseScreen(
  {agent, type, screen_text: text}: ParsedInput<'agent.diagnose'>,
  config: Config,
): Diagnosis {
  if (agent !== undefined || type === undefined || text === undefined) {
    throw new Refusal('invalid_request', 'Give either an agent, or both --type and --screen', {
      guidance: 'See `caco agent diagnose --help`.',
    });
  }
  const reading = readScreen(type, {text}, config.screen_rules[cliOf(type)]);
  const {screen, input, isBusy, background} = reading;
  const atRest = screen === 'asking' || screen === 'unknown' ? screen : 'idle';
  return {
    agent_id: null,
    screen,
    input,
    activity: isBusy || (background && atRest === 'idle') ? 'working' : atRest,
    diagnosis: DIAGNOSES[screen] ?? 'healthy',
    evidence: reading.evidence.length > 0 ? shown(reading) : [NO_RULE],
  };
}

export async function diagnoseAgent(id: string, agents: AgentTable, watcher: Watcher): Promise<Diagnosis> {
  const {pid, phase} = agents.runOf(id);
  if (phase === 'ready' && pid !== null) {
    await watcher.feel(new Map([[id, pid]]));
    // The process may have news even if the terminal does not answer.
    if (watcher.judgementOf(id)) watcher.judge(agents.get(id));
  }
  const sight = await watcher.look(id);
  const {activity, diagnosis, state, reason} = agents.get(id);
  const recorded: Evidence = {source: 'process', rule: state, text: reason};
  if (!sight) return {agent_id: id, screen: 'unknown', input: 'absent', activity, diagnosis, evidence: [recorded]};

  const {reading, judgement} = sight;
  const onScreen = reading.evidence.length > 0 ? shown(reading) : [NO_RULE];
  const evidence = [
    ...judgement.evidence,
    ...onScreen.filter(({rule}) => !judgement.evidence.some((given) => given.rule === rule)),
    ...(state === 'paused' ? [recorded] : []),
  ];
  return {agent_id: id, screen: reading.screen, input: reading.input, activity, diagnosis, evidence};
}
