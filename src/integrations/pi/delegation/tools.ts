import type {Command} from '../../../../daemon-client/catalog/index.ts';
import {errorBody} from '../../../../daemon-client/errors.ts';
import {isHerdTool, isOrchestratorTool} from '../../mcp/audience.ts';
import {answerOf} from '../../mcp/call-tool.ts';
import {agentsSchemaOf, descriptionOf, toolCommands, toolName} from '../../mcp/tools.ts';
import type {Pi, Tool} from '../api.ts';
import type {Family} from './family.ts';

export function addHerdTools(pi: Pi, family: Family): void {
  for (const command of toolCommands.filter(isHerdTool)) pi.registerTool(toolFor(command, family));
}

/** The model is told of these only while its agent orchestrates. */
export function addOrchestratorTools(pi: Pi, family: Family): void {
  const commands = toolCommands.filter(isOrchestratorTool);
  const names = commands.map(toolName);
  let state: 'unknown' | 'active' | 'withdrawn' = 'unknown';

  function offer(isInMode: boolean): void {
    if (isInMode === (state === 'active')) return;
    if (state === 'unknown') for (const command of commands) pi.registerTool(toolFor(command, family));
    const others = pi.getActiveTools().filter((name) => !names.includes(name));
    pi.setActiveTools(isInMode ? [...others, ...names] : others);
    state = isInMode ? 'active' : 'withdrawn';
  }
  // While the daemon is away, the launch says what the mode was.
  family.on('seen', () => offer(family.self ? family.isInMode : Boolean(process.env.CACO_ORCHESTRATE)));
}

function toolFor(command: Command, family: Family): Tool<object> {
  const name = toolName(command);
  return {
    name,
    label: name,
    description: descriptionOf(command.operation),
    parameters: agentsSchemaOf(command),
    async execute(_id, given, signal, _onUpdate, context) {
      const {cwd, model} = context;
      try {
        await family.arrive(context);
        const caller = {client: family.client(), agentId: family.id, currentFolder: () => cwd};
        const exactModel = command.name === 'agi.delegate' && model && {model: `${model.provider}/${model.id}`};
        const data = await answerOf(command, given, caller, {signal, supplied: {...exactModel}});
        return {content: [{type: 'text', text: JSON.stringify(data)}], details: {}, terminate: beginsWait(data)};
      } catch (error) {
        throw new Error(JSON.stringify(errorBody(error)), {cause: error});
      } finally {
        await family.look(context);
      }
    },
  };
}

/** An orchestrator that waits has ended its turn. */
function beginsWait(data: unknown): boolean {
  const {waiting_for: subject, wait} = data as {waiting_for?: string; wait?: object | null};
  return Boolean(subject ?? wait);
}
