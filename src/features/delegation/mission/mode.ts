import {existsSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {Refusal} from '../../../../daemon-client/errors.ts';
import {MISSION_SIGN} from '../../../../daemon-client/prompt-origin.ts';
import {hasEnded} from '../../../../daemon-client/states.ts';
import {writeFile} from '../../../platform/files/write-file.ts';
import {agentFiles, runFiles} from '../../agents/agent-files.ts';
import {savedEnvironment} from '../../agents/environment.ts';
import type {Launcher} from '../../agents/launcher.ts';
import type {LineageEntry} from '../../agents/lineage/lineage-table.ts';
import {configuredVariables} from '../../agents/profiles/equip.ts';
import type {AgentRow} from '../../agents/rows.ts';
import type {Errands} from '../../agents/spawn.ts';
import {isObserver} from '../../checkouts/git-folders.ts';
import type {Shared} from '../below.ts';
import {refuseIfChild} from '../children.ts';
import {guidanceFor} from './context.ts';
import type {MissionFolders} from './folders.ts';
import type {Requests} from './requests.ts';

const WITHOUT_HOOKS = 'Your files are not shown to you: run `caco agi context` whenever the user gives you a request.';
const WITHOUT_DAEMON = 'Caco cannot show you your files just now. Read goal.md, plan.md and memory/index.md yourself.';

type Needs = Pick<Shared, 'stateFolder' | 'config' | 'agents' | 'checkouts' | 'mailbox' | 'missions'> & {
  folders: MissionFolders;
  requests: Requests;
};

/** Who may orchestrate, and what the mode means for a spawn, a launch and a successor. */
export class Mode {
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  /** It may be part of a larger transaction, and writes no file. */
  turnOn(id: string, reason: string): void {
    const {agents, missions, requests} = this.#needs;
    this.refuseIfUnfit(agents.get(id));
    agents.together(() => {
      const wasInMode = missions.isInMode(id);
      missions.setStatus(id, 'on', reason);
      if (!wasInMode) requests.skipEarlier(id);
    });
  }

  refuseIfUnfit(agent: AgentRow): void {
    refuseIfChild(agent);
    const obstacle = this.#obstacleFor(agent);
    if (!obstacle) return;
    const [why, guidance] = obstacle;
    throw new Refusal('mission_unavailable', `${agent.name} cannot be an orchestrator: ${why}`, {guidance});
  }

  errand: Errands[number] = (order, id) =>
    Promise.resolve(
      order.orchestrate ? {order, whenStored: () => this.turnOn(id, 'it was started as one')} : undefined,
    );

  /** A stopped run stays stopped. The worker and the wait belong to the predecessor's checkout, and stay with it. */
  bequeath = ({from, to}: LineageEntry & {to: string}): void => {
    const {agents, missions} = this.#needs;
    const status = missions.find(from)?.status;
    if (status) missions.setStatus(to, status, `it follows ${agents.get(from).name}`);
  };

  forLaunch: Launcher['extras'][number] = (agent) => {
    const {agents, missions, requests} = this.#needs;
    const {id} = agent;
    const [why] = (missions.isInMode(id) && this.#obstacleFor(agent)) || [];
    if (why) missions.setStatus(id, 'off', why);
    if (!missions.isInMode(id)) return {};

    if (agents.runOf(id).number === 1) requests.journalGoal(id);
    this.signal(id);
    const briefing = this.#briefing(agent);
    return {variables: {CACO_ORCHESTRATE: '1'}, notes: briefing ? [briefing] : []};
  };

  /** For an agent that was not launched in the mode. */
  introduce(id: string): void {
    const {agents, mailbox, requests} = this.#needs;
    requests.journalGoal(id);
    const agent = agents.get(id);
    const body = agent.session_id && !hasEnded(agent.state) && this.#briefing(agent);
    if (body) mailbox.post(id, {kind: 'nudge', sender: 'caco', body, topic: 'mission'});
  }

  /** A file in the run's folder tells the prompt hook of the mode, so that no other agent's hook pays for it. */
  signal = (id: string): void => {
    const {stateFolder, agents, missions, folders} = this.#needs;
    const run = agents.runOf(id);
    const {folder} = runFiles(agentFiles(stateFolder, agents.get(id)), run);
    if (run.phase === 'ended' || !existsSync(folder)) return;
    const sign = join(folder, MISSION_SIGN);
    folders.attempt(id, () => {
      if (!missions.isInMode(id)) return rmSync(sign, {force: true});
      if (!existsSync(sign)) writeFile(sign, `${guidanceFor(folders.find(id))}\n\n${WITHOUT_DAEMON}`);
    });
  };

  /** Gemini CLI has no hook by which to tell it anything at the start of a turn. */
  #briefing({id, type}: AgentRow): string | undefined {
    const {folders} = this.#needs;
    if (type !== 'gemini') return undefined;
    return folders.attempt(id, () => `${guidanceFor(folders.find(id))}\n${WITHOUT_HOOKS}`);
  }

  #obstacleFor(agent: AgentRow): [why: string, guidance: string] | undefined {
    const {stateFolder, config, checkouts} = this.#needs;
    if (agent.driver) return ['the board drives it', 'Start one with `caco agent new --orchestrate`.'];
    if (isObserver(checkouts.get(agent.checkout_id)))
      return ['its checkout is read-only', 'Use another checkout type.'];

    const files = agentFiles(stateFolder, agent);
    const {PI_AGI_DISABLE: disable, PI_AGI_ROLE: role} = {
      ...(existsSync(files.environment) && savedEnvironment(files)),
      ...configuredVariables(stateFolder, config.current, agent),
    };
    const variable =
      disable === '1' ? 'PI_AGI_DISABLE=1' : (role === 'off' || role === 'worker') && `PI_AGI_ROLE=${role}`;
    return variable ? [`its environment has ${variable}`, 'Start it without that variable.'] : undefined;
  }
}
