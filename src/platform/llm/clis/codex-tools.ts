import * as z from 'zod';
import {parseJson} from '../../files/parse-json.ts';
import {override} from '../../runtimes/codex/toml.ts';
import {cliFailure, type Errand} from './errand.ts';

/** Those that bring a tool, run the user's programs, outlive the question or wait for ever. */
const FEATURES = new Set([
  ...['shell_tool', 'shell_snapshot', 'view_image', 'image_generation', 'browser_use', 'computer_use', 'sleep_tool'],
  ...['code_mode', 'code_mode_only', 'multi_agent', 'multi_agent_v2', 'agent_message_board', 'goals', 'memories'],
  ...['apps', 'plugins', 'tool_suggest', 'request_permissions_tool', 'config_tools', 'standalone_web_search'],
  ...['artifact', 'context_management', 'current_time_reminder', 'token_budget', 'deferred_executor'],
  ...['send_message_to_user_async', 'hooks', 'daemon_auto_start', 'unbounded_connection_retries'],
]);

const SETTINGS = [
  'web_search="disabled"',
  'tools.experimental_request_user_input.enabled=false',
  'tools.update_plan.enabled=false',
];

/** A model's entry in the catalog gives it tools that no setting takes away. */
const MODEL_WITHOUT_TOOLS = {
  shell_type: 'disabled',
  apply_patch_tool_type: null,
  experimental_supported_tools: [],
  supports_search_tool: false,
  tool_mode: null,
  multi_agent_version: null,
};

const catalog = z.looseObject({models: z.array(z.looseObject({}))});
const servers = z.array(z.object({name: z.string()}));

/** Codex has no one switch for this, so it is asked what it has. */
export async function withoutTools({run, file}: Errand): Promise<string[]> {
  async function outputOf(...args: string[]): Promise<string> {
    const {succeeded, stdout, complaint} = await run(args);
    if (!succeeded) throw cliFailure('codex', complaint);
    return stdout;
  }
  async function read<Value>(shape: z.ZodType<Value>, ...args: string[]): Promise<Value> {
    const {data} = shape.safeParse(parseJson(await outputOf(...args)));
    if (!data) throw cliFailure('codex', `the output of \`codex ${args.slice(0, 2).join(' ')}\` is not understood`);
    return data;
  }

  // It refuses the name of a feature that it does not have.
  const enabled = (await outputOf('features', 'list')).match(/^\w+(?= .* true$)/gm) ?? [];
  const features = enabled.filter((name) => FEATURES.has(name)).map((name) => `features.${name}=false`);
  const settings = [...features, ...SETTINGS].flatMap((setting) => ['-c', setting]);

  const known = await read(catalog, 'debug', 'models', ...settings);
  const models = known.models.map((model) => ({...model, ...MODEL_WITHOUT_TOOLS}));
  // Tables are merged with the user's, so an empty one would take no server away.
  const own = await read(servers, 'mcp', 'list', '--json', ...settings);
  return [
    ...settings,
    ...override('model_catalog_json', await file('models.json', JSON.stringify({...known, models}))),
    ...override('mcp_servers', Object.fromEntries(own.map(({name}) => [name, {enabled: false}]))),
  ];
}
