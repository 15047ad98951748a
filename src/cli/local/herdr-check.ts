import type {Output} from '../../../daemon-client/catalog/index.ts';
import {checkConfig, configPath} from '../../platform/config/config-file.ts';
import {inspectHerdr} from '../../platform/hosts/herdr/program.ts';
import {HostError} from '../../platform/hosts/terminal-host.ts';

/** Nothing, unless config.yaml sends some agents to Herdr. */
export async function herdrChecks(stateFolder: string): Promise<Output<'doctor'>> {
  const {value: config} = checkConfig(configPath(stateFolder));
  if (!config) return [];
  const {multiplexer, herdr} = config.agents.runtime;
  const chosen = [multiplexer, ...config.projects.map(({agent_runtime: own}) => own.multiplexer)];
  if (!chosen.includes('herdr')) return [];

  try {
    const {version, isRunning} = await inspectHerdr(herdr.session, process.env);
    const detail = `${version}; the session ${herdr.session} ${isRunning ? 'is running' : 'starts on demand'}`;
    return [{name: 'herdr', status: 'ok', detail, fix: null}];
  } catch (error) {
    if (!(error instanceof HostError)) throw error;
    const fix = error.guidance ?? `See what \`herdr --session ${herdr.session} status\` says.`;
    return [{name: 'herdr', status: 'problem', detail: error.message, fix}];
  }
}
