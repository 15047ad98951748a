import type {AgentType} from '../../../../daemon-client/records/agent.ts';
import {looksSecret} from '../../../platform/guard/redact.ts';
import {gap} from '../../../platform/runtimes/bridges/unenforced.ts';
import {cliOf, runtimes} from '../../../platform/runtimes/index.ts';
import {definedServers, VARIABLE} from '../../../platform/runtimes/traits/mcp-servers.ts';
import {subagentKeys} from './frontmatter-schema.ts';
import type {Profile} from './merge.ts';
import {isClaudeAgentFile, type ProfileFile} from './profile-file.ts';

const CLAUDE_ALIAS = /^(default|best|fable|opus|opusplan|sonnet|haiku)(\[1m\])?$/i;

/** What the operator gave one agent, beside its profile. */
interface Given {
  model?: string | undefined;
  args?: readonly string[] | undefined;
}

/** What a profile comes to on one runtime. Each line of `unenforced` names parts of it, and says why. */
export function fitProfile(
  {files, traits}: Profile,
  type: AgentType,
  given: Given = {},
): {model: string | undefined; unenforced: string[]} {
  const cli = cliOf(type);
  const own = cli === 'command' ? undefined : files.map((file) => modelOf(file, type)).findLast(Boolean);
  const model = given.model ?? own;
  const foreign = model || cli === 'command' ? undefined : files.findLast((file) => file.model);
  const itsCli = runtimes[cliOf(foreign?.type ?? 'claude')].title;
  return {
    model,
    unenforced: [
      ...gap([foreign && `model ${foreign.model}`], `it is named for ${itsCli}; name another in models.${cli}`),
      ...runtimes[type].unenforced(traits, given.args ?? []),
      ...gap(
        subagentKeys.filter((key) => files.some((file) => key in file)),
        'only a subagent of Claude Code has these',
      ),
    ],
  };
}

/** A model is named for one CLI, so it does not follow the agent to another. */
function modelOf({models, model, type: written, source}: ProfileFile, type: AgentType): string | undefined {
  const cli = cliOf(type);
  const forThisCli = models?.[type] ?? models?.[cli];
  if (forThisCli) return forThisCli;
  if (!model || cliOf(written ?? type) !== cli) return undefined;
  if (cli === 'claude') return CLAUDE_ALIAS.test(model) ? model.toLowerCase() : model;
  if (written) return model;

  // pi knows the aliases too, but a file that was written for Claude Code does not show that pi has such a model.
  const isClaudes = isClaudeAgentFile(source)
    ? CLAUDE_ALIAS.test(model) || /^claude-/i.test(model)
    : CLAUDE_ALIAS.test(model) && cli !== 'pi';
  return isClaudes ? undefined : model;
}

/** What is doubtful in a profile, on any runtime. */
export function profileWarnings({files, traits}: Profile): string[] {
  const exposed = definedServers(traits).flatMap(([name, {args = []}]) =>
    [...args.join(' ').matchAll(VARIABLE)]
      .filter(([, variable = '']) => looksSecret(variable))
      .map(([text]) => `mcpServers.${name}: any process can read ${text} in its args; pass it in \`env\``),
  );
  return [...files.flatMap(({warnings}) => warnings), ...exposed];
}
