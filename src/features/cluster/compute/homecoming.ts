import {createWriteStream, mkdirSync, readdirSync, renameSync, rmSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {pipeline} from 'node:stream/promises';
import * as z from 'zod';
import type {Agent} from '../../../../daemon-client/records/agent.ts';
import {readTail} from '../../../platform/files/read-file.ts';
import {lookUp} from '../../../platform/files/look-up.ts';
import {framesOf, partsIn, replaceParts} from '../../../platform/recording/parts.ts';
import {agentFiles, type AgentFiles} from '../../agents/agent-files.ts';
import {recordingFolder} from '../../agents/recording.ts';
import {appendLog, bootstrapLog, MAX_LOG_BYTES, saveOutput} from '../../agents/run-output.ts';
import {actorFor, CACO} from '../../board/beads/actor.ts';
import {updateCanonical} from '../../checkouts/canonical.ts';
import {commitsOf, holdWork, type Work} from '../../checkouts/foreign-work.ts';
import {reveal, storeUnseen, type Ending} from '../artifacts/arrival.ts';
import type {Shared} from '../below.ts';
import {clusterFolder} from '../mesh/membership.ts';
import type {GitService} from '../projects/git-service.ts';
import type {Belongings} from './lodgings.ts';
import type {MachineRow, MachineTable} from './machine-table.ts';
import {BY_DOWN} from './stopping.ts';

const pathInFolder = z.string().refine((path) => !path.split('/').includes('..'), "is outside the agent's folder");

type Needs = Shared & {machines: MachineTable; gitService: GitService};

/** Brings a machine's agents to this node. Every step before the last can be repeated, and the last is one transaction. */
export class Homecoming {
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  /** Keeps a copy of the work so far, for when the machine vanishes. */
  async copyWork(machine: MachineRow, work: Work): Promise<void> {
    const {agents, checkouts, machines} = this.#needs;
    await this.#fetch(machine, machine.agent_id, work);
    await holdWork(checkouts.get(agents.get(machine.agent_id).checkout_id), work);
    machines.update(machine.id, {work: JSON.stringify(work)});
  }

  async receive(machine: MachineRow, all: readonly Belongings[]): Promise<void> {
    const {agents, checkouts, ledger} = this.#needs;
    for (const {agent, work, files, usage} of all) {
      await storeUnseen(agent, {compute: machine.provider}, this.#needs);
      if (work) {
        await this.#fetch(machine, agent.id, work);
        await checkouts.takeIn(agents.get(agent.id).checkout_id, work);
      }
      await this.#takeFiles(machine, agent.id, files);
      agents.together(() => ledger.add(agent.id, usage));
    }
    this.#finish(
      machine,
      all.map(({agent, stranded}) => ({
        agent,
        ending: {...agent, warnings: stranded.map((text) => `Lost with its machine: ${text}`)},
      })),
    );
  }

  /** For a machine from which nothing more can be had. Its own agent has the work that was last copied. */
  async giveUp(machine: MachineRow): Promise<void> {
    const {agents, checkouts, peers} = this.#needs;
    const agent = agents.get(machine.agent_id);
    if (machine.work) await checkouts.takeIn(agent.checkout_id, JSON.parse(machine.work) as Work);
    const rest = machine.work ? 'it has the work that was last fetched from there' : 'no work had come from there';
    const ending = {state: 'failed', reason: `its machine was destroyed by force; ${rest}`} as const;
    const known = peers.find(machine.id)?.mirror.agents.get(agent.id);
    this.#finish(machine, [{agent: {id: agent.id, full_id: known?.full_id ?? ''}, ending}]);
  }

  #finish(machine: MachineRow, arrivals: {agent: Pick<Agent, 'id' | 'full_id'>; ending: Ending}[]): void {
    const {agents, machines, peers, beads, claims} = this.#needs;
    agents.together(() => {
      machines.update(machine.id, {phase: 'destroying', problem: null});
      for (const {agent, ending} of arrivals) {
        reveal(agent.id, ending, this.#needs);
        agents.update(agent.id, {resume_on_up: Number(agent.id === machine.agent_id && ending.reason === BY_DOWN)});
        for (const {key} of beads.where("status = 'in_progress' AND assignee = ?", agent.full_id)) {
          claims.claim(key, actorFor(agents.get(agent.id)), {force: true, by: CACO});
        }
      }
      // It may have been called off before its machine had it. If it has ended above, this does nothing.
      const isLeftWaiting = agents.get(machine.agent_id).run_id === machine.run_id;
      if (isLeftWaiting)
        reveal(machine.agent_id, {state: 'stopped', reason: machine.ending ?? 'on request'}, this.#needs);
      const peer = peers.find(machine.id);
      if (peer) peers.forget(peer);
    });
  }

  async #fetch(machine: MachineRow, id: string, work: Work): Promise<void> {
    const {projects, agents, checkouts, gitService} = this.#needs;
    const agent = agents.get(id);
    const {canonical, remote, target} = checkouts.get(agent.checkout_id);
    // The work comes home even while the project's remote is out of reach.
    await updateCanonical(canonical, remote, target).catch(() => undefined);
    await gitService.fetchWork(projects.get(agent.project), machine.id, commitsOf(work));
  }

  /** All of a machine's runs count as the one that waited here. */
  async #takeFiles(machine: MachineRow, id: string, paths: readonly string[]): Promise<void> {
    const {stateFolder, agents, peers} = this.#needs;
    const [agent, run] = [agents.get(id), agents.runOf(id)];
    const [own, copy] = [stateFolder, join(clusterFolder(stateFolder), 'arrivals')].map((root) =>
      agentFiles(root, agent),
    ) as [AgentFiles, AgentFiles];
    rmSync(copy.folder, {recursive: true, force: true});
    for (const path of paths) {
      const file = join(copy.folder, pathInFolder.parse(path));
      mkdirSync(dirname(file), {recursive: true, mode: 0o700});
      const link = await peers.open(machine.id, 'agent-file', {id, path});
      await pipeline(link.end(), createWriteStream(file, {mode: 0o600, flush: true}));
    }

    const output = readTail(copy.output, MAX_LOG_BYTES);
    if (output) saveOutput(own, run, output.trimEnd());
    rmSync(copy.output, {force: true});
    appendLog(own.bootstrapLog, `on ${machine.id}:\n${bootstrapLog(copy).trimEnd()}`);
    rmSync(copy.bootstrapLog, {force: true});
    const frames = partsIn(recordingFolder(copy)).flatMap((part) => framesOf(recordingFolder(copy), part));
    replaceParts(recordingFolder(own), run.number, frames);
    for (const top of ['result', 'logs']) moveInto(join(copy.folder, top), join(own.folder, top));
    rmSync(copy.folder, {recursive: true, force: true});
  }
}

function moveInto(from: string, to: string): void {
  if (!lookUp(from)) return;
  mkdirSync(to, {recursive: true, mode: 0o700});
  for (const entry of readdirSync(from, {withFileTypes: true})) {
    if (entry.isDirectory()) moveInto(join(from, entry.name), join(to, entry.name));
    else renameSync(join(from, entry.name), join(to, entry.name));
  }
}
