import {join} from 'node:path';
import {until} from './until.ts';

/** Declares the fleet's own project in config.yaml. JSON is YAML too. */
export function configureProject(fleet, settings) {
  fleet.configure(JSON.stringify({agents: {stop_grace_secs: 0}, projects: [{name: 'lighthouse', ...settings}]}));
}

/** Starts an agent that only waits, and commits these files in its checkout. */
export async function agentWithWork(fleet, name, files, flags = []) {
  const agent = await fleet.spawn(name, 'exec cat', flags);
  fleet.commit(files, agent.checkout);
  return agent;
}

export function editIn(fleet, agent, files) {
  for (const [path, text] of Object.entries(files)) fleet.write(join(agent.checkout, path), text);
}

/** Resolves to the agent's latest landing, once it has this status. */
export async function untilLanding(fleet, agent, status) {
  return (await fleet.untilAgent(agent.id, ({landing}) => landing?.status === status)).landing;
}

/** Runs `caco` with the agent's own token, as the agent would. It must have been started with `SHARES_TOKEN`. */
export async function asAgent(fleet, agent) {
  const token = (await fleet.untilOutput(agent.id, ' end')).match(/token (\S+) end/)[1];
  return {env: {CACO_TOKEN: token, CACO_AGENT_ID: agent.id}, cwd: agent.checkout};
}
export const SHARES_TOKEN = 'echo "token $CACO_TOKEN end"; exec cat';

export function commitsOn(fleet, branch = 'main', cwd = fleet.repository) {
  return fleet.git(['rev-list', '--reverse', branch], cwd).split('\n');
}

/** Resolves once the radar, left to itself, shows exactly these: `a b: file` for each conflict. */
export function untilRadar(fleet, wanted) {
  const shown = async () => {
    const agents = await fleet.client.call('agent.list', {});
    return agents
      .flatMap(({name, conflicts}) => conflicts.map((other) => `${name} ${other.name}: ${other.files}`))
      .join('; ');
  };
  return until(`the radar to show "${wanted}"`, async () => (await shown()) === wanted, shown);
}
