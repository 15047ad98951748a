import {rmSync} from 'node:fs';
import type {ParsedInput} from '../../../../daemon-client/catalog/index.ts';
import {Refusal} from '../../../../daemon-client/errors.ts';
import {agentFiles} from '../../agents/agent-files.ts';
import {newId} from '../../agents/agent-table.ts';
import {savedEnvironment, saveEnvironment} from '../../agents/environment.ts';
import {chooseHost, withRoom} from '../../agents/host-choice.ts';
import {freeName} from '../../agents/naming.ts';
import type {Profile} from '../../agents/profiles/merge.ts';
import {NO_TRAITS, savedTraits, saveTraits} from '../../agents/profiles/traits-file.ts';
import {settingsOf, type AgentRow, type LaunchSettings} from '../../agents/rows.ts';
import {namesInUse} from '../../agents/spawn.ts';
import type {Shared} from '../below.ts';
import {refuseIfChild} from '../children.ts';
import {currentModel} from '../current-model.ts';
import {argumentsAfter, environmentAfter, typeAfter} from './inheritance.ts';
import {workerProfile} from './profiles.ts';
import type {Traces} from './trace.ts';
import type {Waits} from './waits.ts';
import type {Workers} from './workers.ts';

/** For an orchestrator in a pane that Caco did not open. */
const USUAL_SIZE = {columns: 120, rows: 36};

type Order = Pick<ParsedInput<'agi.delegate'>, 'name' | 'prompt' | 'profile' | 'model'>;

type Needs = Pick<Shared, 'stateFolder' | 'config' | 'agents' | 'projects' | 'checkouts' | 'missions'> & {
  workers: Workers;
  traces: Traces;
  waits: Waits;
};

/** Stores a worker, queued, together with its orchestrator's wait. Resolves to its ID. */
export async function hire(needs: Needs, parentId: string, order: Order, requestId: string | undefined) {
  const {stateFolder, config, agents, workers, traces, waits} = needs;
  const parent = agents.get(parentId);
  refuseUnlessFree(needs, parent, order.name);

  const {profile, warning} = await workerProfile(needs, parent, order.profile);
  const type = typeAfter(parent);
  const host = await chooseHost(config.current, parent.project, type);
  const environment = savedEnvironment(agentFiles(stateFolder, parent));
  const exactModel = order.model ?? currentModel(agents.get(parentId), environment);
  const settings = settingsFor(stateFolder, parent, profile, exactModel !== undefined);

  const id = newId();
  const files = agentFiles(stateFolder, {project: parent.project, id});
  saveEnvironment(files, environmentAfter(environment));
  try {
    agents.together(() => {
      // Another order may have come meanwhile.
      refuseUnlessFree(needs, parent, order.name);
      const {node, project, checkout_id, placement_reason} = parent;
      agents.create({
        ...{
          id,
          request_id: requestId ?? null,
          node,
          project,
          checkout_id,
          placement_reason,
          type,
          ...withRoom(host, agents),
        },
        ...{name: freeName(order.name, namesInUse(agents, project)), goal: order.prompt, profile: profile.name},
        ...{model: exactModel ?? parent.model, launch_settings: JSON.stringify(settings)},
        ...{parent_id: parentId, child_policy: 'agi', profile_heartbeat: '{"enabled":false}', warnings: '[]'},
      });
      agents.tell(agents.get(id), 'agent.created', `created (${type}, a worker of ${parent.name})`);

      const given = workers.of(parentId).flatMap(({warnings}) => JSON.parse(warnings) as string[]);
      const warnings = warning && !given.includes(warning) ? [warning] : [];
      for (const text of warnings) agents.warn(id, text);
      const {name} = order;
      workers.add({id, parent_id: parentId, name, review_at: waits.nextReview(), warnings: JSON.stringify(warnings)});
      traces.add(id, `delegated, with the profile ${profile.name}`);
      waits.forWorker(workers.get(id));
    });
  } catch (error) {
    rmSync(files.folder, {recursive: true, force: true});
    throw error;
  }
  return id;
}

function refuseUnlessFree({checkouts, missions, workers}: Needs, parent: AgentRow, name: string): void {
  refuseIfChild(parent);
  missions.refuseUnlessOn(parent.id);
  const namesake = workers.of(parent.id).find((worker) => worker.name === name);
  if (namesake) {
    throw new Refusal('worker_name_taken', `${parent.name} has had a worker named ${name}`, {
      guidance: namesake.is_closed
        ? 'Choose another name for a fresh one.'
        : 'Resume it with agi_control, or choose another name for a fresh one.',
    });
  }
  workers.refuseIfOneIsActive(parent.id);
  checkouts.refuseIfPruned(parent.checkout_id);
  if (parent.state === 'completed' || parent.state === 'discarded') {
    throw new Refusal('agent_invalid_state', `${parent.name} is ${parent.state}`, {guidance: 'Resume it first.'});
  }
  if (checkouts.wasDeleted(parent.checkout_id) || !checkouts.get(parent.checkout_id).base_commit) {
    throw new Refusal('checkout_missing', `${parent.name} has no checkout for a worker to work in`, {
      guidance: `\`caco agent status ${parent.id}\` says why.`,
    });
  }
}

/** A worker may do what its orchestrator may. Its profile says only how to go about the task. */
function settingsFor(stateFolder: string, parent: AgentRow, profile: Profile, hasExactModel: boolean): LaunchSettings {
  const inherited = settingsOf(parent);
  const {roleInstructions, asked, usualModel, revised, hooks, mode, caveats, ...kept} = inherited;
  const {file, ...traits} = savedTraits(stateFolder, parent) ?? {...NO_TRAITS, file: ''};
  const command = parent.type === 'command' ? (profile.command ?? inherited.command) : undefined;
  if (parent.type === 'command' && !command) {
    throw new Refusal('invalid_request', `Caco does not know the command that ${parent.name} runs`, {
      guidance: 'Delegate with a profile that has a `command`.',
    });
  }
  return {
    ...kept,
    ...(inherited.columns === 0 && USUAL_SIZE),
    ...{instructions: profile.prompt, command, args: argumentsAfter(parent, inherited.args, hasExactModel)},
    traitsId: saveTraits(stateFolder, {
      ...traits,
      ...(profile.traits.thinking && {thinking: profile.traits.thinking}),
      // A report is not the completion of the orchestrator's work.
      hooks: {...traits.hooks, on_complete: []},
    }),
  };
}
