import {homedir} from 'node:os';
import {messageOf} from '../../../daemon-client/errors.ts';
import {stateFolder} from '../../../daemon-client/locations.ts';
import {savedAgentTerms} from '../../platform/guard/agent-terms.ts';
import {whyDenied} from '../../platform/guard/deny/judge.ts';

/** Why the deny list refuses a command of the agent that this process runs in. It never calls the daemon. */
export function entry(command: string, cwd: string): string | undefined {
  try {
    const terms = savedAgentTerms(stateFolder());
    if (!terms.agents.enabled) return undefined;
    const place = {cwd, home: homedir(), stateFolder: stateFolder(), environment: process.env};
    return whyDenied(command, {...place, fleetPids: terms.fleetPids}, terms, terms.agents.allow);
  } catch (error) {
    return `The text cannot be judged: ${messageOf(error)}`;
  }
}
