import type {Heartbeat} from '../../../daemon-client/records/health.ts';
import type {Config} from '../../platform/config/schema.ts';
import type {HeartbeatSettings} from '../../platform/config/supervision-schema.ts';

const DEFAULT_INTERVAL_SECS = 600;

export interface HeartbeatSetting extends Pick<Heartbeat, 'enabled' | 'source' | 'interval_secs'> {
  conditions: NonNullable<HeartbeatSettings['conditions']>;
  prompt: string | undefined;
}

export interface Levels {
  /** Left out for the node's own setting. */
  project?: string;
  profile?: HeartbeatSettings;
  declaration?: HeartbeatSettings | undefined;
  /** What `caco heartbeat on|off` has set. */
  nodeSwitch: boolean | undefined;
  agentSwitch?: boolean | undefined;
}

/** Each key comes from the most particular level that has it. Switching the node off outranks all but an agent's switch. */
export function heartbeatSetting(
  config: Config,
  {project, profile, declaration, nodeSwitch, agentSwitch}: Levels,
): HeartbeatSetting {
  const levels: [Heartbeat['source'], HeartbeatSettings | undefined][] = [
    ['agent', {enabled: agentSwitch}],
    ['node', nodeSwitch === false ? {enabled: false} : undefined],
    ['declaration', declaration],
    ['profile', profile],
    ['project', config.projects.find(({name}) => name === project)?.agents.heartbeat],
    ['node', {enabled: nodeSwitch}],
    ['node', config.nodes.find(({name}) => name === config.node)?.agents.heartbeat],
    ['global', config.agents.heartbeat],
  ];
  const decider = (key: keyof HeartbeatSettings) => levels.find(([, settings]) => settings?.[key] !== undefined);
  return {
    enabled: decider('enabled')?.[1]?.enabled ?? false,
    source: decider('enabled')?.[0] ?? 'default',
    interval_secs: decider('interval_secs')?.[1]?.interval_secs ?? DEFAULT_INTERVAL_SECS,
    conditions: decider('conditions')?.[1]?.conditions ?? [],
    prompt: decider('prompt')?.[1]?.prompt,
  };
}
